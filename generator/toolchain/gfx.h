/* The names of AMD's GPU architectures. Their digits are read as one hexadecimal number, which
 * orders them: gfx908, gfx90a, gfx942, gfx1030. */
#ifndef INSTGEN_TOOLCHAIN_GFX_H
#define INSTGEN_TOOLCHAIN_GFX_H

#include <stdbool.h>

/* The numbers from `low` to `high`. */
typedef struct {
    int low, high;
} GfxRange;

/* The number of gfx90a or gfx90a:xnack-; 0 if the text is no such name. */
int gfx_number(const char *target);
/* "gfx90a" for 0x90a. */
const char *gfx_name(int number);
/* Reads gfx90a, gfx90a+, gfx908-gfx942, gfx94x or gfx11xx. False if the text is none of these. */
bool gfx_read_range(const char *text, GfxRange *range);

#endif
