/* Rows, and the labels and values that they have. */
#ifndef INSTGEN_SPEC_ROW_H
#define INSTGEN_SPEC_ROW_H

#include "spec/spec.h"

/* The row with this number; the first axis is slowest. */
Row row_at(const Spec *spec, uint32_t number);
/* The row's number. */
uint32_t row_number(const Spec *spec, const Row *row);
/* Steps to the next combination of the axes with a bit in `axes`; false after the last. */
bool row_step(const Spec *spec, Row *row, uint32_t axes);
/* The row by its labels: "IdxT=int64_t, PqBits=8". */
const char *row_name(const Spec *spec, uint32_t number);
/* The number of the row that row_name calls `name`, or NONE. */
uint32_t row_find(const Spec *spec, const char *name);

/* The index of the axis with this name, or NONE. */
uint32_t axis_find(const Spec *spec, const char *name);
/* The names of all axes. */
Strings axis_names(const Spec *spec);
/* The label of one of an axis's values. */
const char *axis_label(const Axis *axis, uint32_t value);
/* The labels of an axis, for a message. */
const char *axis_label_list(const Axis *axis);
/* The index of the value that has this label or spelling, or NONE. */
uint32_t axis_find_value(const Axis *axis, const char *text);
/* As axis_find_value, with a fatal error at `at` if there is none. */
uint32_t axis_require_value(const Axis *axis, const char *text, Position at);
/* Whether the axis's name stands for an integer or a boolean. */
bool axis_is_numeric(const Axis *axis);
/* Whether callers ask by this variable of the axis. */
bool axis_has_key(const Axis *axis, const Variable *variable);
/* The other name of an axis's field: that of its only key, if it differs; or NULL. */
const char *axis_key_name(const Axis *axis);
/* The index of the first value that is this integer, on a numeric axis; or NONE. */
uint32_t axis_find_integer(const Axis *axis, int64_t integer);
/* The name of the constant for one of an axis's values: NAME_Axis_label. */
const char *axis_constant(const Spec *spec, const Axis *axis, uint32_t value);

/* Gives a variable its strides and its number of cells, from the axes that it depends on. */
void variable_lay_out(const Spec *spec, Variable *variable);
/* The C++ text of a cell. */
const char *variable_spelling(const Variable *variable, uint32_t cell);
/* The variable or `let` with this name, or NULL. */
const Variable *variable_find(const Spec *spec, const char *name);
/* Whether a `let` has no value until the compiler has answered. */
bool variable_needs_fact(const Variable *variable);
/* The variable with this name, with a fatal error at `at` if there is none. */
const Variable *variable_require(const Spec *spec, const char *name, Position at);

/* The cell that holds a variable's value on a row. */
static inline uint32_t variable_cell(const Variable *variable, const Row *row) {
    uint32_t cell = 0;
    for (uint32_t axes = variable->axes; axes; axes &= axes - 1)
        cell += row->at[__builtin_ctz(axes)] * variable->strides[__builtin_ctz(axes)];
    return cell;
}

#endif
