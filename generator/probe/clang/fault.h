/* Reads clang's errors on a row: which are a static_assert, which a substitution failure. */
#ifndef INSTGEN_PROBE_CLANG_FAULT_H
#define INSTGEN_PROBE_CLANG_FAULT_H

#include "probe/clang/unit.h"

/* Valid until the unit is parsed again. */
typedef LIST(CXDiagnostic) Errors;

/* A unit's errors, but for those that only say that two rows are one entity, and on CUDA's host
 * side those from the bodies of kernels, which nvcc does not instantiate there. */
Errors fault_errors(CXTranslationUnit unit, bool on_host);
/* Whether an explicit instantiation lacked the CUDA marks of its template. */
bool fault_is_wrong_target(Errors errors);
/* The verdict on a row that was parsed alone, as instantiate_rows gives it. */
const char *fault_verdict(CXTranslationUnit unit, Errors errors);
/* Whether a verdict says only that the row's own text is wrong. */
bool fault_is_unexplained(const char *verdict);
/* For a unit of `count` calls: the verdict if substitution is why none is viable, or NULL. */
const char *fault_of_calls(CXTranslationUnit unit, size_t count);

#endif
