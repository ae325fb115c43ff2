#include "toolchain/architectures.h"

#include "base/file.h"
#include "base/process.h"
#include "base/source.h"
#include "base/text.h"
#include "toolchain/flags.h"
#include "toolchain/toolkit.h"

#include <string.h>

/* As nvcc reads these words: machine code for each, and for `all` PTX of the last major one. */
static void add_keyword(Archs *list, const char *given_toolkit, const char *word) {
    const char *nvcc = toolkit_nvcc(toolkit_find(given_toolkit)), *output = NULL;
    bool native = text_equal(word, "native");
    if (nvcc && native)
        output = process_ask(file_join(file_folder(nvcc), "__nvcc_device_query"), (Strings){0});
    else if (nvcc)
        output = process_ask(nvcc, text_split("--list-gpu-code", " "));
    Strings items = text_split(output ? output : "", " ,;\n");
    Archs found = {0};
    for (size_t i = 0; i < items.count; i++)
        arch_add(&found, items.items[i]);
    if (!found.count)
        diag_fatal(NOWHERE, "--arch %s needs %s; name the architectures instead, as in 80,90", word,
                   nvcc && native ? "a GPU, and none was found" : "nvcc, which was not found");
    int newest_major = 0;
    for (size_t i = 0; i < found.count; i++) {
        int number = found.items[i].number;
        newest_major = number % 10 ? newest_major : number;
        if (!text_equal(word, "all-major") || number % 10 == 0 || i == 0)
            arch_add(list, arena_format("%d-real", number));
    }
    if (!native)
        arch_add(list, arena_format("%d-virtual", newest_major));
}

/* Adds 8.6, which is machine code, or 8.6+PTX. False if the item is neither. */
static bool add_capability(Archs *list, const char *item) {
    size_t major = strspn(item, "0123456789");
    if (!major || item[major] != '.' || strspn(item + major + 1, "0123456789") != 1 ||
        strchr(item, '-'))
        return false;
    bool has_ptx = text_ends_with(item, "+PTX");
    size_t rest = strlen(item + major + 1) - (has_ptx ? strlen("+PTX") : 0);
    return arch_add(list, arena_format("%.*s%.*s%s", (int)major, item, (int)rest, item + major + 1,
                                       has_ptx ? "" : "-real"));
}

/* Adds a generation of GPUs, as PyTorch 2.11 reads its name. False if the item is none. */
static bool add_generation(Archs *list, const char *item) {
    static const struct {
        const char *name, *members;
    } generations[] = {{"Maxwell", "50-real 52"},
                       {"Maxwell+Tegra", "53-real"},
                       {"Pascal", "60-real 61"},
                       {"Volta", "70"},
                       {"Volta+Tegra", "72-real"},
                       {"Turing", "75"},
                       {"Ampere", "80-real 86"},
                       {"Ampere+Tegra", "87-real"},
                       {"Ada", "89"},
                       {"Hopper", "90"},
                       {"Blackwell", "100-real 103-real 120-real 121"},
                       {"Blackwell+Tegra", "110-real"}};
    for (size_t g = 0; g < COUNT_OF(generations); g++) {
        if (!text_equal(item, generations[g].name))
            continue;
        Strings members = text_split(generations[g].members, " ");
        for (size_t i = 0; i < members.count; i++)
            arch_add(list, members.items[i]);
        return true;
    }
    return false;
}

ArchRequest architectures_parse(const char *list) {
    ArchRequest request = {0};
    Strings items = text_split(list, " ,;"), keywords = text_split("native all all-major", " ");
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        if (text_index(keywords, item) != SIZE_MAX)
            *LIST_ADD(request.keywords) = item;
        else if (!arch_add(&request.named, item) && !add_capability(&request.named, item) &&
                 !add_generation(&request.named, item))
            diag_fatal(
                diag_advance(source_start("--arch", list), (size_t)(strstr(list, item) - list)),
                "expected an architecture such as 80, 90a, 100f-real, 9.0+PTX, gfx90a or all, saw "
                "'%s'",
                item);
    }
    return request;
}

void architectures_check_vendor(ArchRequest request, bool is_hip) {
    const char *foreign = is_hip && request.keywords.count ? request.keywords.items[0] : NULL;
    for (size_t i = 0; i < request.named.count && !foreign; i++)
        if ((request.named.items[i].gfx != NULL) != is_hip)
            foreign = arch_name(request.named.items[i]);
    if (foreign && is_hip)
        diag_fatal(NOWHERE,
                   "--arch %s is for CUDA, and the language is HIP; name AMD's "
                   "architectures, as in gfx90a,gfx1100",
                   foreign);
    if (foreign)
        diag_fatal(NOWHERE, "--arch %s is for HIP, and the language is CUDA; add --language hip",
                   foreign);
}

Archs architectures_resolve(ArchRequest request, const char *given_toolkit) {
    Archs archs = arch_subset(request.named, arch_all(request.named));
    for (size_t i = 0; i < request.keywords.count; i++)
        add_keyword(&archs, given_toolkit, request.keywords.items[i]);
    return archs;
}

Strings architectures_narrow(Strings command) {
    size_t mark = text_index(command, ARCHITECTURES_MARK);
    if (mark == SIZE_MAX)
        return command;
    Strings before = command;
    before.count = mark;
    Flags kept = flags_without(flags_parse(DRIVER_NVCC, before), FLAG_SETS_ARCHITECTURE);
    if (flags_find(kept, FLAG_SETS_ARCHITECTURE)) /* in an options file */
        kept = flags_without(flags_read_files(kept), FLAG_SETS_ARCHITECTURE);
    Strings words = flags_words(kept);
    for (size_t i = mark; i < command.count; i++)
        *LIST_ADD(words) = command.items[i];
    return words;
}
