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

/* The generated code and its lists, then the layout, the depfile and the bundle's list. */
Files generation_files(const Pipeline *pipeline, GenerationPaths paths);

#endif
