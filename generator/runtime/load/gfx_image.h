/* Refuses a row that has no code object for the current AMD GPU, before anything is launched. The
 * HIP runtime's functions are declared under other names, so that a table needs no ROCm header. */
#ifndef INSTGEN_RUNTIME_LOAD_GFX_IMAGE_H
#define INSTGEN_RUNTIME_LOAD_GFX_IMAGE_H

#include "runtime/common.h"

#include <stdio.h>
#include <string.h>

INSTGEN_IMPORT(int, instgen_hip_device_count, (int *count), hipGetDeviceCount,
               visibility("default"));
INSTGEN_IMPORT(int, instgen_hip_device, (int *device), hipGetDevice, visibility("default"));
INSTGEN_IMPORT(int, instgen_hip_properties, (void *properties, int device), hipGetDeviceProperties,
               visibility("default"));

/* The code objects of a group of instances. */
typedef struct {
    const char *text; /* "gfx90a:xnack-, gfx1030" */
} instgen_images;

/* A GPU's architecture and features: "gfx90a:sramecc+:xnack-". Empty if they are not known. */
typedef struct {
    char text[64];
} instgen_gfx;

/* The size of hipDeviceProp_t and the place of gcnArchName in it change between releases. It is
 * the one text after the GPU's name. */
INSTGEN_LOCAL instgen_gfx instgen_ask_gfx(int device) {
    enum { NAME_BYTES = 256 };
    uint64_t properties[512] = {0};
    const char *bytes = (const char *)properties;
    instgen_gfx gfx = {""};
    if (instgen_hip_properties(properties, device) != 0)
        return gfx;
    for (size_t at = NAME_BYTES; at + sizeof gfx.text < sizeof properties && !*gfx.text; at++)
        if (strncmp(bytes + at, "gfx", 3) == 0)
            memcpy(gfx.text, bytes + at, sizeof gfx.text - 1);
    return gfx;
}

/* A code object runs on its own architecture alone, and only with the features that it names. */
INSTGEN_LOCAL bool instgen_gfx_runs(const char *image, const char *gpu) {
    size_t length = strcspn(image, ":,");
    if (length != strcspn(gpu, ":") || strncmp(image, gpu, length) != 0)
        return false;
    for (image += length; *image == ':'; image += length) {
        char feature[16];
        length = 1 + strcspn(image + 1, ":,");
        snprintf(feature, sizeof feature, "%.*s", (int)length, image);
        if (!strstr(gpu, feature))
            return false;
    }
    return true;
}

INSTGEN_LOCAL bool instgen_any_gfx_runs(const instgen_images *images, const char *gpu) {
    for (const char *image = images->text; image; image = strstr(image + 1, "gfx"))
        if (instgen_gfx_runs(image, gpu))
            return true;
    return !*gpu; /* of an unknown GPU, the launch will tell */
}

/* `*seen` keeps a bit for each GPU that cannot run the images, and one that says that all were
 * asked. With no GPU nothing is refused. */
INSTGEN_LOCAL instgen_status instgen_admit(const instgen_images *images, uint64_t *seen,
                                           instgen_code *code) {
    enum { KEPT_DEVICES = 63 };
    const uint64_t is_known = (uint64_t)1 << KEPT_DEVICES;
    INSTGEN_THREAD_LOCAL char error[256];
    uint64_t doubtful = INSTGEN_LOAD(uint64_t, seen, RELAXED);
    if (!doubtful) {
        int count = 0;
        doubtful = is_known;
        for (int device = instgen_hip_device_count(&count) == 0 ? count : 0; device-- > 0;) {
            instgen_gfx gpu = instgen_ask_gfx(device);
            if (!instgen_any_gfx_runs(images, gpu.text))
                doubtful |= (uint64_t)1 << (device % KEPT_DEVICES);
        }
        INSTGEN_STORE(seen, doubtful, RELAXED);
    }
    int current = 0;
    code->lasting = doubtful == is_known;
    if (code->lasting || instgen_hip_device(&current) != 0 ||
        !(doubtful >> (current % KEPT_DEVICES) & 1))
        return INSTGEN_OK;
    instgen_gfx gpu = instgen_ask_gfx(current);
    if (instgen_any_gfx_runs(images, gpu.text))
        return INSTGEN_OK;
    snprintf(error, sizeof error, "it has no image for this GPU (%s): it was compiled for %.120s",
             gpu.text, images->text);
    code->error = error;
    return INSTGEN_NO_IMAGE;
}

#endif
