
{{>runtime/load/jit_types.h}}

/* Compiles rows ahead of their first call, on all cores, into the cache. `keys` is NULL for every
 * row that was not built. `capability` is 0 for the current GPU, or a number such as 90, which needs
 * no GPU. It goes on after a row fails, and returns the status of one that did. */
{{name}}_API instgen_status {{name}}_precompile(const {{name}}_key *keys, size_t count, int capability);

/* Limits what later calls may do for rows that are not yet loaded. INSTGEN_JIT can only limit it
 * further. */
{{name}}_API void {{name}}_jit_limit(instgen_jit_mode mode);

/* Gives the counts and times of run-time compilation in this process. */
{{name}}_API instgen_jit_stats {{name}}_jit_stats(void);

/* Writes them as a table, and returns its length, as snprintf does. */
{{name}}_API size_t {{name}}_jit_report(char *text, size_t size);
