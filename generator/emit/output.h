/* The files being generated, and what their emitters share. */
#ifndef INSTGEN_EMIT_OUTPUT_H
#define INSTGEN_EMIT_OUTPUT_H

#include "base/file.h"
#include "base/template.h"
#include "formats/mode.h"
#include "plan/plan.h"
#include "toolchain/flag_architectures.h"

typedef struct {
    Mode mode;
    bool jit;                     /* rows that are not built are compiled at run time */
    bool exported;                /* symbols are visible outside a shared library */
    uint32_t unit_memory_mib;     /* what the largest unit needs to compile */
    Strings definitions;          /* of -D */
    uint32_t least_units;         /* empty units make up this number */
    Strings target_flags;         /* of every unit's command */
    FlagArchs flag_architectures; /* that those ask for */
    const char *slot_tag;         /* if slots are visible there, what sets them apart; else NULL */
} EmitOptions;

/* A file that only asserts facts, since no unit has the headers and flags that they came from. */
typedef struct {
    const char *file;
    const Context *context;
} CheckFile;

typedef struct {
    const Plan *plan;
    const EmitOptions *options;
    Scope *scope;         /* names that every template may use */
    Files files;          /* with paths relative to the output folder */
    Strings host_sources; /* those of them that are C */
    LIST(CheckFile) checks;
    Strings twin_macros; /* -D and -U for the macros that units must share with NVRTC */
    Map needs;           /* libraries: cudart, threads, dl */
    Map runtime;         /* the files of runtime/ that the table uses */
    /* Text that features add to the core files. */
    Buffer declarations;       /* NAME.h, inside extern "C" */
    Buffer table_data;         /* NAME_table.c, before the table */
    Buffer definitions;        /* NAME_table.c, at the end */
    bool has_unasserted_facts; /* a header edit could overturn the plan and fail no compile */
    bool has_forced_include;   /* in device mode, some unit's flags may include a header */
} Output;

/* An output with no files yet. */
Output *output_new(const Plan *plan, const EmitOptions *options);
/* The spec's name, and then `suffix`. */
const char *output_name(const Output *output, const char *suffix);
/* Adds a file from a template, under a comment that marks it as generated. */
void output_render(Output *output, const char *name, const char *template, const Scope *scope);
/* Adds a file as it is. */
void output_add(Output *output, const char *name, Buffer content);
/* Sets what includes.hpp needs to give callers these headers, or the spec's `declarations`. */
void output_set_headers(const Output *output, Scope *scope, Strings headers);
/* Adds the spec to the `shadows` of includes.hpp, if one of its files hides one of its headers. */
void output_add_shadow(const Output *output, Scope *scope);
/* Whether a source file that starts with `text` carries the mark of any spec. */
bool output_is_generated(const char *text);
/* Whether a file that starts with `text` carries the mark of the spec `name`. */
bool output_is_marked(const char *text, const char *name);
/* The symbol by which a unit gives an instance to the table; NULL if it has no entry point. */
const char *output_slot(const Output *output, const Instance *instance);

#endif
