/* What rules' flags can do to headers and macros. */
#include "base/text.h"
#include "toolchain/flag_effects.h"

#include <criterion/criterion.h>

/* `flags` has a bar between arguments. */
static bool reach(const char *flags, const char *macro) {
    return flag_effects_reach_macro(text_split(flags, "|"), macro);
}

Test(flag_effects, a_macro_is_found_in_every_spelling) {
    Strings forms = text_split(
        "-DWIDE;-DWIDE=2;-D|WIDE;-UWIDE;-DA=1,WIDE;--define-macro=WIDE=1;--define-macro|A,WIDE;"
        "--undefine-macro=WIDE;-Xcompiler=-DWIDE;-Xcompiler|-Wall,-DWIDE;-Wp,-DWIDE;"
        "--compiler-options=\"-O2 -D WIDE\";-include|a.h;--pre-include=a.h;-Xcompiler=-imacros,a.h;"
        "--options-file=more;@more",
        ";");
    for (size_t i = 0; i < forms.count; i++)
        cr_expect(reach(forms.items[i], "WIDE"), "%s", forms.items[i]);
}

Test(flag_effects, other_flags_leave_it_alone) {
    cr_expect_not(
        reach("-O2|-DWIDER|-DA=WIDE|--include-path=a|-march=native|-Xcompiler=-g", "WIDE"));
}

Test(flag_effects, only_some_flags_predefine_macros) {
    cr_expect(reach("-mavx2", "__AVX2__"));
    cr_expect(reach("-Xcompiler=-fopenmp", "_OPENMP"));
    cr_expect(reach("-O2", "__OPTIMIZE__"));
    cr_expect(reach("--default-stream|per-thread", "CUDA_API_PER_THREAD_DEFAULT_STREAM"));
    cr_expect_not(reach("-O2|-Wall|-DA|-Ia|-Xptxas=-v|--maxrregcount|64", "__AVX2__"));
}

Test(flag_effects, a_forwarded_flag_stays_with_its_forwarder) {
    Strings flags = text_split("-O2 -Xcompiler -Wall -DA -Xptxas=-v -g -Wp,-DB", " ");
    cr_expect_str_eq(text_join(flag_effects_on_headers(flags), " "),
                     "-Xcompiler -Wall -DA -Wp,-DB");
}
