/* The host compiler's omp.h. GCC gives the attribute arguments, which older clangs refuse. */
#define __malloc__(...) __malloc__
#include "{{path}}"
#undef __malloc__
