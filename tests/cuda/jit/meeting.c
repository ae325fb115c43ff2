/* Wraps NVRTC, which it is linked with, and so is also another version of it. With MOCK_MEET set, a
 * compile starts only when a second one has begun, and fails if none does. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INTERNAL_ERROR = 11, PATIENCE_MS = 60000 };

int nvrtcCompileProgram(void *program, int count, const char *const *options) {
    static int begun;
    __atomic_fetch_add(&begun, 1, __ATOMIC_RELAXED);
    for (int waited = 0; getenv("MOCK_MEET") && __atomic_load_n(&begun, __ATOMIC_RELAXED) < 2;) {
        if (waited++ == PATIENCE_MS)
            return INTERNAL_ERROR;
        usleep(1000);
    }
    int (*real)(void *, int, const char *const *);
    void *symbol = dlsym(RTLD_NEXT, "nvrtcCompileProgram");
    memcpy((void *)&real, (const void *)&symbol, sizeof real);
    return real(program, count, options);
}
