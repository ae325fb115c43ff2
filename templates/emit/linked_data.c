
/* The fragments of the rows that are linked at run time, as LTO-IR.{{#header_names}}{{#first}} The headers for users' values:{{/first}}
 *   {{*text}}{{/header_names}}
 */
static const unsigned char fragments[] __attribute__((aligned(8))) = {
{{bytes}}};

static instgen_jit jit = INSTGEN_JIT_INITIALIZER(&instgen_rows_maker, fragments);

static instgen_status compile(const instgen_table *owner, uint32_t instance, instgen_code *code) {
    return instgen_jit_load(&jit, instance - owner->built_count, code);
}
