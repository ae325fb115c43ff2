/* The interface of deferred kernels. A release that changes it gives it a new guard. */
#ifndef INSTGEN_DEFER_API_V1
#define INSTGEN_DEFER_API_V1

/* Each function covers every deferred library that is loaded, as far as the dynamic loader lets
 * them see each other's symbols. */
#define INSTGEN_DEFER_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* Links kernels ahead of their first use, on all cores, into the cache. `profile` is the path of
 * one that names them, or NULL for all. `capability` is 0 for the current GPU, or a number such as
 * 90, which needs no GPU. It goes on after a kernel fails, and returns the status of one that did.
 */
INSTGEN_DEFER_API instgen_status instgen_defer_precompile(const char *profile, int capability);

/* Links one kernel now, so that code which `instgen defer` did not see may launch it. Any other
 * address is left alone. */
INSTGEN_DEFER_API instgen_status instgen_defer_load(const void *kernel);

/* Why this thread last failed to get a kernel; empty if it never did. */
INSTGEN_DEFER_API const char *instgen_defer_error(void);

/* Limits what later calls may do for kernels that are not yet loaded. INSTGEN_JIT can only limit it
 * further. */
INSTGEN_DEFER_API void instgen_defer_limit(instgen_jit_mode mode);

/* Gives the counts and times of linking in this process. */
INSTGEN_DEFER_API instgen_jit_stats instgen_defer_stats(void);

#ifdef __cplusplus
}
#endif

#endif
