/* Refuses a row that has no code for the current GPU, before anything is launched. */
#ifndef INSTGEN_RUNTIME_LOAD_IMAGE_H
#define INSTGEN_RUNTIME_LOAD_IMAGE_H

#include "runtime/load/device.h"
#include "runtime/load/image_runs.h"

#include <stdio.h>

/* The images of a group of instances. */
typedef struct {
    const instgen_image *list; /* NULL for instances that are compiled at run time */
    const int *barred; /* the first and last of each range of GPUs that a rule excludes, then 0 */
    const char *text;  /* for messages */
} instgen_images;

INSTGEN_LOCAL bool instgen_is_barred(const instgen_images *images, int capability) {
    for (const int *range = images->barred; range && *range; range += 2)
        if (capability >= range[0] && capability <= range[1])
            return true;
    return false;
}

INSTGEN_LOCAL bool instgen_any_image_runs(const instgen_images *images, int capability) {
    if (!images->list || instgen_is_barred(images, capability))
        return !instgen_is_barred(images, capability);
    for (const instgen_image *image = images->list; image->number; image++)
        if (instgen_image_runs(image, capability))
            return true;
    return !capability; /* of an unknown GPU, the launch will tell */
}

/* `*everywhere` remembers that every GPU can run these images. With no GPU nothing is refused. */
INSTGEN_LOCAL instgen_status instgen_admit(const instgen_images *images, bool *everywhere,
                                           instgen_code *code) {
    INSTGEN_THREAD_LOCAL char error[256];
    code->lasting = true;
    if ((!images->list && !images->barred) || INSTGEN_LOAD(bool, everywhere, RELAXED))
        return INSTGEN_OK;
    for (int device = instgen_device_count(); code->lasting && device-- > 0;)
        code->lasting = instgen_any_image_runs(images, instgen_capability(device));
    if (code->lasting) {
        INSTGEN_STORE(everywhere, true, RELAXED);
        return INSTGEN_OK;
    }
    int capability = instgen_current_capability();
    if (instgen_any_image_runs(images, capability))
        return INSTGEN_OK;
    if (instgen_is_barred(images, capability))
        snprintf(error, sizeof error, "an architectures rule keeps it off this GPU (sm_%d)",
                 capability);
    else
        snprintf(error, sizeof error,
                 "it has no image for this GPU (sm_%d): it was compiled for %.160s", capability,
                 images->text);
    code->error = error;
    return INSTGEN_NO_IMAGE;
}

#endif
