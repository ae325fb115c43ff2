/* NAME_launch and NAME_call: calls from C with checked arguments. */
#include "base/text.h"
#include "emit/prototype.h"
#include "emit/typed.h"

#include <string.h>

#define SHAPES_PER_LINE 32

static bool is_address(instgen_parameter shape) {
    return shape.kind == INSTGEN_AS_POINTER || shape.kind == INSTGEN_AS_REFERENCE;
}

/* A type as it stands before a name. */
static const char *spaced(const char *type) {
    return text_ends_with(type, "*") ? type : arena_format("%s ", type);
}

static void set_place(Scope *scope, const Place *place, size_t position) {
    static const char *const takers[] = {
        [PASS_DIRECT] = NULL, [PASS_SIGNED] = "signed",       [PASS_UNSIGNED] = "unsigned",
        [PASS_REAL] = "real", [PASS_REFERENCE] = "reference", [PASS_BYTES] = "bytes"};
    bool same = place->original && place->passing == PASS_DIRECT && !strstr(place->type, "void");
    const char *name = *place->name ? place->name : arena_format("argument %zu", position);
    scope_set_number(scope, "position", (int64_t)position);
    scope_set(scope, "type", spaced(place->type));
    scope_set(scope, "bare_type", place->type);
    scope_set(scope, "taker", takers[place->passing]);
    scope_set(scope, "parameter", name);
    scope_set(scope, "note",
              same              ? NULL
              : place->original ? place->original
                                : "its type depends on the row");
}

/* The member of instgen_scalar that holds a value of this shape. */
static const char *member_of(instgen_parameter shape) {
    if (is_address(shape))
        return "pointer";
    if (shape.kind == INSTGEN_AS_FLOATING)
        return shape.size == 4 ? "single" : shape.size == 8 ? "real" : "extended";
    if (shape.kind == INSTGEN_AS_BOOL)
        return "boolean";
    return arena_format("%sint%u", shape.kind == INSTGEN_AS_SIGNED ? "" : "u",
                        8 * (unsigned)shape.size);
}

/* The type in which one row takes a parameter or gives its result. */
static const char *row_type(const Place *place, instgen_parameter shape) {
    if (is_address(shape) && place->passing != PASS_BYTES)
        return place->type;
    /* The sign of an enum is not known, but a short one is passed as the int of its value. */
    if (shape.kind == INSTGEN_AS_ENUM && place->passing == PASS_SIGNED && shape.size < 4)
        return "int32_t";
    return prototype_c_type(shape);
}

/* The call of a host function of this shape. */
static void set_call(Scope *scope, const Prototype *prototype, const instgen_parameter *shape) {
    Buffer types = {0}, values = {0};
    for (size_t position = 1; position < prototype->places.count; position++) {
        const Place *place = &prototype->places.items[position];
        const char *type = row_type(place, shape[position]), *value;
        if (place->passing == PASS_BYTES)
            value = arena_format("scalars[%zu].%s", position, member_of(shape[position]));
        else if (text_equal(type, place->type))
            value = arena_format("a%zu", position);
        else
            value = arena_format("(%s)a%zu", type, position);
        buffer_add_item(&types, ", ", type);
        buffer_add_item(&values, ", ", value);
    }
    scope_set(scope, "returns", spaced(row_type(&prototype->places.items[0], shape[0])));
    scope_set_flag(scope, "has_value", shape[0].kind != INSTGEN_AS_VOID);
    scope_set(scope, "types", types.length ? types.text : "void");
    scope_set(scope, "values", values.text);
}

static void set_shapes(Scope *scope, const Prototype *prototype, size_t instance_count) {
    static const char *const kinds[] = {"VOID",     "BOOL",    "SIGNED",    "UNSIGNED", "ENUM",
                                        "FLOATING", "POINTER", "REFERENCE", "OBJECT"};
    for (size_t s = 0; s < prototype->shapes.count; s++) {
        const Signature *signature = prototype->shapes.items[s];
        instgen_parameter *shape = NEW(instgen_parameter, prototype->places.count);
        for (size_t position = 0; position < prototype->places.count; position++)
            shape[position] = signature_shape(signature_at(signature, position));
        Scope *item = scope_add(scope, "shapes");
        bool callable = !prototype->is_kernel && signature_suits_c(signature);
        scope_set_number(item, "number", (int64_t)s);
        scope_set_flag(item, "callable", callable);
        if (callable)
            set_call(item, prototype, shape);
        for (size_t position = 0; position < prototype->places.count; position++) {
            Scope *place = scope_add(item, "places");
            scope_set(place, "kind", kinds[shape[position].kind]);
            scope_set(place, "size",
                      is_address(shape[position])
                          ? "sizeof(void *)"
                          : arena_format("%u", (unsigned)shape[position].size));
        }
    }
    Buffer numbers = {0};
    for (size_t i = 0; prototype->shapes.count > 1 && i < instance_count; i++) {
        buffer_add(&numbers, i % SHAPES_PER_LINE ? " " : "\n    ");
        buffer_add_number(&numbers, prototype->shape_of[i]);
        buffer_add_char(&numbers, ',');
    }
    scope_set(scope, "shape_numbers", numbers.text);
    scope_set(scope, "shape_type", prototype->shapes.count <= UINT8_MAX ? "uint8_t" : "uint32_t");
}

static void set_prototype(Scope *scope, const Prototype *prototype, size_t instance_count) {
    const Place *result = &prototype->places.items[0];
    bool is_bytes = result->passing == PASS_BYTES;
    scope_set_flag(scope, "result_is_bytes", is_bytes);
    scope_set(scope, "result_pointer",
              is_bytes || text_equal(result->type, "void")
                  ? NULL
                  : arena_format("%s*", spaced(result->type)));
    scope_set(scope, "parameters", NULL);
    for (size_t position = 1; position < prototype->places.count; position++)
        set_place(scope_add(scope, "parameters"), &prototype->places.items[position], position);
    scope_set_number(scope, "place_count", (int64_t)prototype->places.count);
    set_shapes(scope, prototype, instance_count);
}

/* Makes a use of the missing function an error that says why it is missing. */
static void add_refusal(Scope *scope, const Output *output, const char *suffix,
                        const char *obstacle, const char *other_way) {
    const char *refusal =
        arena_format("instgen: there is no %s: %s. Use %s, or %s.", output_name(output, suffix),
                     obstacle, output_name(output, ".hpp"), other_way);
    Buffer pragma = {0};
    buffer_add(&pragma, "GCC error ");
    buffer_add_c_string(&pragma, refusal);
    Scope *item = scope_add(scope, "refusals");
    scope_set(item, "function", output_name(output, suffix));
    scope_set(item, "refusal", refusal);
    scope_set(item, "pragma", pragma.text);
}

void typed_launcher(Output *output, Ways ways) {
    Scope *scope = scope_new(output->scope);
    Prototype prototype = {.obstacle = ""};
    if (ways.launches || ways.calls)
        prototype = prototype_of(output->plan);
    bool checked = !prototype.obstacle;
    scope_set_flag(scope, "launches", ways.launches);
    scope_set_flag(scope, "checked", checked);
    scope_set_flag(scope, "is_kernel", prototype.is_kernel);
    scope_set(scope, "call_types", template_text("runtime/table/call_types.h"));
    scope_set(scope, "refusals", NULL);
    if (checked) {
        set_prototype(scope, &prototype, output->plan->instances.count);
        map_add(&output->runtime, "runtime/table/arguments.h");
    }
    if (!checked && ways.launches)
        add_refusal(scope, output, "_launch", prototype.obstacle,
                    output_name(output, "_launch_unchecked"));
    if (!checked && ways.calls)
        add_refusal(scope, output, "_call", prototype.obstacle, "cast entry.function");
    if (ways.launches)
        map_add(&output->runtime, "runtime/table/launch.h");
    template_render(&output->declarations, "launcher.h", scope);
    template_render(&output->definitions, "launcher.c", scope);
}
