#include "probe/hip.h"

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"

#include <stdlib.h>

/* Without an answer, clang looks in /opt/rocm and /usr. */
static const char *rocm_folder(const char *given) {
    const char *named = given ? given : getenv("ROCM_PATH"), *hipcc = process_find("hipcc");
    if (named && *named)
        return file_resolve(named) ? file_resolve(named) : named;
    return hipcc ? file_folder(file_folder(file_resolve(hipcc))) : NULL;
}

/* The headers of ROCm 5 and 6 need this macro, which newer versions of clang no longer define. */
static void add_wavefront_size(Strings *arguments, Arch arch, Flags flags) {
    enum { FIRST_WITH_32_LANES = 0x1000 };
    Strings words = flags_words(flags_resolve(flags));
    int lanes = arch.number < FIRST_WITH_32_LANES ? 64 : 32;
    for (size_t i = 0; i < words.count && arch.number >= FIRST_WITH_32_LANES; i++)
        if (text_is_among(words.items[i], " -mwavefrontsize64 -mno-wavefrontsize64 "))
            lanes = text_starts_with(words.items[i], "-mno-") ? 32 : 64;
    *LIST_ADD(*arguments) = arena_format("-D__AMDGCN_WAVEFRONT_SIZE=%d", lanes);
    *LIST_ADD(*arguments) = arena_format("-D__AMDGCN_WAVEFRONT_SIZE__=%d", lanes);
}

Strings hip_arguments(const Session *session, Flags flags) {
    Strings arguments = text_split("-x hip -nogpulib", " ");
    *LIST_ADD(arguments) = arena_format("--offload-arch=%s", arch_name(session->arch));
    *LIST_ADD(arguments) = session->on_host ? "--cuda-host-only" : "--cuda-device-only";
    add_wavefront_size(&arguments, session->arch, flags);
    const char *folder = rocm_folder(session->options->rocm_path);
    if (folder)
        *LIST_ADD(arguments) = arena_format("--rocm-path=%s", folder);
    return arguments;
}
