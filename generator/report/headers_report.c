#include "report/headers_report.h"

#include "base/text.h"
#include "report/json_output.h"

#include <stdio.h>

static const char *place_of(const Spec *spec, const GraphFile *file, size_t i) {
    return *file->places.items[i] ? file->places.items[i] : spec->path;
}

static void print_table(const Spec *spec, const HeaderCosts *costs, size_t most) {
    Strings flags = costs->context->flags;
    printf("%s: a unit that includes %s%s%s (%s)\n", spec->name,
           costs->context->headers.count ? text_join(costs->context->headers, ", ") : "nothing",
           flags.count ? " with " : "", text_join(flags, " "), text_plural(costs->rows, "row"));
    printf("clang reads %s in %.0f ms, of which the compiler's own prelude takes %.0f ms.\n\n"
           "  saved ms  share  files  alone ms  include\n",
           text_plural(costs->all.files, "file"), 1e3 * costs->all.seconds,
           1e3 * costs->prelude.seconds);
    for (size_t i = 0; i < costs->includes.count && i < most; i++) {
        const Include *include = &costs->includes.items[i];
        size_t others = include->file->places.count - 1;
        printf("  %8.1f  %4.0f%%  %5zu  %8.1f  %s from %s%s\n", 1e3 * include->saved.seconds,
               100 * include->saved.seconds / costs->all.seconds, include->saved.files,
               1e3 * include->reached.seconds, include->file->name,
               place_of(spec, include->file, 0),
               others ? arena_format(" and %zu more", others) : "");
    }
    if (costs->includes.count > most)
        printf("  and %zu more, which --top lists\n", costs->includes.count - most);
}

void headers_report(const Spec *spec, HeaderCostsList list, size_t most) {
    for (size_t i = 0; i < list.count; i++) {
        fputs(i ? "\n" : "", stdout);
        print_table(spec, &list.items[i], most);
    }
}

static json_t *milliseconds_json(Weight weight) {
    return json_output_real(1e3 * weight.seconds, 2);
}

static json_t *include_json(const Spec *spec, const Include *include) {
    Strings places = {0};
    for (size_t p = 0; p < include->file->places.count; p++)
        *LIST_ADD(places) = place_of(spec, include->file, p);
    return json_pack(
        "{s:o, s:o, s:o, s:I, s:o}", "path", json_output_text(include->file->path), "from",
        json_output_texts(places), "saved_ms", milliseconds_json(include->saved), "saved_files",
        (json_int_t)include->saved.files, "alone_ms", milliseconds_json(include->reached));
}

static json_t *group_json(const Spec *spec, const HeaderCosts *costs, size_t most) {
    json_t *includes = json_array();
    for (size_t i = 0; i < costs->includes.count && i < most; i++)
        json_array_append_new(includes, include_json(spec, &costs->includes.items[i]));
    return json_pack("{s:o, s:o, s:I, s:I, s:o, s:o, s:o}", "headers",
                     json_output_texts(costs->context->headers), "flags",
                     json_output_texts(costs->context->flags), "rows", (json_int_t)costs->rows,
                     "files", (json_int_t)costs->all.files, "ms", milliseconds_json(costs->all),
                     "prelude_ms", milliseconds_json(costs->prelude), "includes", includes);
}

void headers_report_json(const Spec *spec, HeaderCostsList list, size_t most) {
    json_t *groups = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(groups, group_json(spec, &list.items[i], most));
    json_output_print(
        json_pack("{s:i, s:s, s:o}", "version", 1, "name", spec->name, "groups", groups));
}
