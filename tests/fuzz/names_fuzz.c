/* The splitting and normalizing of C++ names. */
#include "harness.h"

#include "audit/read/names.h"
#include "audit/read/printable.h"
#include "audit/report/spelling.h"

#include <jansson.h>

static void read_name(const uint8_t *data, size_t size) {
    const char *text = printable_text(arena_copy((const char *)data, size));
    json_t *string = json_string(text);
    fuzz_require(string, "a printable name is UTF-8");
    json_decref(string);
    Name name = name_of_text(text);
    for (size_t i = 0; i < name.arguments.count; i++)
        spelling_normalize(name.arguments.items[i]);
    spelling_names_template(name.group, name_of_symbol(text).group, false);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_bytes(data, size, read_name);
}
