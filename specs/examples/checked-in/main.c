// Calls an instance through a table that was generated earlier and checked in.
#include <stdio.h>
#include <stdlib.h>

#include "../../../templates/kernels/kernel_args.h"
#include "matvec_host.h"

int main(void) {
    const float a[] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, x[] = {1, 2, 3};
    float y[3];
    const ann_matvec_args args = {.a = a, .x = x, .y = y, .points = 1, .size = 3};
    const matvec_host_key key = {.T = matvec_host_T_f32, .Size = args.size};
    instgen_entry entry;
    if (matvec_host_find(&key, &entry) != INSTGEN_OK)
        return EXIT_FAILURE;
    ((void (*)(const ann_matvec_args *))entry.function)(&args);
    printf("%s = %g %g %g\n", entry.name, y[0], y[1], y[2]);
    return EXIT_SUCCESS;
}
