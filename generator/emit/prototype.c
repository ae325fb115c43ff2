#include "emit/prototype.h"

#include "base/buffer.h"
#include "base/text.h"
#include "emit/table.h"

#include <stdio.h>

#define KIND(name) (1U << INSTGEN_AS_##name)
#define INTEGERS (KIND(BOOL) | KIND(SIGNED) | KIND(UNSIGNED) | KIND(ENUM))
#define ADDRESSES (KIND(POINTER) | KIND(REFERENCE))

/* The distinct signatures, which have distinct addresses. */
typedef struct {
    LIST(const Signature *) list;
    Map addresses;
    size_t last; /* the latest that was looked for: neighbouring rows mostly agree */
} Signatures;

/* What the rows have at one position. */
typedef struct {
    unsigned kinds; /* a bit for each */
    uint32_t largest;
    bool same_type, same_shape, all_const, all_callbacks, has_uint64;
} Survey;

static size_t intern(Signatures *signatures, const Signature *signature) {
    if (signatures->list.count && signatures->list.items[signatures->last] == signature)
        return signatures->last;
    char address[32];
    snprintf(address, sizeof address, "%p", (const void *)signature);
    signatures->last = map_intern(&signatures->addresses, address);
    if (signatures->last == signatures->list.count)
        *LIST_ADD(signatures->list) = signature;
    return signatures->last;
}

const char *prototype_c_type(instgen_parameter shape) {
    switch (shape.kind) {
    case INSTGEN_AS_VOID:
        return "void";
    case INSTGEN_AS_BOOL:
        return "bool";
    case INSTGEN_AS_SIGNED:
        return arena_format("int%u_t", 8 * (unsigned)shape.size);
    case INSTGEN_AS_UNSIGNED:
    case INSTGEN_AS_ENUM:
        return arena_format("uint%u_t", 8 * (unsigned)shape.size);
    case INSTGEN_AS_FLOATING:
        return shape.size == 4 ? "float" : shape.size == 8 ? "double" : "long double";
    case INSTGEN_AS_OBJECT:
        return NULL;
    default:
        return "void *";
    }
}

static Survey survey(const Signatures *signatures, size_t position) {
    const Parameter *first = signature_at(signatures->list.items[0], position);
    instgen_parameter usual = signature_shape(first);
    Survey all = {0, 0, true, true, true, true, false};
    for (size_t i = 0; i < signatures->list.count; i++) {
        const Parameter *parameter = signature_at(signatures->list.items[i], position);
        instgen_parameter shape = signature_shape(parameter);
        all.kinds |= 1U << shape.kind;
        all.largest = shape.size > all.largest ? shape.size : all.largest;
        all.same_type &= text_equal(parameter->type, first->type);
        all.same_shape &= shape.kind == usual.kind && shape.size == usual.size;
        all.all_const &= signature_is_const(parameter);
        all.all_callbacks &= signature_is_callback(parameter);
        all.has_uint64 |= shape.kind == INSTGEN_AS_UNSIGNED && shape.size == 8;
    }
    return all;
}

static const char *pointer_type(const Survey *all, const Parameter *first) {
    const char *own = all->same_type ? signature_c_pointer(first) : NULL;
    if (own)
        return own;
    return all->all_callbacks ? "instgen_function" : all->all_const ? "const void *" : "void *";
}

static Place place_at(const Signatures *signatures, size_t position) {
    const Parameter *first = signature_at(signatures->list.items[0], position);
    Survey all = survey(signatures, position);
    Place place = {first->name, "instgen_bytes", all.same_type ? first->type : NULL, PASS_BYTES};
    bool has_sign = all.kinds & (KIND(SIGNED) | KIND(ENUM));
    /* A result that is too wide would be noticed only after the call. */
    bool widens = position || !((all.kinds & KIND(ENUM)) || (has_sign && all.has_uint64));
    if (!(all.kinds & ~ADDRESSES)) {
        place.type = pointer_type(&all, first);
        place.passing = position && (all.kinds & KIND(REFERENCE)) ? PASS_REFERENCE : PASS_DIRECT;
    } else if (all.same_shape && !(all.kinds & (KIND(ENUM) | KIND(OBJECT)))) {
        place.type = prototype_c_type(signature_shape(first));
        place.passing = PASS_DIRECT;
    } else if (!(all.kinds & ~INTEGERS) && widens) {
        place.type = has_sign ? "int64_t" : "uint64_t";
        place.passing = has_sign ? PASS_SIGNED : PASS_UNSIGNED;
    } else if (all.kinds == KIND(FLOATING) && all.largest <= 8) {
        place.type = "double";
        place.passing = PASS_REAL;
    }
    return place;
}

/* Why these signatures have no common prototype, or NULL. */
static const char *obstacle(const Signatures *signatures) {
    if (!signatures->list.count)
        return "no row is built";
    const Signature *first = signatures->list.items[0];
    bool any_callable = false;
    for (size_t i = 0; i < signatures->list.count; i++) {
        const Signature *signature = signatures->list.items[i];
        if (signature->is_variadic)
            return "it takes a variable number of arguments";
        if (signature->parameters.count != first->parameters.count)
            return "its rows differ in their number of parameters";
        if (signature->is_kernel != first->is_kernel)
            return "only some of its rows are kernels";
        any_callable |= signature_suits_c(signature);
    }
    if (any_callable)
        return NULL;
    size_t position = 0;
    while (signature_shape(signature_at(first, position)).kind != INSTGEN_AS_OBJECT)
        position++;
    return arena_format("it %s a %s by value, which C cannot do", position ? "takes" : "returns",
                        signature_at(first, position)->type);
}

/* Turns the instances' numbers of signatures into numbers of shapes. */
static void number_shapes(Prototype *prototype, const Signatures *signatures, size_t count,
                          size_t instance_count) {
    Map keys = {0};
    uint32_t *numbers = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        Buffer key = {0};
        for (size_t position = 0; position < prototype->places.count; position++) {
            instgen_parameter shape =
                signature_shape(signature_at(signatures->list.items[i], position));
            buffer_format(&key, "%d %u ", (int)shape.kind, (unsigned)shape.size);
        }
        numbers[i] = (uint32_t)map_intern(&keys, buffer_text(&key));
        if (numbers[i] == prototype->shapes.count)
            *LIST_ADD(prototype->shapes) = signatures->list.items[i];
    }
    for (size_t i = 0; i < instance_count; i++)
        prototype->shape_of[i] = numbers[prototype->shape_of[i]];
}

Prototype prototype_of(const Plan *plan) {
    if (plan->spec->kind == KIND_TEXT)
        return (Prototype){.obstacle = "the signature of a text spec's entry is not read"};
    if (!plan->facts->have_clang)
        return (Prototype){.obstacle = "its signature is not known with --no-clang"};
    Prototype prototype = {.shape_of = NEW(uint32_t, plan->instances.count)};
    Signatures signatures = {0};
    const Instance **ordered = table_instances(plan);
    for (size_t i = 0; i < plan->instances.count; i++) {
        if (!ordered[i]->signature)
            return (Prototype){.obstacle = "libclang finds no function at its entry"};
        prototype.shape_of[i] = (uint32_t)intern(&signatures, ordered[i]->signature);
    }
    size_t of_instances = signatures.list.count;
    for (size_t i = 0; i < plan->other_calls.count; i++)
        intern(&signatures, plan->other_calls.items[i].signature);
    prototype.obstacle = obstacle(&signatures);
    if (prototype.obstacle)
        return prototype;
    prototype.is_kernel = signatures.list.items[0]->is_kernel;
    for (size_t position = 0; position <= signatures.list.items[0]->parameters.count; position++)
        *LIST_ADD(prototype.places) = place_at(&signatures, position);
    /* With no instance, the table still needs one shape to compile. */
    number_shapes(&prototype, &signatures, of_instances ? of_instances : 1, plan->instances.count);
    return prototype;
}
