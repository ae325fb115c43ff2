
/* What NVRTC needs for the {{order_count}} instances that were not built, compressed. Its headers:
{{#header_names}}
 *   {{*text}}
{{/header_names}}
 */
static const unsigned char bundle[] = {
{{bytes}}};

static instgen_jit jit = INSTGEN_JIT_INITIALIZER(&instgen_nvrtc_maker, bundle);

static instgen_status compile(const instgen_table *owner, uint32_t instance, instgen_code *code) {
    return instgen_jit_load(&jit, instance - owner->built_count, code);
}
