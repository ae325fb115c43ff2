#include "spec/validity.h"

#include "base/source.h"
#include "spec/spec.h"

static void parse(void *text) {
    spec_parse(source_start("a spec", text).source);
}

bool validity_holds(const char *text) {
    return !diag_catch(parse, (void *)text);
}
