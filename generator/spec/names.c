#include "spec/names.h"

#include "base/text.h"
#include "spec/row.h"

#include <string.h>

/* Leaves room for the suffixes of generated files in a file name of 255 bytes. */
#define LONGEST_NAME 200

/* Keywords, and macros that a compiler or the standard headers define. */
static const char reserved[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum errno explicit"
    " export extern false float for friend goto if inline int int32_t int64_t linux long mutable"
    " namespace new noexcept not not_eq NULL nullptr operator or or_eq private protected public"
    " register reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename"
    " typeof union unix unsigned using virtual void volatile wchar_t while xor xor_eq ";

/* Headers of the C library and the toolkit that generated code or the standard headers include. */
static const char system_headers[] =
    " alloca assert complex ctype cuda dirent dlfcn endian errno fcntl features fenv float inttypes"
    " limits locale math pthread sched signal stdarg stdbool stddef stdint stdio stdlib string"
    " strings time unistd wchar ";

/* The generated functions and types whose names, after the spec's, read like an axis and a label.
 */
static const char interface[] =
    " jit_limit jit_report jit_stats key_axis key_format key_get key_label key_parse key_set"
    " last_error launch_unchecked ";

static void check_identifier(const char *name, Position at) {
    if (!text_is_identifier(name))
        diag_fatal(at, "the name '%s' is not a C identifier", name);
    if (strlen(name) > LONGEST_NAME)
        diag_fatal(at, "this name is longer than the limit of %d bytes", LONGEST_NAME);
}

void names_check_spec(const char *name, Position at) {
    check_identifier(name, at);
    if (text_equal(name, "instgen") || text_equal(name, "INSTGEN"))
        diag_fatal(at, "the name '%s' is the prefix of the shared types; choose another", name);
    if (text_is_among(name, system_headers))
        diag_warn(at,
                  "the generated %s.h will hide the system's <%s.h> wherever the output is on the "
                  "include path; choose another name",
                  name, name);
}

bool names_is_reserved(const char *name) {
    return text_is_among(name, reserved);
}

void names_check_field(const char *name, Position at) {
    check_identifier(name, at);
    if (names_is_reserved(name))
        diag_fatal(at, "'%s' is a reserved word in C or C++, so it cannot name a field", name);
}

void names_check_constants(const Spec *spec) {
    Map constants = {0};
    Strings owners = {0};
    for (const Axis *axis = spec->axes; axis < spec->axes + spec->axis_count; axis++) {
        for (uint32_t value = 0; !axis->keys.count && value < axis->count; value++) {
            const char *constant = axis_constant(spec, axis, value);
            const char *owner = arena_format("'%s' of %s", axis_label(axis, value), axis->name);
            size_t first = map_intern(&constants, constant);
            Position at = axis->self->places ? axis->self->places[value] : axis->at;
            if (text_is_among(constant + strlen(spec->name) + 1, interface))
                diag_fatal(at,
                           "the label %s becomes %s, which the generated header declares already",
                           owner, constant);
            if (first < owners.count)
                diag_fatal(at,
                           "the labels %s and %s collide: both become the identifier %s; "
                           "name them apart with {\"label\": value}",
                           owners.items[first], owner, constant);
            *LIST_ADD(owners) = owner;
        }
    }
}
