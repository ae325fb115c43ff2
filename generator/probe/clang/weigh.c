/* clang calls back after it has parsed or instantiated a declaration, so the time since the last
 * call goes to the file that the declaration is in. */
#include "probe/weigh.h"

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"
#include "probe/clang/unit.h"

typedef struct {
    IncludeGraph graph;
    Map paths; /* in the order of graph.files */
    CXFile last_file;
    size_t last_number; /* of that file */
    double last_time;
} Scale;

static size_t add_file(Scale *scale, const char *key, const char *path) {
    size_t number = map_intern(&scale->paths, key);
    if (number == scale->graph.files.count)
        LIST_ADD(scale->graph.files)->path = path;
    return number;
}

/* Only the unit's own text is not on disk, but for empty stand-ins. */
static size_t number_of(Scale *scale, CXFile file) {
    if (!file)
        return GRAPH_PRELUDE;
    if (file != scale->last_file) {
        const char *path = file_resolve(unit_string(CLANG(getFileName)(file)));
        scale->last_file = file;
        scale->last_number = path ? add_file(scale, path, path) : GRAPH_UNIT;
    }
    return scale->last_number;
}

/* Returns the file that was charged. */
static size_t charge(Scale *scale, CXIdxLoc location) {
    double now = os_cpu_seconds();
    CXFile file = NULL;
    CLANG(indexLoc_getFileLocation)(location, NULL, &file, NULL, NULL, NULL);
    size_t number = number_of(scale, file);
    scale->graph.files.items[number].seconds += now - scale->last_time;
    scale->last_time = now;
    return number;
}

static CXIdxClientFile on_include(CXClientData data, const CXIdxIncludedFileInfo *include) {
    Scale *scale = data;
    size_t from = charge(scale, include->hashLoc), to = number_of(scale, include->file);
    if (to <= GRAPH_PRELUDE)
        return NULL;
    *LIST_ADD(scale->graph.files.items[from].includes) = to;
    CXSourceLocation location = CLANG(indexLoc_getCXSourceLocation)(include->hashLoc);
    GraphFile *file = &scale->graph.files.items[to];
    if (from == GRAPH_PRELUDE || CLANG(Location_isInSystemHeader)(location))
        return NULL;
    if (!file->places.count)
        file->name = arena_format(include->isAngled ? "<%s>" : "\"%s\"", include->filename);
    *LIST_ADD(file->places) = unit_place(location);
    scale->last_time = os_cpu_seconds();
    return NULL;
}

static void on_declaration(CXClientData scale, const CXIdxDeclInfo *declaration) {
    charge(scale, declaration->loc);
}

static void on_diagnostics(CXClientData scale, CXDiagnosticSet diagnostics, void *reserved) {
    (void)reserved;
    const char *errors = unit_errors_in(diagnostics);
    ((Scale *)scale)->graph.errors = *errors ? errors : NULL;
}

IncludeGraph weigh_headers(const ProbeOptions *options, const Context *context) {
    const Session *session = session_start(options, context);
    Scale scale = {0};
    add_file(&scale, "unit", "");
    add_file(&scale, "prelude", "");
    IndexerCallbacks callbacks = {.diagnostic = on_diagnostics,
                                  .ppIncludedFile = on_include,
                                  .indexDeclaration = on_declaration};
    scale.last_time = os_cpu_seconds();
    if (!unit_index(session, unit_write_headers(session, false), &callbacks, &scale) &&
        !scale.graph.errors)
        scale.graph.errors = unit_errors(session, NULL);
    return scale.graph;
}
