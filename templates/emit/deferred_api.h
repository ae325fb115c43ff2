
{{>runtime/load/jit_types.h}}

{{>runtime/link/api.h}}
