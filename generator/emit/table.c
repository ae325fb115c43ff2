/* NAME.h, NAME_table.c and NAME_runtime.h. */
#include "emit/table.h"

#include "base/text.h"
#include "emit/emit.h"
#include "emit/images.h"
#include "emit/key.h"
#include "emit/runtime_parts.h"
#include "runtime/table/table.h"
#include "spec/blocks.h"
#include "spec/instance.h"
#include "spec/row.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A larger table is one string, which takes a compiler a tenth of the time and memory. */
#define COMMENTED_ROWS 8192
#define CELLS_PER_LINE 16

/* The distinct explanations of rows. */
typedef struct {
    Map keys; /* a text, and the axes that its rows ignore */
    Strings texts;
    Buffer ignored;         /* those axes, as a list in C */
    Map paths;              /* the reasons on the way from a row to its target */
    LIST(uint32_t) of_path; /* in `texts` */
} Reasons;

const Instance **table_instances(const Plan *plan) {
    const Instance **ordered = NEW(const Instance *, plan->instances.count);
    size_t count = 0;
    for (int built = 1; built >= 0; built--)
        for (size_t i = 0; i < plan->instances.count; i++)
            if ((plan->states[plan->instances.items[i].row] == ROW_BUILT) == built)
                ordered[count++] = &plan->instances.items[i];
    return ordered;
}

static uint32_t add_reason(Reasons *reasons, const char *text, uint32_t ignored) {
    size_t number = map_intern(&reasons->keys, arena_format("%" PRIu32 " %s", ignored, text));
    if (number == reasons->texts.count) {
        *LIST_ADD(reasons->texts) = text;
        buffer_add_item(&reasons->ignored, ", ", arena_format("0x%" PRIx32, ignored));
    }
    return (uint32_t)number;
}

static uint32_t reason_of(const Plan *plan, Reasons *reasons, Buffer *path, uint32_t row) {
    uint32_t ignored = 0;
    if (plan->spec->ignored_axes) {
        Row values = row_at(plan->spec, row);
        ignored = blocks_ignored(plan->spec, &values);
    }
    if (!plan->reasons[row] && !ignored)
        return 0;
    buffer_clear(path);
    buffer_add_number(path, ignored);
    buffer_add_char(path, ':');
    for (uint32_t at = row, before = NONE; at != before; before = at, at = plan->next[at]) {
        buffer_add_number(path, plan->reasons[at]);
        buffer_add_char(path, ' ');
    }
    size_t index = map_intern(&reasons->paths, path->text);
    if (index == reasons->of_path.count)
        *LIST_ADD(reasons->of_path) = add_reason(reasons, plan_why(plan, row), ignored);
    return reasons->of_path.items[index];
}

/* A row's cell, before its parts are packed. */
typedef struct {
    RowState state;
    uint32_t instance, reason;
} Cell;

static void add_readable_cell(Buffer *lines, Cell cell, const char *row) {
    static const char *const macros[] = {"INVALID(", "SERVED(", "OMITTED(", "JIT(", "BUILT("};
    bool usable = cell.state != ROW_INVALID && cell.state != ROW_OMITTED;
    if (cell.state == ROW_BUILT && cell.reason)
        buffer_format(lines, "    CELL(INSTGEN_ROW_BUILT, %" PRIu32 ", %" PRIu32, cell.reason,
                      cell.instance);
    else
        buffer_format(lines, "    %s%" PRIu32, macros[cell.state],
                      usable ? cell.instance : cell.reason);
    if (usable && cell.state != ROW_BUILT)
        buffer_format(lines, ", %" PRIu32, cell.reason);
    buffer_add(lines, "), /* ");
    buffer_add_comment(lines, row);
    buffer_add(lines, " */\n");
}

static uint32_t pack_cell(Cell cell, uint32_t reason_bits) {
    static const uint32_t states[] = {INSTGEN_ROW_INVALID, INSTGEN_ROW_SERVED, INSTGEN_ROW_OMITTED,
                                      INSTGEN_ROW_JIT, INSTGEN_ROW_BUILT};
    return states[cell.state] | (cell.reason | cell.instance << reason_bits) << INSTGEN_STATE_BITS;
}

static const char *spell_cells(const Spec *spec, const Cell *cells, uint32_t reason_bits) {
    Buffer lines = {0};
    for (uint32_t row = 0; row < spec->row_count; row++) {
        if (spec->row_count <= COMMENTED_ROWS) {
            add_readable_cell(&lines, cells[row], row_name(spec, row));
            continue;
        }
        buffer_format(&lines, "%s\\x%" PRIx32, row % CELLS_PER_LINE ? "" : "    U\"",
                      pack_cell(cells[row], reason_bits));
        buffer_add(&lines, (row + 1) % CELLS_PER_LINE && row + 1 < spec->row_count ? "" : "\"\n");
    }
    return lines.text;
}

static uint32_t bits_for(size_t largest) {
    return largest ? 64 - (uint32_t)__builtin_clzll(largest) : 0;
}

static void set_cells(Scope *scope, const Plan *plan, const Instance **ordered) {
    const Spec *spec = plan->spec;
    uint32_t *numbers = NEW(uint32_t, plan->instances.count);
    for (uint32_t i = 0; i < plan->instances.count; i++)
        numbers[ordered[i] - plan->instances.items] = i;
    Reasons reasons = {0};
    add_reason(&reasons, "", 0);
    Buffer path = {0};
    Cell *cells = NEW(Cell, spec->row_count);
    for (uint32_t row = 0; row < spec->row_count; row++) {
        Outcome outcome = plan_outcome(plan, row);
        const Instance *instance = plan_instance(plan, outcome.target);
        cells[row] = (Cell){outcome.state,
                            instance ? numbers[instance - plan->instances.items]
                                     : (uint32_t)plan->instances.count,
                            reason_of(plan, &reasons, &path, row)};
    }
    uint32_t reason_bits = bits_for(reasons.texts.count - 1);
    if (INSTGEN_STATE_BITS + reason_bits + bits_for(plan->instances.count) > 32)
        diag_fatal(spec->at, "%s with %s are more than one table can hold; split the spec",
                   text_plural(plan->instances.count, "instance"),
                   text_plural(reasons.texts.count, "different reason"));
    scope_set(scope, "cell_lines", spell_cells(spec, cells, reason_bits));
    scope_set_flag(scope, "is_large", spec->row_count > COMMENTED_ROWS);
    scope_set_strings(scope, "reasons", reasons.texts);
    scope_set(scope, "ignored", spec->ignored_axes ? reasons.ignored.text : NULL);
    scope_set_number(scope, "reason_bits", reason_bits);
    scope_set_number(scope, "row_count", spec->row_count);
}

static void set_instances(Scope *scope, Output *output, const Instance **ordered) {
    const Plan *plan = output->plan;
    const uint32_t *groups = images_fill_scope(output, ordered, scope);
    uint32_t *rows = NEW(uint32_t, plan->instances.count);
    Buffer lines = {0};
    Strings slots = {0};
    uint32_t built_count = 0;
    for (size_t i = 0; i < plan->instances.count; i++) {
        bool built = plan->states[ordered[i]->row] == ROW_BUILT;
        const char *slot = built ? output_slot(output, ordered[i]) : NULL;
        built_count += built;
        if (slot)
            *LIST_ADD(slots) = slot;
        buffer_add(&lines, slot ? "    {&" : "    {NULL");
        buffer_add(&lines, slot ? slot : "");
        buffer_add(&lines, ", ");
        buffer_add_c_string(&lines, ordered[i]->spelling->name);
        buffer_format(&lines, ", %" PRIu32 ", %" PRIu32 "},\n", ordered[i]->row, groups[i]);
        rows[i] = ordered[i]->row;
    }
    key_fill_lets(plan->spec, rows, plan->instances.count, scope);
    scope_set(scope, "instance_lines", lines.text);
    scope_set_strings(scope, "slots", slots);
    scope_set_number(scope, "instance_count", (int64_t)plan->instances.count);
    scope_set_number(scope, "built_count", built_count);
}

static void emit_runtime(Output *output) {
    RuntimeParts parts = {0};
    runtime_parts_add(&parts, "runtime/table/explain.h");
    runtime_parts_add(&parts, "runtime/table/record.h");
    for (size_t i = 0; i < output->runtime.keys.count; i++)
        runtime_parts_add(&parts, output->runtime.keys.items[i]);
    if (map_find(&parts.files, "runtime/load/device.h") != NOT_FOUND)
        map_add(&output->needs, "cudart");
    Scope *scope = scope_new(output->scope);
    if (output->plan->spec->is_hip)
        runtime_parts_spell_for_hip(&parts);
    scope_set_strings(scope, "parts", parts.texts);
    output_render(output, output_name(output, "_runtime.h"), "runtime.h", scope);
}

void emit_table(Output *output) {
    const Plan *plan = output->plan;
    const Spec *spec = plan->spec;
    const Instance **ordered = table_instances(plan);
    bool has_entry = spec->entry.pieces.count > 0;
    Scope *scope = scope_new(output->scope);
    key_fill_scope(spec, scope);
    set_instances(scope, output, ordered);
    set_cells(scope, plan, ordered);
    scope_set(scope, "gives_function", spec->kind == KIND_FUNCTION || has_entry ? "true" : "false");
    scope_set(scope, "gives_kernel",
              spec->kind == KIND_KERNEL || (has_entry && (spec->is_cuda || spec->is_hip))
                  ? "true"
                  : "false");
    scope_set(scope, "declarations", output->declarations.text);
    scope_set(scope, "table_data", output->table_data.text);
    scope_set(scope, "definitions", output->definitions.text);
    output_render(output, output_name(output, ".h"), "header.h", scope);
    output_render(output, output_name(output, "_table.c"), "table.c", scope);
    *LIST_ADD(output->host_sources) = output_name(output, "_table.c");
    emit_runtime(output);
}
