/* Loads the libraries that it is given, two at a time and three times over, and prints what each
 * makes of 10. A library that comes later often gets the addresses of one that has left. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static void *call(const char *path) {
    void *library = dlopen(path, RTLD_NOW),
         *symbol = library ? dlsym(library, "plugin_scale") : NULL;
    int (*scale)(int);
    memcpy((void *)&scale, (const void *)&symbol, sizeof scale);
    if (symbol)
        printf("%d ", scale(10));
    else
        printf("%s ", dlerror());
    return library;
}

int main(int argc, char **argv) {
    void *earlier = NULL;
    for (int turn = 0; turn < 3 * (argc - 1); turn++) {
        void *library = call(argv[1 + (turn % (argc - 1))]);
        if (earlier)
            dlclose(earlier);
        earlier = library;
    }
    return 0;
}
