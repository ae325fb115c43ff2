/* A C++ signature as C and the generated checks see it. */
#ifndef INSTGEN_EMIT_SIGNATURE_H
#define INSTGEN_EMIT_SIGNATURE_H

#include "probe/question.h"
#include "runtime/table/parameter.h"

/* The result at position 0, and the parameters from 1 on. */
const Parameter *signature_at(const Signature *signature, size_t position);
/* How a parameter is passed. */
instgen_parameter signature_shape(const Parameter *parameter);
/* The C type of a pointer or reference, if it leads to a built-in type; else NULL. */
const char *signature_c_pointer(const Parameter *parameter);
/* Whether a pointer or reference leads to something const. */
bool signature_is_const(const Parameter *parameter);
/* Whether it is a pointer to a function. */
bool signature_is_callback(const Parameter *parameter);
/* Whether C can pass its arguments: a host function may take and return no object by value. */
bool signature_suits_c(const Signature *signature);
/* A C++ condition, for signature.hpp, which holds while the functions at `addresses`, a list with
 * commas, are called as `signature` says. NULL if the signature is NULL or variadic. */
const char *signature_fact(const char *addresses, const Signature *signature);

#endif
