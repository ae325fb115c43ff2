#include "link/prelink.h"

#include "base/file.h"
#include "base/os.h"
#include "base/process.h"
#include "base/text.h"
#include "binary/fatbin.h"
#include "runtime/link/maker.h"
#include "runtime/load/batch.h"

/* As in a program, it lives until the process ends. */
static instgen_link_source source;
static instgen_jit jit = INSTGEN_JIT_INITIALIZER(&instgen_linker_maker, &source);

static bool is_kernel(const ProfileRow *row) {
    return text_equal(row->spec, INSTGEN_KERNELS_SPEC) && row->labels.count == 1 &&
           row->labels.items[0];
}

Map prelink_choose(const Profile *profile, double share) {
    const ProfileRow **rows = profile_ordered(profile);
    double total = 0, taken = 0;
    for (size_t i = 0; i < profile->rows.count; i++)
        total += is_kernel(rows[i]) ? (double)rows[i]->calls : 0;
    Map chosen = {0};
    for (size_t i = 0; i < profile->rows.count; i++) {
        if (is_kernel(rows[i]) && (share >= 1 || taken < (share * total) - (total * 1e-12))) {
            map_add(&chosen, rows[i]->labels.items[0]);
            taken += (double)rows[i]->calls;
        }
    }
    return chosen;
}

/* Appends the entry for one image of one kernel, which a batch has put into the cache. */
static void add_entry(instgen_deferred *image, instgen_binary *fatbin) {
    instgen_task *task = instgen_claim(&jit, &image->item, image->only->code.number);
    if (!task)
        diag_out_of_memory();
    bool has_code = instgen_supply(&jit, task, true);
    if (!has_code && task->status != INSTGEN_NO_IMAGE) /* some architectures may lack a kernel */
        diag_fatal(NOWHERE, "%s: cannot link %s for sm_%s: %s", image->unit->source, image->name,
                   image->only->code_name, task->error ? text_trim(task->error) : "out of memory");
    if (has_code && !instgen_add_entries(fatbin, task->binary.bytes, task->binary.size))
        diag_out_of_memory();
    instgen_drop_binary(task);
    instgen_release(&jit, task);
}

static void link_image(instgen_unit *unit, const Map *chosen, const instgen_ir *ir,
                       instgen_binary *fatbins) {
    instgen_deferred *images = NEW(instgen_deferred, unit->kernel_count);
    LIST(instgen_item *) items = {0};
    for (uint32_t k = 0; k < unit->kernel_count; k++) {
        if (map_find(chosen, unit->kernels[k].name) == NOT_FOUND)
            continue;
        images[k] = unit->kernels[k];
        images[k].only = ir;
        *LIST_ADD(items) = &images[k].item;
    }
    if (!items.count)
        return;
    if (!instgen_open_jit(&jit))
        diag_out_of_memory();
    instgen_batch batch = {&jit, items.items, items.count, ir->code.number, .may_compile = true};
    instgen_run_batch(&batch, 0);
    for (uint32_t k = 0; k < unit->kernel_count; k++)
        if (images[k].only)
            add_entry(&images[k], &fatbins[k]);
}

/* Writes an entry's code into a folder, and gives the flag by which fatbinary takes it. */
static const char *image_flag(const FatbinEntry *entry, const char *folder, size_t number) {
    bool is_ptx = entry->kind == FATBIN_PTX;
    const char *code = (const char *)entry->payload.bytes;
    File file = {.path =
                     file_join(folder, arena_format("%zu.%s", number, is_ptx ? "ptx" : "cubin"))};
    buffer_add_bytes(&file.content, code, is_ptx ? strlen(code) : entry->payload.size);
    file_write_all(&file, 1);
    return arena_format("--image3=kind=%s,sm=%u%.1s,file=%s", is_ptx ? "ptx" : "elf",
                        entry->architecture, &entry->suffix, file.path);
}

/* A kernel's fatbin, in the arena. If the command asks for compression, the toolkit packs it anew.
 */
static const unsigned char *stored_form(const instgen_unit *unit, instgen_binary fatbin,
                                        const NvccSteps *steps) {
    const unsigned char *plain = (const unsigned char *)arena_copy(fatbin.bytes, fatbin.size);
    if (!steps->compression.count)
        return plain;
    const char *folder = os_make_scratch();
    if (!folder)
        diag_fatal(NOWHERE, "cannot create a temporary folder: %s", strerror(errno));
    const char *path = file_join(folder, "kernel.fatbin");
    char options[INSTGEN_PATH_SIZE] = "";
    instgen_say_ptxas_options(&(instgen_text){options, sizeof options, 0}, unit->options);
    Strings command = {0};
    *LIST_ADD(command) = file_join(steps->programs ? steps->programs : ".", "fatbinary");
    *LIST_ADD(command) = "-64";
    *LIST_ADD(command) = arena_format("--create=%s", path);
    if (*options)
        *LIST_ADD(command) = arena_format("--cmdline=%s", options);
    text_append(&command, steps->compression);
    FatbinEntries entries = fatbin_entries((Region){unit->source, plain, .size = fatbin.size});
    for (size_t i = 0; i < entries.count; i++)
        *LIST_ADD(command) = image_flag(&entries.items[i], folder, i);
    Buffer said = {0}, packed = {0};
    bool done = process_run(command, &said) == 0 && file_read(path, SIZE_MAX / 2, &packed) == 0;
    file_remove_folder(folder);
    if (!done)
        diag_fatal(NOWHERE, "%s: %s failed: %s", unit->source, command.items[0],
                   buffer_text(&said));
    return (const unsigned char *)packed.text;
}

void prelink_unit(instgen_unit *unit, const Map *chosen, bool strip, const NvccSteps *steps) {
    source = (instgen_link_source){unit->major, unit->minor, steps->root};
    instgen_binary *fatbins = NEW(instgen_binary, unit->kernel_count);
    for (const instgen_ir *ir = unit->images; ir < unit->images + unit->image_count; ir++)
        if (ir->code.real || strip)
            link_image(unit, chosen, ir, fatbins);
    for (uint32_t k = 0; k < unit->kernel_count; k++) {
        if (fatbins[k].bytes)
            unit->kernels[k].prelinked = stored_form(unit, fatbins[k], steps);
        free(fatbins[k].bytes);
    }
    for (uint32_t i = 0; strip && i < unit->image_count; i++)
        unit->images[i].fatbin = NULL;
}
