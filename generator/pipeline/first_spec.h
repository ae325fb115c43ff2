/* The stage behind `init`: drafts a spec from a template's declaration. */
#ifndef INSTGEN_PIPELINE_FIRST_SPEC_H
#define INSTGEN_PIPELINE_FIRST_SPEC_H

#include "pipeline/options.h"
#include "probe/outline.h"

/* Stands for the values of an axis that the user must choose. */
#define FIRST_SPEC_BLANK "TODO"

/* What a header declares under one name. */
typedef struct {
    const char *header; /* as given */
    bool is_cuda;
    Outlines outlines; /* at least one; several are overloads */
} FirstSpecSource;

/* Finds the template `name`. `language` is "cuda", "c++", or NULL to tell from the header. */
FirstSpecSource first_spec_read(PipelineOptions given, const char *header, const char *name,
                                const char *language);
/* The spec for an overload, which counts from 1; 0 takes the first, and warns if there are more.
 * `*blanks` gets the axes that the user must fill in. */
const char *first_spec_write(const FirstSpecSource *source, uint32_t overload, Strings *blanks);

#endif
