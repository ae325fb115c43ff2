#include "emit/signature.h"

#include "base/buffer.h"
#include "base/text.h"

#include <string.h>

/* The words that mean the same type in C and in C++. */
#define SHARED_WORDS " const volatile void bool char short int long signed unsigned float double "

const Parameter *signature_at(const Signature *signature, size_t position) {
    return position ? &signature->parameters.items[position - 1] : &signature->result;
}

bool signature_is_callback(const Parameter *parameter) {
    const char *bracket = strchr(parameter->type, '(');
    return parameter->type_class == TYPE_OTHER && bracket && text_starts_with(bracket, "(*)(") &&
           (text_ends_with(bracket, ")") || text_ends_with(bracket, ") noexcept"));
}

instgen_parameter signature_shape(const Parameter *parameter) {
    static const instgen_kind kinds[] = {
        [TYPE_VOID] = INSTGEN_AS_VOID,           [TYPE_BOOL] = INSTGEN_AS_BOOL,
        [TYPE_SIGNED] = INSTGEN_AS_SIGNED,       [TYPE_UNSIGNED] = INSTGEN_AS_UNSIGNED,
        [TYPE_ENUM] = INSTGEN_AS_ENUM,           [TYPE_FLOATING] = INSTGEN_AS_FLOATING,
        [TYPE_POINTER] = INSTGEN_AS_POINTER,     [TYPE_CONST_POINTER] = INSTGEN_AS_POINTER,
        [TYPE_REFERENCE] = INSTGEN_AS_REFERENCE, [TYPE_OTHER] = INSTGEN_AS_OBJECT};
    instgen_kind kind =
        signature_is_callback(parameter) ? INSTGEN_AS_POINTER : kinds[parameter->type_class];
    bool is_sized = kind != INSTGEN_AS_VOID && kind != INSTGEN_AS_POINTER &&
                    kind != INSTGEN_AS_REFERENCE && parameter->size > 0;
    if (kind == INSTGEN_AS_ENUM && (!is_sized || parameter->size > 8))
        kind = INSTGEN_AS_OBJECT;
    return (instgen_parameter){kind, is_sized ? (uint32_t)parameter->size : 0};
}

bool signature_suits_c(const Signature *signature) {
    for (size_t at = 0; !signature->is_kernel && at <= signature->parameters.count; at++)
        if (signature_shape(signature_at(signature, at)).kind == INSTGEN_AS_OBJECT)
            return false;
    return !signature->is_variadic;
}

/* A reference's type without its ampersands. */
static const char *referent(const Parameter *parameter) {
    size_t length = strlen(parameter->type);
    while (length && strchr("& ", parameter->type[length - 1]))
        length--;
    return arena_copy(parameter->type, length);
}

const char *signature_c_pointer(const Parameter *parameter) {
    const char *type = parameter->type_class == TYPE_REFERENCE
                           ? arena_format("%s *", referent(parameter))
                           : parameter->type;
    Strings words = text_split(type, " *");
    for (size_t i = 0; i < words.count; i++)
        if (!text_is_among(words.items[i], SHARED_WORDS))
            return NULL;
    return type;
}

bool signature_is_const(const Parameter *parameter) {
    if (parameter->type_class != TYPE_REFERENCE)
        return parameter->type_class == TYPE_CONST_POINTER;
    const char *type = referent(parameter);
    return text_ends_with(type, "*const") ||
           (text_starts_with(type, "const ") && !text_ends_with(type, "*"));
}

/* The type itself where any file can spell it, and otherwise its kind. */
static const char *wanted_type(const Parameter *parameter) {
    instgen_parameter shape = signature_shape(parameter);
    switch (shape.kind) {
    case INSTGEN_AS_POINTER:
        return signature_c_pointer(parameter) ? parameter->type : "instgen_some_pointer";
    case INSTGEN_AS_REFERENCE:
        return signature_c_pointer(parameter) ? parameter->type : "instgen_some_reference";
    case INSTGEN_AS_ENUM:
        return arena_format("instgen_some_enum<%u>", (unsigned)shape.size);
    case INSTGEN_AS_OBJECT:
        return arena_format("instgen_some_value<%u>", (unsigned)shape.size);
    default:
        return parameter->type;
    }
}

const char *signature_fact(const char *addresses, const Signature *signature) {
    if (!signature || signature->is_variadic)
        return NULL;
    Buffer types = {0};
    for (size_t position = 0; position <= signature->parameters.count; position++)
        buffer_add_item(&types, ", ", wanted_type(signature_at(signature, position)));
    return arena_format("decltype(instgen_signature<%s>::instgen_of(%s))::instgen_yes", types.text,
                        addresses);
}
