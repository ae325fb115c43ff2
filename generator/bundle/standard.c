#include "bundle/standard.h"

#include "base/file.h"
#include "base/template.h"
#include "base/text.h"

#include <string.h>

/* In the embedded files, this starts a header and is followed by its names. */
#define MARK "\n//> "

const char *standard_header(const char *name) {
    static const char *const files[] = {"rtc_c.hpp", "rtc_cxx.hpp", "rtc_host.hpp"};
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (const char *names = template_text(files[i]); (names = strstr(names, MARK));) {
            names += strlen(MARK);
            const char *body = strchr(names, '\n'), *word = names;
            while (word < body && (strcspn(word, " \n") != length || !text_starts_with(word, name)))
                word += strcspn(word, " \n") + 1;
            if (word >= body)
                continue;
            /* Only the first name has the text, unless that is just a comment. */
            const char *end = strstr(body, MARK);
            end = end ? end : body + strlen(body);
            if (word != names && strchr(body + 1, '\n') + 1 < end)
                return arena_format("#include <%.*s>\n", (int)strcspn(names, " \n"), names);
            return arena_format("#pragma once%.*s\n", (int)(end - body), body);
        }
    }
    return NULL;
}

static bool is_of_c_library(const char *name) {
    static const char names[] =
        " sys bits linux asm asm-generic gnu net netinet arpa alloca.h byteswap.h complex.h "
        "dirent.h dlfcn.h endian.h execinfo.h fcntl.h features.h fenv.h getopt.h locale.h malloc.h "
        "memory.h netdb.h poll.h pthread.h sched.h semaphore.h setjmp.h signal.h strings.h "
        "threads.h uchar.h unistd.h wchar.h wctype.h ";
    return text_is_among(arena_copy(name, strcspn(name, "/")), names);
}

bool standard_is_hosts(const char *folder, const char *name) {
    if (strstr(folder, "/include/c++/") || strstr(folder, "/cuda_wrappers") ||
        file_exists(file_join(folder, "stdarg.h")) ||
        file_exists(file_join(folder, "bits/c++config.h")))
        return true;
    return (is_of_c_library(name) || standard_header(name)) &&
           (file_exists(file_join(folder, "stdio.h")) ||
            file_exists(file_join(folder, "sys/cdefs.h")));
}
