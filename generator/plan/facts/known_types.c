#include "plan/facts/known_types.h"

#include "base/map.h"
#include "base/text.h"

#include <stddef.h>
#include <string.h>

typedef enum { VOID, PLAIN_CHAR, SIGNED, UNSIGNED, FLOATING, CUDA_CLASS } Category;

typedef struct {
    const char *name;     /* keywords stand in the order of normal_name */
    const char *identity; /* equal for two names of one type */
    size_t size, alignment;
    Category category;
    const char *header; /* or NULL */
} KnownType;

// clang-format off
#define IDENTITY(type)                                                                             \
    _Generic((type)0, _Bool: "bool", char: "char", float: "float", double: "double",               \
             signed char: "signed char", unsigned char: "unsigned char",                           \
             short: "short", unsigned short: "unsigned short",                                     \
             int: "int", unsigned: "unsigned int",                                                 \
             long: "long", unsigned long: "unsigned long",                                         \
             long long: "long long", unsigned long long: "unsigned long long")
// clang-format on
#define NAMED(name, type, category, header)                                                        \
    { name, IDENTITY(type), sizeof(type), _Alignof(type), category, header }
#define TYPE(type, category, header) NAMED(#type, type, category, header)
#define CUDA_TYPE(name, identity, size, header)                                                    \
    { name, identity, size, size, CUDA_CLASS, header }

static const KnownType known_types[] = {
    {"void", "void", 0, 0, VOID, NULL},
    NAMED("bool", _Bool, UNSIGNED, NULL),
    TYPE(char, PLAIN_CHAR, NULL),
    TYPE(signed char, SIGNED, NULL),
    TYPE(unsigned char, UNSIGNED, NULL),
    TYPE(short, SIGNED, NULL),
    TYPE(unsigned short, UNSIGNED, NULL),
    TYPE(int, SIGNED, NULL),
    TYPE(unsigned int, UNSIGNED, NULL),
    TYPE(long, SIGNED, NULL),
    TYPE(unsigned long, UNSIGNED, NULL),
    TYPE(long long, SIGNED, NULL),
    TYPE(unsigned long long, UNSIGNED, NULL),
    TYPE(float, FLOATING, NULL),
    TYPE(double, FLOATING, NULL),
    TYPE(int8_t, SIGNED, "cstdint"),
    TYPE(int16_t, SIGNED, "cstdint"),
    TYPE(int32_t, SIGNED, "cstdint"),
    TYPE(int64_t, SIGNED, "cstdint"),
    TYPE(intptr_t, SIGNED, "cstdint"),
    TYPE(uint8_t, UNSIGNED, "cstdint"),
    TYPE(uint16_t, UNSIGNED, "cstdint"),
    TYPE(uint32_t, UNSIGNED, "cstdint"),
    TYPE(uint64_t, UNSIGNED, "cstdint"),
    TYPE(uintptr_t, UNSIGNED, "cstdint"),
    TYPE(ptrdiff_t, SIGNED, "cstddef"),
    TYPE(size_t, UNSIGNED, "cstddef"),
    CUDA_TYPE("__half", "__half", 2, "cuda_fp16.h"),
    CUDA_TYPE("half", "__half", 2, "cuda_fp16.h"),
    CUDA_TYPE("__nv_bfloat16", "__nv_bfloat16", 2, "cuda_bf16.h"),
    CUDA_TYPE("nv_bfloat16", "__nv_bfloat16", 2, "cuda_bf16.h"),
    CUDA_TYPE("__nv_fp8_e4m3", "__nv_fp8_e4m3", 1, "cuda_fp8.h"),
    CUDA_TYPE("__nv_fp8_e5m2", "__nv_fp8_e5m2", 1, "cuda_fp8.h"),
};

static const KnownType *find(const char *name) {
    for (const KnownType *type = known_types; type < known_types + COUNT_OF(known_types); type++)
        if (text_equal(type->name, name))
            return type;
    return NULL;
}

/* The table's name for a type's words: "unsigned long" for `long unsigned int`. */
static const char *normal_name(Strings words) {
    Strings rest = {0};
    const char *sign = "";
    bool has_int = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (!*sign && text_is_among(word, " signed unsigned "))
            sign = arena_format("%s ", word);
        else if (!has_int && text_equal(word, "int"))
            has_int = true;
        else
            *LIST_ADD(rest) = word;
    }
    const char *name = rest.count ? text_join(rest, " ") : *sign || has_int ? "int" : "";
    if (!rest.count || text_equal(name, "short") || text_starts_with(name, "long"))
        return arena_format("%s%s", text_equal(sign, "signed ") ? "" : sign, name);
    name += text_starts_with(name, "::") ? strlen("::") : 0;
    if (text_starts_with(name, "std::") && text_ends_with(name, "_t"))
        name += strlen("std::");
    return arena_format("%s%s%s", sign, name, has_int ? " int" : "");
}

/* A type of a question. */
typedef struct {
    const KnownType *type; /* NULL if it is not known */
    bool is_const;
} Operand;

static Operand read_operand(const char *text, const Context *context) {
    Strings all = text_split(text, " \t"), words = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!text_equal(all.items[i], "const"))
            *LIST_ADD(words) = all.items[i];
    const KnownType *type = find(normal_name(words));
    if (type && type->category == CUDA_CLASS && !context->is_cuda)
        type = NULL;
    return (Operand){type, words.count < all.count};
}

/* What a question asks of one type. False if only the compiler can tell. */
static bool evaluate(const char *function, const KnownType *type, int64_t *value) {
    Category category = type->category;
    if (text_is_among(function, " sizeof alignof ")) {
        *value = (int64_t)(text_equal(function, "sizeof") ? type->size : type->alignment);
        return category != VOID;
    }
    if (text_equal(function, "std::is_signed")) {
        *value = category == SIGNED || category == FLOATING;
        return category != PLAIN_CHAR; /* a flag can change its sign */
    }
    if (text_equal(function, "std::is_integral"))
        *value = category == PLAIN_CHAR || category == SIGNED || category == UNSIGNED;
    else if (text_equal(function, "std::is_floating_point"))
        *value = category == FLOATING;
    else if (text_equal(function, "instgen_is_class"))
        *value = category == CUDA_CLASS;
    else
        return false;
    return true;
}

/* The texts are those of spec/expr_bind.c: function(type), or function<types>{}. */
static bool answer(Question *question) {
    const char *open = strpbrk(question->text, "(<");
    const char *close = open ? strrchr(open, *open == '(' ? ')' : '>') : NULL;
    if (question->kind != ASK_INTEGER || !close)
        return false;
    const char *function = arena_copy(question->text, (size_t)(open - question->text));
    Strings texts = text_split(arena_copy(open + 1, (size_t)(close - open) - 1), ",");
    bool is_same = text_equal(function, "std::is_same");
    if (texts.count != (is_same ? 2 : 1))
        return false;
    Operand a = read_operand(texts.items[0], question->context);
    Operand b = read_operand(texts.items[texts.count - 1], question->context);
    if (!a.type || !b.type)
        return false;
    if (!is_same)
        return evaluate(function, a.type, &question->value);
    question->value = text_equal(a.type->identity, b.type->identity) && a.is_const == b.is_const;
    return true;
}

void known_types_answer(Question *question) {
    question->answered = true;
    if (!answer(question))
        question->error =
            arena_format("%s needs libclang; --no-clang knows only what is certain of "
                         "built-in and fixed-width types",
                         question->text);
}

Strings known_types_headers(Strings texts) {
    Map headers = {0};
    for (size_t t = 0; t < texts.count; t++) {
        Strings words = text_split(texts.items[t], " \t,:<>()");
        for (size_t w = 0; w < words.count; w++) {
            const KnownType *type = find(words.items[w]);
            if (type && type->header)
                map_add(&headers, type->header);
        }
    }
    return headers.keys;
}
