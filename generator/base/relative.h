/* Paths that still hold after a tree has moved. */
#ifndef INSTGEN_BASE_RELATIVE_H
#define INSTGEN_BASE_RELATIVE_H

/* The way from a folder to a file, with links resolved; NULL if either does not exist. */
const char *relative_path(const char *folder, const char *path);

#endif
