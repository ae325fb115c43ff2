#include "fragments/compile.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/os.h"
#include "base/process.h"
#include "base/text.h"
#include "formats/deferred_unit.h"
#include "fragments/headers.h"
#include "fragments/signatures.h"
#include "link/listing.h"
#include "link/to_ir.h"
#include "probe/build_flags.h"
#include "probe/session.h"
#include "runtime/link/fatbin.h"
#include "toolchain/toolkit.h"

#define FORWARD_UNKNOWN "-forward-unknown-to-host-compiler"
#define LARGEST_FILE ((size_t)2 << 30)

/* One run of nvcc. Its result is the record of its headers; a NUL; the lines of its functions and
 * signatures; a NUL; and the stored fragment. After a
 * failure it is a NUL and a message. */
typedef struct {
    const Fragment *fragment;
    Flags flags;
    Strings command; /* without the names of files */
    const char *name, *source, *key;
    Buffer result;
} Job;

typedef struct {
    const FragmentTools *tools;
    LIST(Job *) open;
    HeaderDigests headers;
} Compiler;

static Map ir_names_of(const Fragment *fragment) {
    Archs archs = session_architectures(fragment->context);
    Map names = {0};
    for (size_t i = 0; i < archs.count; i++)
        map_add(&names, arch_name(archs.items[i]));
    return names;
}

/* The host's side is empty, so nvcc spends nothing on it. */
static const char *source_of(const Fragment *fragment, bool skips_runtime) {
    Buffer source = {0};
    buffer_add(&source, "#ifdef __CUDA_ARCH__\n");
    if (skips_runtime)
        buffer_add(&source, "#undef __CUDA_RUNTIME_H__\n#include <cuda_runtime.h>\n");
    for (size_t i = 0; i < fragment->context->headers.count; i++)
        buffer_format(&source, "#include %s\n", fragment->context->headers.items[i]);
    buffer_format(&source, "#line 1 \"" FRAGMENT_FILE "\"\n%s\n#endif\n", fragment->text);
    return source.text;
}

static Job prepare(const FragmentTools *tools, const Fragment *fragment, const char *version) {
    Strings own = {0};
    text_append(&own, fragment->context->flags);
    text_append(&own, fragment->link ? fragment->link->flags : (Strings){0});
    Flags given = build_flags_of_unit(tools->probe, DRIVER_NVCC, own);
    Strings files = flags_files(given);
    for (size_t i = 0; i < files.count; i++)
        map_add(tools->probe->inputs, files.items[i]);
    Job job = {.fragment = fragment, .flags = flags_read_files(given)};
    const Flag *flag = flags_find(job.flags, FLAG_FORBIDS_DEFERRING);
    if (flag)
        diag_fatal(
            tools->spec->links.items->at,
            "%s needs an ordinary build, so no row can be linked; build the rows whole, with "
            "--only true",
            flag->kind->name);
    *LIST_ADD(job.command) = toolkit_nvcc(tools->toolkit);
    *LIST_ADD(job.command) = FORWARD_UNKNOWN;
    if (tools->probe->compiler && !flags_value(job.flags, "-ccbin"))
        *LIST_ADD(job.command) = arena_format("-ccbin=%s", tools->probe->compiler);
    if (tools->probe->standard && !flags_value(job.flags, "-std"))
        *LIST_ADD(job.command) = arena_format(
            "-std=c++%s", strrchr(arena_format("+%s", tools->probe->standard), '+') + 1);
    text_append(&job.command, to_ir_flags(ir_names_of(fragment).keys, false));
    Flags passed =
        flags_without(job.flags, FLAG_SETS_ARCHITECTURE | FLAG_NEEDS_DEVICE_LINK | FLAG_SETS_PHASE);
    for (size_t i = 0; i < passed.count; i++) /* so that CMake's configure and build have one key */
        if (!text_equal(passed.items[i].kind->name, FORWARD_UNKNOWN))
            text_append(&job.command, passed.items[i].words);
    bool skips_runtime = !flags_find(job.flags, FLAG_FORCES_INCLUDE);
    if (skips_runtime)
        *LIST_ADD(job.command) = "-D__CUDA_RUNTIME_H__";
    job.source = source_of(fragment, skips_runtime);
    /* Or the names of static functions would hold the scratch folder and a process ID, and no two
     * builds would give the same table. The file's name keeps fragments apart. */
    job.name = arena_format("f%s.cu", hash_hex(job.source, strlen(job.source)));
    const char *names = arena_format(
        "-Xcicc --orig_src_path_name=%s -Xcicc --orig_src_file_name=%s", job.name, job.name);
    text_append(&job.command, text_split(names, " "));
    if (tools->major >= 13 && !flags_value(job.flags, "-frandom-seed"))
        *LIST_ADD(job.command) = "-frandom-seed=" FRAGMENT_FILE;
    job.key = arena_format("fragment %s\n%s%s\n%s\n%s\n%s\n%s", INSTGEN_VERSION, version,
                           text_join(arch_spellings(fragment->context->architectures), " "),
                           text_join(fragment_headers_folders(job.flags), ":"), fragment->label,
                           text_join(job.command, "\n"), job.source);
    return job;
}

/* What a run of nvcc leaves. */
typedef struct {
    Strings listings; /* one for each architecture */
    Map headers;
    Region fatbin;
} Kept;

static void read_kept(const char *folder, Kept *kept) {
    Strings names = file_list(folder);
    for (size_t i = 0; i < names.count; i++) {
        bool is_listing = text_ends_with(names.items[i], ".cudafe1.gpu");
        Buffer text = {0};
        if ((!is_listing && !text_ends_with(names.items[i], ".cpp1.ii")) ||
            file_read(file_join(folder, names.items[i]), LARGEST_FILE, &text))
            continue;
        if (is_listing)
            *LIST_ADD(kept->listings) = buffer_text(&text);
        else
            fragment_headers_add(&kept->headers, buffer_text(&text), folder);
    }
}

static const char *run_nvcc_in(const Job *job, const char *folder, Kept *kept) {
    File source = {.path = file_join(folder, job->name)};
    buffer_add(&source.content, job->source);
    file_write_all(&source, 1);
    const char *fatbin = file_join(folder, "fragment.out");
    const char *last[] = {"-fatbin", "--keep", "--keep-dir", folder, "-o", fatbin, source.path};
    Strings words = {0};
    text_append(&words, job->command);
    text_append(&words, (Strings){last, COUNT_OF(last), 0});
    Buffer said = {0};
    OsCommand command = {words, text_split("NVCC_PREPEND_FLAGS= NVCC_APPEND_FLAGS=", " "), true,
                         &said, &said};
    if (os_spawn(&command).status)
        return arena_format("does not compile:\n%s", text_trim(buffer_text(&said)));
    read_kept(folder, kept);
    if (!kept->listings.count)
        return "cannot be linked row by row: nvcc kept no listing of its device code";
    kept->fatbin = region_map(fatbin);
    return NULL;
}

/* Returns NULL, or what went wrong. */
static const char *run_nvcc(const Job *job, Kept *kept) {
    const char *folder = os_make_scratch();
    if (!folder)
        return "has no folder to compile in; see TMPDIR";
    const char *fault = run_nvcc_in(job, folder, kept);
    file_remove_folder(folder);
    return fault;
}

const char *compile_listings(const FragmentTools *tools, const Fragment *fragment,
                             Strings *listings) {
    Job job = prepare(tools, fragment, "");
    *LIST_ADD(job.command) = "-fdevice-syntax-only";
    Kept kept = {0};
    const char *fault = run_nvcc(&job, &kept);
    *listings = kept.listings;
    return fault;
}

/* False if some architecture has no IR. */
static bool set_images(instgen_unit *unit, const Fragment *fragment, FatbinEntries entries) {
    Archs archs = session_architectures(fragment->context);
    unit->images = NEW(instgen_ir, 2 * archs.count);
    for (const Arch *arch = archs.items; arch < archs.items + archs.count; arch++) {
        const char *name = arch_name(*arch);
        const unsigned char *fatbin = to_ir_fatbin(entries, name);
        if (!fatbin)
            return false;
        unit->images[unit->image_count++] =
            (instgen_ir){{.real = arch->real},
                         name,
                         name,
                         hash_hex(fatbin, instgen_fatbin_size(fatbin)),
                         fatbin};
        if (arch->real && arch->ptx) {
            unit->images[unit->image_count] = unit->images[unit->image_count - 1];
            unit->images[unit->image_count++].code.real = false;
        }
    }
    return true;
}

/* Returns NULL, or what went wrong. */
static const char *compile_job(Compiler *compiler, const Job *job, Buffer *result) {
    const FragmentTools *tools = compiler->tools;
    const Fragment *fragment = job->fragment;
    Kept kept = {0};
    const char *fault = run_nvcc(job, &kept);
    if (fault)
        return fault;
    DeviceCode code = {.is_fragment = true};
    for (size_t i = 0; !fault && i < kept.listings.count; i++)
        fault = listing_read(&code, kept.listings.items[i]);
    if (fault)
        return arena_format("cannot be linked row by row: %s", fault);
    instgen_deferred kernel = {0};
    if (!fragment->link) {
        if (code.entries.keys.count != 1 ||
            map_find(&code.kernels, *code.entries.keys.items) == NOT_FOUND)
            return "does not name one kernel that it defines, the same for each architecture; a "
                   "kernel that is only declared, or is an extern template, cannot be linked";
        kernel.name = kernel.symbol = *code.entries.keys.items;
    }
    Flags flags = fragment->link ? flags_parse(DRIVER_NVCC, fragment->link->flags) : job->flags;
    Strings options = flags_for(READER_NVJITLINK, flags), own = {0};
    for (size_t i = 0; i < options.count; i++) /* the skeleton decides all the others */
        if (!fragment->link || text_starts_with_any(options.items[i], "-maxrregcount -Xptxas"))
            *LIST_ADD(own) = options.items[i];
    instgen_unit unit = {fragment->label,
                         tools->major,
                         tools->minor,
                         text_join(own, "\n"),
                         .kernel_count = !fragment->link,
                         .kernels = &kernel};
    if (!set_images(&unit, fragment, fatbin_entries(kept.fatbin)))
        return "has no LTO-IR for one of its architectures";
    for (size_t i = 0; i < kept.listings.count; i++)
        text_append(&code.definitions, signatures_read(kept.listings.items[i]));
    buffer_add(result, fragment_headers_record(&compiler->headers, kept.headers.keys, job->source,
                                               job->flags));
    buffer_format(result, "%c%s%c", '\0', text_join(code.definitions, "\n"), '\0');
    Buffer stored = deferred_unit_write(&unit);
    buffer_add_bytes(result, stored.text, stored.length);
    return NULL;
}

static void run_job(void *context, size_t task, Buffer *result) {
    Compiler *compiler = context;
    const char *fault = compile_job(compiler, compiler->open.items[task], result);
    if (fault)
        buffer_format(result, "%c%s", '\0', fault);
}

static void keep_result(void *context, size_t task, const Buffer *result) {
    Compiler *compiler = context;
    Job *job = compiler->open.items[task];
    if (result)
        buffer_add_bytes(&job->result, result->text, result->length);
    if (result && *buffer_text(result))
        instgen_cache_put(&compiler->tools->cache, job->key, result->text, result->length);
}

static bool take_from_cache(Compiler *compiler, Job *job) {
    size_t size = 0;
    char *bytes = instgen_cache_get(&compiler->tools->cache, job->key, &size);
    bool is_current = bytes && fragment_headers_are_current(&compiler->headers, bytes);
    if (is_current)
        buffer_add_bytes(&job->result, bytes, size);
    free(bytes);
    return is_current;
}

static CompiledFragment finish(const FragmentTools *tools, const Job *job) {
    const char *headers = buffer_text(&job->result);
    const Link *link = job->fragment->link;
    if (!*headers)
        diag_fatal(link ? link->at : tools->spec->instance.at, "%s%s %s",
                   link ? "the fragment of " : "", job->fragment->label,
                   job->result.length ? headers + 1 : "could not be compiled");
    const char *inputs = arena_format("%s\n%s", job->key, headers);
    CompiledFragment compiled = {.digest = hash_hex(inputs, strlen(inputs)),
                                 .headers = fragment_headers_paths(headers)};
    for (size_t i = 0; i < compiled.headers.count; i++)
        map_add(tools->probe->inputs, compiled.headers.items[i]);
    const char *functions = headers + strlen(headers) + 1;
    Strings lines = text_split(functions, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        size_t length = strcspn(lines.items[i], " ");
        if (map_add(&compiled.functions, arena_copy(lines.items[i], length)))
            *LIST_ADD(compiled.places) = lines.items[i] + length;
    }
    const char *stored = functions + strlen(functions) + 1;
    buffer_add_bytes(&compiled.stored, stored, job->result.length - (size_t)(stored - headers));
    return compiled;
}

CompiledFragment *compile_fragments(const FragmentTools *tools, const Fragments *fragments) {
    Compiler compiler = {.tools = tools};
    size_t count = fragments->list.count;
    const char *version = process_ask(toolkit_nvcc(tools->toolkit), text_split("--version", " "));
    Job *jobs = NEW(Job, count);
    for (size_t i = 0; i < count; i++) {
        jobs[i] = prepare(tools, &fragments->list.items[i], version ? version : "");
        if (!take_from_cache(&compiler, &jobs[i]))
            *LIST_ADD(compiler.open) = &jobs[i];
    }
    if (compiler.open.count)
        fprintf(stderr, "instgen: note: %s: compiling %zu of %s\n", tools->spec->name,
                compiler.open.count, text_plural(count, "fragment"));
    process_run_tasks(&(Tasks){compiler.open.count, run_job, keep_result, &compiler});
    CompiledFragment *compiled = NEW(CompiledFragment, count);
    for (size_t i = 0; i < count; i++)
        compiled[i] = finish(tools, &jobs[i]);
    return compiled;
}
