/* What can be asked of the compiler, and its answers: plain data that other layers may share. */
#ifndef INSTGEN_PROBE_QUESTION_H
#define INSTGEN_PROBE_QUESTION_H

#include "toolchain/arch.h"

/* What a translation unit starts with, and how it is compiled. */
typedef struct {
    Strings headers;      /* as they follow #include */
    Strings flags;        /* from rules */
    Archs architectures;  /* none if nothing is known of them */
    bool is_cuda, is_hip; /* neither for plain C++ */
    bool on_host;         /* names are looked up on the host side, not the device's */
} Context;

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_ENUM,
    TYPE_FLOATING,
    TYPE_POINTER,       /* to an object that is not const, or to void */
    TYPE_CONST_POINTER, /* to a const object, or to const void */
    TYPE_REFERENCE,
    TYPE_OTHER /* classes, and pointers to functions and members */
} TypeClass;

/* A parameter, or a result. */
typedef struct {
    const char *name; /* may be empty */
    const char *type; /* canonical spelling */
    TypeClass type_class;
    int64_t size; /* in bytes; negative if unknown */
} Parameter;

/* Equal signatures from one probe_ask have one address. */
typedef struct {
    bool is_kernel;   /* __global__ */
    bool is_internal; /* static, or in an unnamed namespace */
    bool is_variadic; /* it ends in ... */
    Parameter result;
    LIST(Parameter) parameters;
} Signature;

typedef enum {
    ASK_INTEGER,  /* a constant expression's value, on every pass */
    ASK_DEFINED,  /* whether a macro is defined, on every pass */
    ASK_MACRO,    /* a macro's value, on every pass */
    ASK_IDENTITY, /* which type, constant or template a text names */
    ASK_FUNCTION  /* which function an address is, and its signature */
} QuestionKind;

/* Whether a question is worth a parse. Only probe_ask_ahead takes any but the first. */
typedef enum {
    NEED_CERTAIN,
    NEED_LIKELY,  /* worth the first parse of its context, which will be needed anyway */
    NEED_POSSIBLE /* answered only beside others */
} Need;

typedef struct {
    QuestionKind kind;
    Need need;
    const Context *context;
    const char *text;     /* C++ */
    const char *prologue; /* declarations that the text needs, or NULL */

    bool answered;        /* whether the fields below are set */
    const char *error;    /* why there is no answer, or NULL */
    bool headers_failed;  /* the error is in the context, not in the question */
    bool is_mistake;      /* the question's own text does not compile */
    int64_t value;        /* ASK_INTEGER, ASK_DEFINED, ASK_MACRO */
    bool device_only;     /* a macro that the host side lacks, in a context `on_host` */
    const char *identity; /* a mangled name, which is equal for equal entities */
    bool is_type;         /* ASK_IDENTITY */
    bool has_declarator;  /* ASK_IDENTITY: a pointer, reference, array or function type */
    bool names_variable;  /* ASK_IDENTITY: the text does, so a reference may bind to it */
    bool passes_alias;    /* an alias template is one of the text's template arguments */
    bool is_exported;     /* ASK_FUNCTION: a member, to which its header gives default visibility */
    bool is_own_member;   /* ASK_FUNCTION: an explicit instantiation can name it as the text does */
    const Signature *signature; /* ASK_FUNCTION */
    uint32_t header_mib;        /* ASK_FUNCTION: the size of all that its context includes */
} Question;

typedef LIST(Question) Questions;

#endif
