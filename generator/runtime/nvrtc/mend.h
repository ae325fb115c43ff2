/* Under NVRTC a few of the toolkit's headers declare int64_t and its kin themselves, as long long.
 * That clashes with <stdint.h>, and differs from what nvcc compiles, so they are read without those
 * lines. */
#ifndef INSTGEN_RUNTIME_NVRTC_MEND_H
#define INSTGEN_RUNTIME_NVRTC_MEND_H

#include "runtime/load/toolkit_headers.h"

/* In a bundle, the text of such a header starts with this. If no more follows, it is on disk. */
#define INSTGEN_MEND_MARK '\001'
/* In the libcu++ of CUDA 12, this declares int_fast16_t and its kin. */
#define INSTGEN_CUDA12_INTEGERS "_LIBCUDACXX_ADDITIONAL_INTS("

/* Whether a line declares one of the types or macros of <stdint.h>. */
INSTGEN_RARE bool instgen_declares_integer(const char *line, size_t length) {
    const char *name = line + strspn(line, "# ");
    if (strncmp(line, INSTGEN_CUDA12_INTEGERS, strlen(INSTGEN_CUDA12_INTEGERS)) == 0)
        return true;
    if (strncmp(name, "define ", strlen("define ")) == 0) {
        name += strlen("define ");
        return strncmp(name + (*name == 'U'), "INT", 3) == 0;
    }
    if (strncmp(line, "typedef ", strlen("typedef ")) == 0)
        name = (const char *)memrchr(line, ' ', length) + 1;
    else if (strncmp(line, "using ", strlen("using ")) == 0)
        name = line + strlen("using ");
    else
        return false;
    name += *name == 'u';
    size_t word = strcspn(name, " =;\n");
    return strncmp(name, "int", 3) == 0 && strncmp(name + word - 2, "_t", 2) == 0;
}

/* The text for NVRTC, which the caller frees; NULL if the header cannot be read. */
INSTGEN_RARE char *instgen_mend(const char *name, const char *marked, const char *folders) {
    char path[INSTGEN_PATH_SIZE], *stored = NULL;
    size_t length, whole;
    if (!marked[1])
        stored = instgen_read(instgen_header_path(path, folders, name, (int)strlen(name)),
                              INSTGEN_LARGEST_HEADER, &length, &whole);
    char *text = stored || marked[1] ? instgen_format("#include <stdint.h>\n#line 1\n%s",
                                                      stored ? stored : marked + 1)
                                     : NULL;
    free(stored);
    for (char *line = text; line && *line; line += length + (line[length] == '\n')) {
        length = strcspn(line, "\n");
        if (instgen_declares_integer(line, length))
            memset(line, ' ', length);
    }
    return text;
}

#endif
