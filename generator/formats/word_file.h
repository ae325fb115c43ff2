/* Arguments in a file: one word a line, in which \n is a line break and \\ a backslash. */
#ifndef INSTGEN_FORMATS_WORD_FILE_H
#define INSTGEN_FORMATS_WORD_FILE_H

#include "base/file.h"

/* A file that cannot be read is fatal. */
Strings word_file_read(const char *path);
/* The file that holds these words. */
File word_file_of(const char *path, Strings words);

#endif
