"""A program that asks a table named `demo` about every built row, on mock GPUs."""

from collections import namedtuple

from support import ROOT, run, write

OK, NO_IMAGE, LOAD_FAILED = 0, 4, 5

# Commands: a digit sets the device; `r` resolves, `e` explains and `f` finds each row; `t` lets
# threads on all devices find each row at once. Each prints a line for each row.
DRIVER = r"""
#include "demo.h"
#include "mock_cudart.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8, MOST_ROWS = 32 };
static pthread_barrier_t start;
static instgen_entry found[THREADS][MOST_ROWS];

static void *race(void *thread) {
    size_t number = (size_t)thread;
    demo_key key;
    cudaSetDevice(number % 2);
    pthread_barrier_wait(&start);
    for (size_t row = 0; demo_list(row, &key); row++)
        demo_find(&key, &found[number][row]);
    return NULL;
}

static void run_threads(void) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, race, (void *)i);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void report(char command, size_t row, const demo_key *key) {
    demo_key actual;
    instgen_entry entry = {0};
    char why[1024];
    int status = command == 'f' ? demo_find(key, &entry)
               : command == 'r' ? demo_resolve(key, &actual) : 0;
    for (size_t i = 0; command == 't' && i < THREADS; i++) { /* counts the threads that got it */
        entry = entry.kernel ? entry : found[i][row];
        status += entry.kernel && entry.kernel == found[i][row].kernel;
    }
    demo_explain(key, why, sizeof why);
    printf("%d\t%s\t%d\t%d\t%s\n", status, entry.kernel ? (const char *)entry.kernel : "",
           mock_loads(), cudaGetLastError(), why);
}

int main(int argc, char **argv) {
    demo_key key;
    for (const char *command = argv[argc - 1]; *command; command++) {
        if (*command == 't')
            run_threads();
        if (*command <= '9')
            cudaSetDevice(*command - '0');
        for (size_t row = 0; *command > '9' && demo_list(row, &key); row++)
            report(*command, row, &key);
        if (*command > '9')
            puts("");
    }
    return 0;
}
"""

Answer = namedtuple("Answer", "status kernel loads last_error why")


def link(folder, *inputs):
    """Links the driver with `inputs` and the table in `folder`. Returns a function that runs it:
    ask(commands, gpus) gives, for each command, a list with an Answer for each row."""
    mock = ROOT / "tests/cuda"
    program = folder / "driver"
    # The linker drops the launcher, whose CUDA functions the mock does not have.
    run("cc", "-D_GNU_SOURCE=", "-pthread", "-ffunction-sections", "-Wl,--gc-sections",
        "-Wl,--fatal-warnings", "-I", mock, "-I", folder, write(folder / "driver.c", DRIVER),
        folder / "demo_table.c", mock / "mock_cudart.c", *inputs, "-o", program)

    def ask(commands, gpus, **environment):
        output = run(program, commands,
                     env={"MOCK_GPUS": ",".join(map(str, gpus)), **environment}).stdout
        return [[Answer(*(int(field) if field.isdigit() else field for field in line.split("\t")))
                 for line in block.splitlines()] for block in output.split("\n\n")[:-1]]

    return ask


def stub_slots(folder):
    """Defines the slots of a table of --mode objects, so that no unit has to be compiled."""
    table = (folder / "demo_table.c").read_text().splitlines()
    slots = [line[5:-2] for line in table if line.startswith("SLOT(")]
    return write(folder / "slots.c", "".join(f'const char *{slot} = "stub";\n' for slot in slots))
