/* The compiler launcher behind `instgen defer`. */
#ifndef INSTGEN_LINK_DEFER_H
#define INSTGEN_LINK_DEFER_H

#include "formats/profile.h"

/* Set while ccache runs this program in place of the compiler, with no other word before that. */
#define DEFER_UNDER_CCACHE "INSTGEN_DEFER_UNDER_CCACHE"

typedef struct {
    Strings command;  /* any launchers, a compiler, and its arguments */
    Strings profiles; /* paths; their kernels are linked now */
    double share;     /* of their calls: above 0, and at most 1 */
    bool strip;       /* keep only those kernels */
    bool marked;      /* defer only a command with -DINSTGEN_DEFER=1 */
} DeferOptions;

/* The sum of the profiles. It is fatal if stripping to them would leave no kernel. */
Profile defer_read_profile(const DeferOptions *options);
/* Runs the command, so that it leaves a deferred object where that is safe, and says why where it
 * is not. Any other object only has its calls redirected. Returns the exit status. */
int defer_run(const DeferOptions *options);

#endif
