#include "toolchain/architectures.h"

#include "base/file.h"
#include "base/process.h"
#include "base/source.h"
#include "base/text.h"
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

ArchRequest architectures_parse(const char *list) {
    ArchRequest request = {0};
    Strings items = text_split(list, " ,;"), keywords = text_split("native all all-major", " ");
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        if (text_index(keywords, item) != SIZE_MAX)
            *LIST_ADD(request.keywords) = item;
        else if (!arch_add(&request.named, item))
            diag_fatal(
                diag_advance(source_start("--arch", list), (size_t)(strstr(list, item) - list)),
                "expected an architecture such as 80, 90a, 100f-real or all, saw '%s'", item);
    }
    return request;
}

Archs architectures_resolve(ArchRequest request, const char *given_toolkit) {
    Archs archs = arch_subset(request.named, arch_all(request.named));
    for (size_t i = 0; i < request.keywords.count; i++)
        add_keyword(&archs, given_toolkit, request.keywords.items[i]);
    return archs;
}
