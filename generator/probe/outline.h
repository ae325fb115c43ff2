/* What a template's declaration says about the spec that it needs. */
#ifndef INSTGEN_PROBE_OUTLINE_H
#define INSTGEN_PROBE_OUTLINE_H

#include "probe/probe.h"

typedef enum { TAKES_TYPE, TAKES_BOOLEAN, TAKES_ENUMERATOR, TAKES_OTHER } Takes;

/* A template parameter. Texts have qualified names, and a @hole@ for each earlier parameter. */
typedef struct {
    const char *name;
    Takes takes;
    const char *fallback;  /* its default, or NULL */
    const char *enum_name; /* TAKES_ENUMERATOR: its type, or NULL if that has no name */
    Strings enumerators;   /* TAKES_ENUMERATOR */
} TemplateParameter;

typedef enum {
    OUTLINE_KERNEL,
    OUTLINE_FUNCTION,
    OUTLINE_CLASS,
    OUTLINE_DEVICE_FUNCTION,
    OUTLINE_METHOD /* a member function that is not static */
} OutlineKind;

/* One template, or one overload of it. */
typedef struct {
    OutlineKind kind;
    const char *name;      /* qualified */
    const char *place;     /* "file:line:col" */
    const char *instance;  /* its template-id, with holes */
    const char *signature; /* a function's type, with holes */
    LIST(TemplateParameter) parameters;
} Outline;

typedef struct {
    const char *errors; /* of headers that do not parse; or NULL */
    LIST(Outline) found;
    Strings names; /* of all templates, unqualified */
} Outlines;

/* The templates with this qualified name or, if there is none, with a name that ends in it. */
Outlines outline_find(const ProbeOptions *options, const Context *context, const char *name);

#endif
