/* The output folder: which of its files are this spec's, and which are not to be touched. */
#ifndef INSTGEN_PIPELINE_OUTPUT_FOLDER_H
#define INSTGEN_PIPELINE_OUTPUT_FOLDER_H

#include "base/file.h"
#include "base/map.h"
#include "spec/spec.h"

/* The files in `folder` that an earlier run for this spec wrote, and that are not in `files`. */
Strings output_folder_stale_files(const char *folder, const Spec *spec, Files files);
/* Ends the command if one of `files` would replace a file of the user's, or one of the `inputs`. */
void output_folder_check_ownership(const char *folder, const Spec *spec, Files files,
                                   const Map *inputs);

#endif
