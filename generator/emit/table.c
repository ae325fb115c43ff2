/* NAME.h, NAME_table.c and NAME_runtime.h. */
#include "emit/table.h"

#include "base/text.h"
#include "emit/axes.h"
#include "emit/emit.h"
#include "emit/runtime_parts.h"
#include "runtime/table/table.h"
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
    Map texts;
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

static uint32_t reason_of(const Plan *plan, Reasons *reasons, Buffer *path, uint32_t row) {
    if (!plan->reasons[row])
        return 0;
    buffer_clear(path);
    for (uint32_t at = row, before = NONE; at != before; before = at, at = plan->next[at]) {
        buffer_add_number(path, plan->reasons[at]);
        buffer_add_char(path, ' ');
    }
    size_t index = map_intern(&reasons->paths, path->text);
    if (index == reasons->of_path.count)
        *LIST_ADD(reasons->of_path) = (uint32_t)map_intern(&reasons->texts, plan_why(plan, row));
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
    map_add(&reasons.texts, "");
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
    uint32_t reason_bits = bits_for(reasons.texts.keys.count - 1);
    if (INSTGEN_STATE_BITS + reason_bits + bits_for(plan->instances.count) > 32)
        diag_fatal(spec->at, "%s with %s are more than one table can hold; split the spec",
                   text_plural(plan->instances.count, "instance"),
                   text_plural(reasons.texts.keys.count, "different reason"));
    scope_set(scope, "cell_lines", spell_cells(spec, cells, reason_bits));
    scope_set_flag(scope, "is_large", spec->row_count > COMMENTED_ROWS);
    scope_set_strings(scope, "reasons", reasons.texts.keys);
    scope_set_number(scope, "reason_bits", reason_bits);
    scope_set_number(scope, "row_count", spec->row_count);
}

static void set_instances(Scope *scope, const Output *output, const Instance **ordered) {
    const Plan *plan = output->plan;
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
        buffer_format(&lines, ", %" PRIu32 ", %" PRIu32 "},\n", ordered[i]->row,
                      ordered[i]->context);
    }
    scope_set(scope, "instance_lines", lines.text);
    scope_set_strings(scope, "slots", slots);
    scope_set_number(scope, "instance_count", (int64_t)plan->instances.count);
    scope_set_number(scope, "built_count", built_count);
}

static void set_images(Scope *scope, Output *output) {
    const Plan *plan = output->plan;
    bool checks = plan->spec->is_cuda && plan->architectures.count && plan->units.count;
    scope_set_flag(scope, "checks_images", checks);
    if (checks)
        map_add(&output->runtime, "runtime/load/image.h");
    for (size_t c = 0; checks && c < plan->contexts.list.count; c++) {
        Archs archs = plan->contexts.list.items[c]->architectures;
        Scope *group = scope_add(scope, "groups");
        scope_set_number(group, "number", (int64_t)c);
        scope_set(group, "architectures", text_join(arch_spellings(archs), ", "));
        for (const Arch *arch = archs.items; arch < archs.items + archs.count; arch++)
            scope_set(scope_add(group, "images"), "text",
                      arena_format("%d, %s, %s, %s", arch->number,
                                   arch->suffix ? arena_format("'%c'", arch->suffix) : "0",
                                   arch->real ? "true" : "false", arch->ptx ? "true" : "false"));
    }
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
    scope_set_strings(scope, "parts", parts.texts);
    output_render(output, output_name(output, "_runtime.h"), "runtime.h", scope);
}

void emit_table(Output *output) {
    const Plan *plan = output->plan;
    const Spec *spec = plan->spec;
    const Instance **ordered = table_instances(plan);
    bool has_entry = spec->entry.pieces.count > 0;
    Scope *scope = scope_new(output->scope);
    axes_fill_scope(spec, scope);
    set_instances(scope, output, ordered);
    set_cells(scope, plan, ordered);
    set_images(scope, output);
    scope_set_number(scope, "axis_count", spec->axis_count);
    scope_set(scope, "gives_function", spec->kind == KIND_FUNCTION || has_entry ? "true" : "false");
    scope_set(scope, "gives_kernel",
              spec->kind == KIND_KERNEL || (has_entry && spec->is_cuda) ? "true" : "false");
    scope_set(scope, "declarations", output->declarations.text);
    scope_set(scope, "table_data", output->table_data.text);
    scope_set(scope, "definitions", output->definitions.text);
    output_render(output, output_name(output, ".h"), "header.h", scope);
    output_render(output, output_name(output, "_table.c"), "table.c", scope);
    *LIST_ADD(output->host_sources) = output_name(output, "_table.c");
    emit_runtime(output);
}
