#ifndef INSTGEN_RUNTIME_FRAGMENTS_MARK_H
#define INSTGEN_RUNTIME_FRAGMENTS_MARK_H

/* Stands for the name of a user's value, in the text of a fragment. */
#define INSTGEN_USER_MARK "\001"

#endif
