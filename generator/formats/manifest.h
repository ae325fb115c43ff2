/* The manifest: what one run of `generate` decided. */
#ifndef INSTGEN_FORMATS_MANIFEST_H
#define INSTGEN_FORMATS_MANIFEST_H

#include "base/buffer.h"
#include "base/diag.h"
#include "formats/mode.h"

typedef struct {
    const char *name;
    Strings labels; /* in order */
} ManifestAxis;

/* A state or a rule, and its rows. */
typedef struct {
    const char *name;
    int64_t rows;
} ManifestCount;

typedef struct {
    const char *file;
    Strings headers, flags, architectures;
    /* Of a unit that has rows of several specs: the one in whose output the file is, or else NULL;
     * and the share that this spec's rows are predicted to take of all the rows' time. */
    const char *owner;
    double share;
} ManifestUnit;

/* A built row. */
typedef struct {
    const char *name;    /* spells the instance */
    const char **labels; /* one for each axis */
    size_t unit;         /* in Manifest.units */
    /* By clang, which nvcc nearly always agrees with; or NULL. For a class, the name of a function
     * template whose one argument is that class. */
    const char *mangled;
} ManifestInstance;

typedef LIST(ManifestCount) ManifestCounts;

typedef struct {
    const char *name;
    const char *language; /* "cuda", "hip" or "c++" */
    const char *kind;     /* "kernel", "function", "class" or "text" */
    Mode mode;
    LIST(ManifestAxis) axes;
    ManifestCounts counts; /* "product", then the five states */
    ManifestCounts rules;  /* the rows that each took */
    LIST(ManifestUnit) units;
    LIST(ManifestInstance) instances;
} Manifest;

/* Reads a manifest. Damage is fatal. */
const Manifest *manifest_parse(const Source *source);
/* Reads a manifest file. */
const Manifest *manifest_load(const char *path);
/* Appends the file's text. */
void manifest_write(const Manifest *manifest, Buffer *out);

#endif
