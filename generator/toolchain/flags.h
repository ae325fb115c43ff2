/* Compiler command lines, read as the compiler reads them. One table, in flag_table.c, says how
 * each flag is written and what it does; every other module asks here. */
#ifndef INSTGEN_TOOLCHAIN_FLAGS_H
#define INSTGEN_TOOLCHAIN_FLAGS_H

#include "base/arena.h"

#include <stdbool.h>

/* The program whose grammar a command line follows. Clang follows GCC's. */
typedef enum { DRIVER_GCC, DRIVER_NVCC } Driver;

/* The traits of a kind of flag. */
enum {
    /* How it is written. */
    FLAG_OF_GCC = 1 << 0,
    FLAG_OF_NVCC = 1 << 1,
    FLAG_OF_NVRTC = 1 << 2, /* it leaves the source and its results alone, and NVRTC has it too */
    FLAG_TAKES_VALUE = 1 << 3, /* after `=`, or in the next word */
    FLAG_JOINS_VALUE = 1 << 4, /* directly after the name: -DX */
    FLAG_IS_LIST = 1 << 5,     /* nvcc splits the value at commas */
    FLAG_ACCUMULATES = 1 << 6, /* a later one does not replace it; true of lists too */
    FLAG_FORWARDS = 1 << 7,    /* the value is flags for the host compiler or its preprocessor */
    FLAG_READS_FILE = 1 << 8,  /* the value names a file of more flags */
    FLAG_IS_OPERAND = 1 << 9,  /* no flag, but an input file */
    FLAG_IS_UNKNOWN = 1 << 10, /* not in the table, so it may do anything */
    /* What it does. */
    FLAG_DEFINES = 1 << 11,             /* the value is a macro to define or undefine */
    FLAG_ADDS_FOLDER = 1 << 12,         /* to the include path */
    FLAG_FORCES_INCLUDE = 1 << 13,      /* of the header that the value names */
    FLAG_SETS_STANDARD = 1 << 14,       /* of the language */
    FLAG_SETS_MACROS = 1 << 15,         /* changes the predefined macros */
    FLAG_CHANGES_PROCESSOR = 1 << 16,   /* the host's instruction set, and its macros */
    FLAG_CHANGES_LANGUAGE = 1 << 17,    /* types or keywords; nvcc's own parser ignores these */
    FLAG_CHANGES_SYSTEM = 1 << 18,      /* the standard headers, or the size of a pointer */
    FLAG_CHANGES_DEVICE_CODE = 1 << 19, /* for the same preprocessed source */
    FLAG_NEEDS_DEVICE_LINK = 1 << 20,
    FLAG_SETS_ARCHITECTURE = 1 << 21, /* of the GPU */
    FLAG_SETS_PHASE = 1 << 22,        /* what the command makes: -c, -E, -ptx, -dlink */
    FLAG_FORBIDS_DEFERRING = 1 << 23, /* nvJitLink cannot repeat it, or it wants nvcc's own files */

    /* The flags that are known to change what a header means. */
    FLAG_CHANGES_HEADERS = FLAG_DEFINES | FLAG_ADDS_FOLDER | FLAG_FORCES_INCLUDE |
                           FLAG_SETS_STANDARD | FLAG_SETS_MACROS | FLAG_CHANGES_PROCESSOR |
                           FLAG_CHANGES_LANGUAGE | FLAG_CHANGES_SYSTEM
};

/* A row of the table. */
typedef struct {
    const char *name;      /* the canonical one, with its dash: "-D", "-rdc" */
    const char *long_name; /* or NULL */
    unsigned traits;
    const char *macro; /* a definition that libclang gets in place of the flag, or NULL */
} FlagKind;

/* One flag with its value, or one operand. */
typedef struct {
    const FlagKind *kind; /* never NULL; operands and unknown flags have kinds named "" */
    const char *value;    /* NULL if it has none. An operand is its own value */
    Strings words;        /* the one or two arguments that it came from */
    Driver driver;        /* who reads it: GCC for a flag that nvcc hands to the host compiler */
} Flag;

typedef LIST(Flag) Flags;

/* The table, which ends in a row with no name. */
extern const FlagKind flag_table[];

/* nvcc for CUDA, and otherwise GCC. */
Driver flags_driver(bool is_cuda);
/* Reads the arguments after the compiler's name. Every word goes to exactly one Flag, in order, and
 * lists stay whole. What nvcc does not know is read as -forward-unknown-to-host-compiler has it. */
Flags flags_parse(Driver driver, Strings words);
/* The arguments that the flags came from: the inverse of flags_parse. */
Strings flags_words(Flags flags);
/* The flags that have any of `traits`. */
Flags flags_with(Flags flags, unsigned traits);
/* The flags that have none of `traits`. */
Flags flags_without(Flags flags, unsigned traits);
/* The word that gives -D, -U or -I this value, whatever commas and quotes it holds. */
const char *flags_spell(Driver driver, const char *name, const char *value);
/* nvcc's arguments with those of NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS around them. */
Strings flags_add_environment(Strings words);
/* Replaces each --options-file and @file by the flags in it. One that cannot be read stays. */
Flags flags_read_files(Flags flags);

/* The functions below take flags as parsed, and look inside lists, forwarders and files. */

/* The flags as they take effect, one for each item of a list. Their order is the preprocessor's:
 * nvcc's -std, the host compiler's flags, nvcc's own, and those of -Wp. Of nvcc's flags that a
 * later one replaces, only the last is left. The result is for reading, not for parsing again. */
Flags flags_resolve(Flags flags);
/* The first flag in effect with any of `traits`, or NULL. -rdc=false is not in effect. */
const Flag *flags_find(Flags flags, unsigned traits);
/* The values of the flags with this canonical name, in order. */
Strings flags_values(Flags flags, const char *name);
/* The last of those, or NULL. */
const char *flags_value(Flags flags, const char *name);
/* The files of flags that exist, by their absolute paths. */
Strings flags_files(Flags flags);

/* Who else needs a compile's flags. */
typedef enum {
    READER_LIBCLANG,      /* those that change what a C++ header means */
    READER_LIBCLANG_CUDA, /* the same for CUDA */
    READER_LIBCLANG_HIP,  /* and for HIP */
    READER_NVRTC,    /* macros, and nvcc's options that it has or must judge; no paths or -std */
    READER_NVJITLINK /* those that LTO-IR does not carry; not the architecture */
} Reader;

/* The flags that concern a reader, as it spells them. */
Strings flags_for(Reader reader, Flags flags);

#endif
