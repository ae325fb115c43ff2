/* Brings the output folder up to date, and touches only the files that are this spec's. */
#ifndef INSTGEN_PIPELINE_OUTPUT_FOLDER_H
#define INSTGEN_PIPELINE_OUTPUT_FOLDER_H

#include "base/file.h"
#include "base/map.h"
#include "spec/spec.h"

/* The files of one spec. */
typedef struct {
    const char *folder;
    const Spec *spec;
    Files files;
    const Map *inputs; /* the paths of headers that it read */
} FolderOutput;

/* How a folder differs from the files that it should have. */
typedef struct {
    Strings changed; /* the paths of those that are missing or have other content */
    Strings stale;   /* of files that an earlier run for this spec wrote, and this one does not */
} FolderDifference;

/* How many files a write touched. */
typedef struct {
    size_t written, removed;
} FolderUpdate;

/* Compares, and changes nothing. */
FolderDifference output_folder_compare(const FolderOutput *output);
/* Writes the files that changed, as one set, and removes the stale ones. It ends the command before
 * any write if one would replace a file of the user's, an input, or a file of another spec. */
FolderUpdate *output_folder_write(const FolderOutput *outputs, size_t count);

#endif
