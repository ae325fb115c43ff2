
static instgen_status load_from_fatbin(const instgen_table *owner, uint32_t instance, instgen_code *code) {
    static instgen_module modules[{{unit_count}}];
    static instgen_kernel kernels[{{built_count}}];
    return instgen_module_load(modules, owner->instances[instance].slot, &kernels[instance], code);
}
