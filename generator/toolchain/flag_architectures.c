#include "toolchain/flag_architectures.h"

#include "base/process.h"
#include "base/text.h"
#include "toolchain/flags.h"

#include <stdlib.h>
#include <string.h>

static Flags architecture_flags(Strings arguments) {
    return flags_with(flags_read_files(flags_parse(DRIVER_NVCC, arguments)),
                      FLAG_SETS_ARCHITECTURE);
}

static void add_images(Archs *images, const char *steps, const char *mark, const char *form) {
    for (const char *at = steps; (at = strstr(at, mark));) {
        at += strlen(mark);
        arch_add(images, arena_format("%.*s%s", (int)text_word_length(at), at, form));
    }
}

FlagArchs flag_architectures_ask(const char *nvcc, Strings arguments, const char *compiler) {
    FlagArchs found = {0};
    if (!architecture_flags(flags_add_environment(arguments)).count)
        return found;
    Strings words = flags_words(architecture_flags(arguments));
    if (compiler)
        *LIST_ADD(words) = arena_format("-ccbin=%s", compiler);
    text_append(&words, text_split("-forward-unknown-to-host-compiler --dryrun -c unit.cu", " "));
    const char *steps = nvcc ? process_ask_once(nvcc, words) : NULL;
    if (!steps) /* the compile will say why */
        return found;
    add_images(&found.images, steps, "kind=elf,sm=", "-real");
    add_images(&found.images, steps, "kind=ptx,sm=", "-virtual");
    static const char pass[] = "-D__CUDA_ARCH__=";
    for (const char *at = steps; (at = strstr(at, pass));) {
        at += strlen(pass);
        arch_add(&found.passes, arena_format("%ld", strtol(at, NULL, 10) / 10));
    }
    return found;
}
