/* instgen embed */
#include "binary/embed.h"
#include "base/file.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/command.h"

static const Option options[] = {
    {"-o", "FILE", "the object to write; without it, the operands are a compile command"},
    {"--machine", "x86_64|aarch64", "the processor that the program is for (default: this one)"},
    {"--private-variables", NULL, "no warning of __device__ variables: the host needs none"},
    {"--export-slots", NULL, "for a unit that was generated with that option"},
    {0}};

/* The command to run. Of -fatbin and -c, newer releases of sccache keep only the later one, and
 * CMake puts -c after all flags. So the two change places. */
static Strings command_words(Strings command) {
    Strings words = {0};
    text_append(&words, command);
    size_t fatbin = text_index(command, "-fatbin");
    for (size_t i = command.count; i-- > 0 && i > fatbin;) {
        if (text_equal(words.items[i], "-c")) {
            words.items[fatbin] = "-c";
            words.items[i] = "-fatbin";
            break;
        }
    }
    return words;
}

static void write_object(const Arguments *arguments, const ElfMachine *machine, Region fatbin,
                         const char *path) {
    Slots slots = slots_read(fatbin);
    if (slots.variables.keys.count && !option_flag(arguments, "--private-variables"))
        diag_warn(NOWHERE,
                  "%s has its own copy of these __device__, __constant__ or __managed__ "
                  "variables: %s. In device mode the host can neither set nor read them. Pass the "
                  "data as a kernel argument; or, if they are const or only kernels use them, say "
                  "PRIVATE_VARIABLES "
                  "(--private-variables)",
                  fatbin.name, text_list(slots.variables.keys));
    File object = {path,
                   embed_object(machine, fatbin, &slots, option_flag(arguments, "--export-slots"))};
    /* Make goes by the time, so even an unchanged object must be newer than its fatbin. */
    if (!file_write_all(&object, 1))
        os_touch(path);
}

static int run(const Arguments *arguments) {
    const ElfMachine *machine = embed_machine(option_text(arguments, "--machine"));
    const char *path = option_text(arguments, "-o");
    if (path) {
        if (arguments->operands.count > 1)
            diag_fatal(NOWHERE, "embed -o takes one fatbin; put -- before a compile command");
        write_object(arguments, machine, region_map(arguments->operands.items[0]), path);
        return EXIT_DONE;
    }
    path = command_output_of(arguments->operands);
    if (!path)
        diag_fatal(NOWHERE, "embed needs -o FILE, as its own option or in the command after --");
    int status = command_run_compiler(command_words(arguments->operands));
    if (status)
        return status;
    Region fatbin = region_map(path);
    os_remove(path); /* after a failure, no build may take the fatbin for a finished object */
    write_object(arguments, machine, fatbin, path);
    return EXIT_DONE;
}

const Command command_embed = {
    .name = "embed",
    .usage = "(FATBIN -o FILE | -- COMMAND...)",
    .summary = "Turn a compiled unit of --mode device into an object to link",
    .examples = "instgen embed unit.fatbin -o unit.o\n"
                "instgen embed -- ccache nvcc -arch=sm_90 -fatbin -c unit.cu -o unit.o\n",
    .least = 1,
    .most = SIZE_MAX,
    .options = {options},
    .run = run};
