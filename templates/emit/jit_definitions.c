
instgen_status {{name}}_precompile(const {{name}}_key *keys, size_t count, int capability) {
    if (!keys)
        return instgen_precompile(&jit, NULL, capability);
    bool *wanted = (bool *)calloc({{order_count}} + 1, sizeof *wanted);
    if (!wanted)
        return INSTGEN_JIT_UNAVAILABLE;
    instgen_status missed = INSTGEN_OK;
    for (size_t i = 0; i < count; i++) {
        const int64_t request[] = REQUEST(&keys[i]);
        instgen_status status = instgen_want(&table, request, wanted);
        missed = missed == INSTGEN_OK ? status : missed;
    }
    instgen_status status = instgen_precompile(&jit, wanted, capability);
    free(wanted);
    return status == INSTGEN_OK ? missed : status;
}

void {{name}}_jit_limit(instgen_jit_mode mode) {
    __atomic_store_n(&jit.limit, mode, __ATOMIC_RELAXED);
}

instgen_jit_stats {{name}}_jit_stats(void) {
    return instgen_read_stats(&jit);
}

size_t {{name}}_jit_report(char *text, size_t size) {
    return instgen_report_timing(&jit, table.name, text, size);
}

static __attribute__((destructor)) void print_timing(void) {
    instgen_print_timing(&jit, table.name);
}
