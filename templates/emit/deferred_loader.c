
{{>runtime/load/linux.h}}

/* It is in the file that `instgen defer --runtime` writes. */
#ifdef __cplusplus
extern "C"
#endif
__attribute__((visibility("hidden"))) instgen_status instgen_defer1_load_row(instgen_code *code);

static instgen_status load_deferred(const instgen_table *owner, uint32_t instance, instgen_code *code) {
    instgen_load_linked(owner, instance, code);
    return instgen_defer1_load_row(code);
}
