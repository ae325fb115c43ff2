/* The weights of a sample's rows. */
#include "cost/ptx.h"

#include <criterion/criterion.h>

#define CARRIER(shift, row, kernel)                                                                \
    "\n.const .align 1 .u8 _ZZ12instgen_nameI" shift "Ev19instgen_sample_" row "_ofIXadL_Z" kernel \
    "EEEE9instgen_x;"

Test(ptx, each_row_gets_the_length_of_its_own_kernel) {
    // clang-format off
    const char *ptx =
        CARRIER("i", "0", "1kILi7EEvPfS2_") CARRIER("13instgen_shift", "0", "1kILi7EEvPfS3_")
        CARRIER("i", "1", "1kILi3EEvPfS2_") CARRIER("13instgen_shift", "1", "1kILi3EEvPfS3_")
        "\n.entry _Z1kILi3EEvPfS0_()\n{\nret;\n}"
        "\n.entry _Z1kILi7EEvPfS0_()\n{\nmov;\nadd;\nret;\n}\n";
    // clang-format on
    const double *weights = ptx_weights(ptx, 2);
    cr_assert(weights);
    cr_expect_eq(weights[0] - weights[1], 2);
    cr_expect_null(ptx_weights(ptx, 3));
}
