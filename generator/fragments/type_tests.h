/* Searches headers for tests of a linked value's type. A skeleton sees a proxy in place of the
 * value, so such a test is always false. */
#ifndef INSTGEN_FRAGMENTS_TYPE_TESTS_H
#define INSTGEN_FRAGMENTS_TYPE_TESTS_H

#include "fragments/compile.h"

/* A test is fatal. */
void type_tests_check(const FragmentTools *tools, Strings headers);

#endif
