/* The files of `generate`, in memory. output_folder.h writes them. */
#ifndef INSTGEN_PIPELINE_GENERATION_H
#define INSTGEN_PIPELINE_GENERATION_H

#include "pipeline/pipeline.h"

/* Where the files go. */
typedef struct {
    const char *folder;
    const char *depfile;     /* a Make rule with the inputs; or NULL */
    const char *bundle_list; /* the headers that --jit embeds, one a line; or NULL */
} GenerationPaths;

/* The generated code and its lists, then the layout, the depfile and the bundle's list. `watched`
 * gets their absolute paths, and those that they depend on, even by their absence. */
Files generation_files(const Pipeline *pipeline, GenerationPaths paths, Map *watched);

#endif
