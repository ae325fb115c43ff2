/* Every name of NAME.h, for specs of the kinds `function`, `class` and `text`. */
#include "../check.h"
#include "boxed.h"
#include "coded.h"
#include "twice.h"

_Static_assert(INSTGEN_OK == 0 && INSTGEN_UNKNOWN_VALUE == 1 && INSTGEN_INVALID == 2 &&
                   INSTGEN_OMITTED == 3 && INSTGEN_NO_IMAGE == 4 && INSTGEN_LOAD_FAILED == 5 &&
                   INSTGEN_JIT_UNAVAILABLE == 6 && INSTGEN_JIT_FAILED == 7 &&
                   INSTGEN_BAD_ARGUMENT == 8 && INSTGEN_LAUNCH_FAILED == 9,
               "the numbers of the statuses");
_Static_assert(INSTGEN_ORIGIN_NONE == 0 && INSTGEN_ORIGIN_BUILT == 1 &&
                   INSTGEN_ORIGIN_SERVED == 2 && INSTGEN_ORIGIN_JIT == 3,
               "the numbers of the origins");

HAS_TYPE(&coded_find, instgen_status (*)(const coded_key *, instgen_entry *));
HAS_TYPE(&coded_resolve, instgen_status (*)(const coded_key *, coded_key *));
HAS_TYPE(&coded_explain, size_t (*)(const coded_key *, char *, size_t));
HAS_TYPE(&coded_list, bool (*)(size_t, struct coded_key *));
HAS_TYPE(&coded_last_error, const char *(*)(void));
HAS_TYPE(&coded_key_parse, instgen_status (*)(coded_key *, const char *));
HAS_TYPE(&coded_key_set, instgen_status (*)(coded_key *, const char *, const char *));
HAS_TYPE(&coded_key_format, size_t (*)(const coded_key *, char *, size_t));
HAS_TYPE(&coded_key_get, size_t (*)(const coded_key *, const char *, char *, size_t));
HAS_TYPE(&coded_key_label, size_t (*)(const char *, size_t, char *, size_t));
HAS_TYPE(&coded_key_axis, const char *(*)(size_t));
HAS_TYPE(&coded_call,
         instgen_status (*)(const coded_key *, long *, const void *, int, instgen_bytes));
HAS_TYPE(&boxed_call, instgen_status (*)(const boxed_key *, instgen_bytes));

/* Bindings and initializers without names depend on the members' types and order. */
HAS_TYPE((instgen_function)0, void (*)(void));
HAS_TYPE((instgen_entry){0}.function, instgen_function);
HAS_TYPE((instgen_entry){0}.kernel, const void *);
HAS_TYPE((instgen_entry){0}.name, const char *);
HAS_TYPE((instgen_entry){0}.origin, instgen_origin);
PRECEDES(instgen_entry, function, kernel);
PRECEDES(instgen_entry, kernel, name);
PRECEDES(instgen_entry, name, origin);
HAS_TYPE((instgen_bytes){0}.data, void *);
HAS_TYPE((instgen_bytes){0}.size, size_t);
HAS_TYPE((instgen_bytes){0}.type_class, int);
HAS_TYPE((coded_key){0}.tile, int64_t);
HAS_TYPE((coded_key){0}.Negate, bool);
HAS_TYPE((coded_key){0}.N, int64_t);
HAS_TYPE((coded_key){0}.Block, int64_t);
PRECEDES(coded_key, T, Op);
PRECEDES(coded_key, Op, Width);
PRECEDES(coded_key, Width, Negate);
PRECEDES(coded_key, Negate, N);
PRECEDES(coded_key, N, Block);

/* A user's function can have the table's visibility. */
coded_API int main(void);

static const coded_key built = {.T = coded_T_f32, .Op = coded_Op_op_plus, .Width = 3, .N = 2};
static const float floats[] = {0, 1};

static void find_rows(void) {
    instgen_entry entry;
    CHECK(coded_find(&built, &entry) == INSTGEN_OK && entry.origin == INSTGEN_ORIGIN_BUILT);
    CHECK(((long (*)(const float *, int, float))entry.function)(floats, 2, 2) == 14823);
    CHECK(strstr(entry.name, "digits") && !entry.kernel);

    coded_key key = {.T = coded_T_i32, .Op = coded_Op_op_times, .tile = 1, .N = 2}, actual;
    CHECK(coded_find(&key, &entry) == INSTGEN_OK && entry.origin == INSTGEN_ORIGIN_SERVED);
    CHECK(coded_resolve(&key, &actual) == INSTGEN_OK);
    CHECK(actual.T == coded_T_i32 && actual.Width == 2 && actual.Block == 7 && actual.N == 1);

    key.Negate = true;
    CHECK(coded_find(&key, &entry) == INSTGEN_INVALID);
    CHECK(entry.origin == INSTGEN_ORIGIN_NONE && !entry.function && !entry.name);
    char why[512];
    CHECK(coded_explain(&key, why, sizeof why) == strlen(why));
    CHECK(strstr(why, "products-are-positive") && coded_explain(&key, NULL, 0) == strlen(why));
    key.Width = 5;
    CHECK(coded_find(&key, &entry) == INSTGEN_UNKNOWN_VALUE);

    size_t count = 0;
    while (coded_list(count, &key))
        count++;
    CHECK(count == 18);
}

static void read_and_write_keys(void) {
    coded_key key = {0};
    char text[128];
    CHECK(coded_key_parse(&key, "N=1; T=float Op=op::times, tile=3, Negate=false") == INSTGEN_OK);
    CHECK(key.T == coded_T_f32 && key.Op == coded_Op_op_times && key.Width == 3 && key.N == 1);
    CHECK(coded_key_set(&key, "tile", "narrow") == INSTGEN_OK && key.Width == 2);
    CHECK(coded_key_format(&key, text, sizeof text) == strlen(text));
    CHECK_TEXT(text, "T=f32, Op=op::times, tile=narrow, Negate=false, N=1");
    CHECK(coded_key_get(&key, "T", text, sizeof text) == 3);
    CHECK_TEXT(text, "f32");
    CHECK(coded_key_label("T", 1, text, sizeof text) == 3 && !coded_key_label("T", 2, NULL, 0));
    CHECK_TEXT(text, "i32");
    CHECK_TEXT(coded_key_axis(4), "N");
    CHECK(!coded_key_axis(5));
    CHECK(coded_key_set(&key, "T", "double") == INSTGEN_UNKNOWN_VALUE);
    CHECK(strstr(coded_last_error(), "double"));
}

static void call_functions(void) {
    long result = 0;
    float last = 4;
    int wrong = 4;
    CHECK(coded_call(&built, &result, floats, 2, INSTGEN_BYTES(last)) == INSTGEN_OK);
    CHECK(result == 14825);
    CHECK(coded_call(&built, NULL, floats, 2, instgen_bytes_at(&last, sizeof last, 0)) ==
          INSTGEN_OK);
    CHECK(coded_call(&built, NULL, floats, 2, (instgen_bytes){&last, sizeof last, 0}) ==
          INSTGEN_OK);
    CHECK(coded_call(&built, NULL, floats, 2, INSTGEN_BYTES(wrong)) == INSTGEN_BAD_ARGUMENT);
}

static void use_a_class_and_a_text(void) {
    instgen_entry entry;
    float size = 0;
    CHECK(boxed_call(&(boxed_key){boxed_T_float, 2}, INSTGEN_BYTES(size)) == INSTGEN_OK &&
          size == 5);
    CHECK(boxed_find(&(boxed_key){boxed_T_int, 3}, &entry) == INSTGEN_INVALID);
    CHECK(twice_find(&(twice_key){twice_T_float}, &entry) == INSTGEN_OK);
    ((void (*)(float *))entry.function)(&size);
    CHECK(size == 10);
}

int main(void) {
    find_rows();
    read_and_write_keys();
    call_functions();
    use_a_class_and_a_text();
    return 0;
}
