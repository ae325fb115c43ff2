/* The table of flags. The expected results are those of `nvcc --dryrun` and `gcc -###`. */
#include "base/file.h"
#include "base/os.h"
#include "base/process.h"
#include "base/text.h"
#include "toolchain/flags.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GCC DRIVER_GCC
#define NVCC DRIVER_NVCC

/* Both texts have a bar between their items. */
typedef struct {
    Driver driver;
    const char *command, *expected;
} Case;

static Flags parse(Driver driver, const char *command) {
    return flags_parse(driver, text_split(command, "|"));
}

/* Each flag as NAME or NAME:VALUE; an unknown one as ?WORD. */
static const char *show(Flags flags) {
    Strings shown = {0};
    for (const Flag *flag = flags.items; flag && flag < flags.items + flags.count; flag++)
        *LIST_ADD(shown) = flag->kind->traits & FLAG_IS_UNKNOWN
                               ? arena_format("?%s", flag->words.items[0])
                           : flag->value ? arena_format("%s:%s", flag->kind->name, flag->value)
                                         : flag->kind->name;
    return text_join(shown, "|");
}

static void expect(Case test, const char *actual) {
    cr_expect_str_eq(actual, test.expected, "%s gave %s", test.command, actual);
}

static void expect_for(Reader reader, const Case *cases, size_t count) {
    for (const Case *test = cases; test < cases + count; test++)
        expect(*test, text_join(flags_for(reader, parse(test->driver, test->command)), "|"));
}

Test(flags, every_word_goes_to_one_flag_or_operand) {
    static const Case cases[] = {
        {NVCC, "-x|cu|-c|a.cu|-o|a.o|-MD|-MT|a.o|-MF|a.d",
         "-x:cu|-c|:a.cu|-o:a.o|-MD|-MT:a.o|-MF:a.d"},
        {NVCC, "--output-file=a.o|--compile|--std|c++17", "-o:a.o|-c|-std:c++17"},
        {NVCC, "-DA=1,B|-D|C|-D=E|--define-macro|F", "-D:A=1,B|-D:C|-D:E|-D:F"},
        {NVCC, "-O3|-O|2|-Ofc=max|-t4|-time|t.csv", "-O:3|-O:2|-Ofc:max|-t:4|-time:t.csv"},
        {NVCC, "-lm|-lineinfo|-lib|-ldir|d|-L.", "-l:m|-lineinfo|-lib|-ldir:d|-L:."},
        {NVCC, "-gencode|arch=compute_90,code=[sm_90,compute_90]|-g",
         "-gencode:arch=compute_90,code=[sm_90,compute_90]|-g"},
        {NVCC, "-Xcompiler|-o|-Xptxas=-v|-Xcudafe|--x", "-Xcompiler:-o|-Xptxas:-v|-Xcudafe:--x"},
        {NVCC, "-Werror|all-warnings|-Wall|-m64|-mavx2",
         "-Werror:all-warnings|-W:all|-m64|-mavx:2"},
        {NVCC, "-ofoo|-new|a.cu|--D=A|@f", "?-ofoo|?-new|:a.cu|?--D=A|:@f"},
        {NVCC, "-isystem=a|-isystem|b|-isystemc|-rdc", "-isystem:a|-isystem:b|-isystem:c|-rdc"},
        {GCC, "-Werror|a.cc|-O|b.cc|-I=x|-I|y|-", "-W:error|:a.cc|-O:|:b.cc|-I:=x|-I:y|:-"},
        {GCC, "--include=a.h|-includeb.h|-include-pch|p",
         "-include:a.h|-include:b.h|?-include-pch"},
        {GCC, "--sysroot|/r|-Xclang|-DA|-Xlinker|-Ifoo", "--sysroot:/r|?-Xclang|-Xlinker:-Ifoo"},
    };
    for (const Case *test = cases; test < cases + COUNT_OF(cases); test++) {
        Flags flags = parse(test->driver, test->command);
        expect(*test, show(flags));
        cr_expect_str_eq(text_join(flags_words(flags), "|"), test->command);
    }
}

Test(flags, a_command_can_be_rewritten_without_some) {
    Flags flags = parse(NVCC, "-arch|sm_80|-O2|--generate-code=arch=a,code=b|-c|a.cu|-code|x,y");
    flags = flags_without(flags, FLAG_SETS_ARCHITECTURE);
    cr_expect_str_eq(text_join(flags_words(flags), "|"), "-O2|-c|a.cu");
}

Test(flags, they_take_effect_in_the_preprocessors_order) {
    static const Case cases[] = {
        {GCC, "-UA|-DA|-UB", "-U:A|-D:A|-U:B"},
        {GCC, "-Wp,-DA,-I,x|-UA|-Xpreprocessor|-DB|-DC=1,2", "-U:A|-D:C=1,2|-D:A|-I:x|-D:B"},
        {NVCC, "-DA,B|-UA|-Xcompiler|-UB,-I|-Xcompiler=x", "-U:B|-I:x|-D:A|-D:B|-U:A"},
        {NVCC, "-Wp,-DA|-UA|-mavx2|-Xcompiler|-O1 -DB|-O2", "-O:1|-D:B|-mavx:2|-U:A|-O:2|-D:A"},
        {NVCC, "-Xcompiler=-std=gnu++17|-std=c++14|-std=c++17", "-std:c++17|-std:gnu++17"},
        {NVCC, "-DA=\"x,y\",B=f(1\\,2)|-I\"a,b\",c", "-D:A=\"x,y\"|-D:B=f(1,2)|-I:a,b|-I:c"},
        {NVCC, "-Xcompiler|-DA=\"x y\",-DB='1 2'", "-D:A=x y|-D:B=1 2"},
        {NVCC, "-ftz=true|-gencode=a|-ftz|false|-gencode=b", "-gencode:a|-ftz:false|-gencode:b"},
    };
    for (const Case *test = cases; test < cases + COUNT_OF(cases); test++)
        expect(*test, show(flags_resolve(parse(test->driver, test->command))));
}

Test(flags, a_spelt_value_comes_back_whole) {
    static const char value[] = "A=f(\"x\\n\", 2)";
    for (Driver driver = GCC; driver <= NVCC; driver++)
        cr_expect_str_eq(flags_value(parse(driver, flags_spell(driver, "-D", value)), "-D"), value);
}

Test(flags, only_a_flag_in_effect_is_found) {
    cr_expect(flags_find(parse(NVCC, "-rdc|true"), FLAG_NEEDS_DEVICE_LINK));
    cr_expect_not(flags_find(parse(NVCC, "-rdc=true|-rdc|false|-o|-dc"), FLAG_NEEDS_DEVICE_LINK));
    cr_expect(flags_find(parse(NVCC, "-Xcompiler=-Wall,-imacros,a.h"), FLAG_FORCES_INCLUDE));
    cr_expect_not(flags_find(parse(NVCC, "--include-path=a-include"), FLAG_FORCES_INCLUDE));
}

Test(flags, libclang_gets_those_that_change_a_header) {
    static const Case host[] = {
        {GCC, "-Wall|-g|-O2|-std=c++2a|-fno-rtti|-fnew|-isystem|s",
         "-O2|--std=c++2a|-fno-rtti|-isystems"},
        {GCC, "-mavx2|-mno-avx256-split-unaligned-load|-mno-aes|-mtune=z", "-mavx2|-mno-aes"},
        {GCC, "-fopenmp|--sysroot|/r|-target|t|-m32",
         "-D_OPENMP=201511|--sysroot=/r|--target=t|-m32"},
    };
    static const Case cuda[] = {
        {NVCC, "-Xcompiler=-march=haswell,-funsigned-char|-ftz=true", "-Xarch_host|-march=haswell"},
        {NVCC, "--extended-lambda|-G|-rdc=false",
         "-D__CUDACC_EXTENDED_LAMBDA__|-D__CUDACC_DEBUG__"},
        {NVCC, "--default-stream|per-thread|--pre-include=a,b",
         "-DCUDA_API_PER_THREAD_DEFAULT_STREAM|-includea|-includeb"},
        {NVCC, "--default-stream|per-thread|-default-stream=legacy", ""},
    };
    expect_for(READER_LIBCLANG, host, COUNT_OF(host));
    expect_for(READER_LIBCLANG_CUDA, cuda, COUNT_OF(cuda));
}

Test(flags, nvrtc_gets_macros_and_the_options_of_device_code) {
    static const Case cases[] = {
        {NVCC, "-DA|-Xcompiler=-UA,-fPIC,-new|-O3|-Ia|-std=c++17|-t|2", "-UA|-DA"},
        {NVCC, "--fmad|false|--use_fast_math|-minimal", "-fmad=false|-use_fast_math|-minimal"},
        {NVCC, "--ptxas-options=-O3,-v|-Xptxas|-O 1",
         "-Xptxas=-O3|-Xptxas=-v|-Xptxas=-O|-Xptxas=1"},
    };
    expect_for(READER_NVRTC, cases, COUNT_OF(cases));
}

Test(flags, nvjitlink_gets_the_options_of_the_back_end) {
#define USUAL "-ftz=0|-prec-div=1|-prec-sqrt=1|-fma=1"
    static const Case cases[] = {
        {NVCC, "-O3|-g|-DA|-arch=sm_90", USUAL},
        {NVCC, "--use_fast_math", "-ftz=1|-prec-div=0|-prec-sqrt=0|-fma=1"},
        {NVCC, "-ftz=false|-use_fast_math|--prec-div|true|-fmad=false",
         "-ftz=0|-prec-div=1|-prec-sqrt=0|-fma=0"},
        {NVCC, "-maxrregcount=32|-maxrregcount|40|-lineinfo", USUAL "|-lineinfo|-maxrregcount=40"},
        {NVCC, "-G|-Xptxas|-O1,-v", USUAL "|-g|-Xptxas=-O1|-Xptxas=-v"},
        {NVCC, "-G|-dopt|on|-jtd=50", USUAL "|-lineinfo|-jump-table-density=50"},
    };
    expect_for(READER_NVJITLINK, cases, COUNT_OF(cases));
}

static const char *write_flags(const char *path, const char *text) {
    File file = {.path = path};
    buffer_add(&file.content, text);
    file_write_all(&file, 1);
    return path;
}

static void read_files(void *command) {
    flags_read_files(parse(NVCC, command));
}

Test(flags, files_of_flags_are_read_in_place) {
    const char *folder = os_make_scratch();
    const char *inner = write_flags(file_join(folder, "inner"), "-UA\r\n-I\"a b\"");
    const char *outer =
        write_flags(file_join(folder, "outer"), arena_format("-DA -optf \"%s\"\n", inner));
    char *command = arena_format("-DZ|--options-file|%s|-optf=/no/file", outer);
    cr_expect_str_eq(text_join(flags_words(flags_read_files(parse(NVCC, command))), "|"),
                     "-DZ|-DA|-UA|-Ia b|-optf=/no/file");
    cr_expect_str_eq(flags_value(parse(NVCC, arena_format("-Xcompiler=@%s", inner)), "-I"), "a b");
    write_flags(inner, arena_format("-optf \"%s\"", outer));
    const char *error = diag_catch(read_files, command);
    cr_expect(error && strstr(error, "includes itself"));
    cr_expect(remove(inner) == 0 && remove(outer) == 0 && remove(folder) == 0);
}

Test(flags, the_environment_surrounds_nvccs_arguments) {
    setenv("NVCC_PREPEND_FLAGS", "-ccbin g++", 1);
    setenv("NVCC_APPEND_FLAGS", " -UA ", 1);
    cr_expect_str_eq(text_join(flags_add_environment(text_split("-DA", " ")), "|"),
                     "-ccbin|g++|-DA|-UA");
}

/* A line of the help is `--long [VALUE] (-short)`, though two leave their value out. */
Test(flags, the_table_has_all_that_nvcc_lists) {
    const char *help = process_ask("nvcc", text_split("--help", " "));
    if (!help)
        cr_skip_test("nvcc was not found");
    Strings lines = text_split(help, "\n");
    size_t count = 0;
    for (size_t i = 0; i < lines.count; i++) {
        Strings parts = text_split(lines.items[i], " ()");
        if (!text_starts_with(lines.items[i], "--") || parts.count < 2)
            continue;
        const char *name = parts.items[parts.count - 1];
        bool takes_value = parts.count > 2 || text_is_among(name, " -MF -qpp-config ");
        Flags flags = parse(NVCC, arena_format("%s|word", parts.items[0]));
        cr_expect_str_eq(show(flags), arena_format("%s%s:word", name, takes_value ? "" : "|"));
        count++;
    }
    cr_expect_gt(count, 100);
}
