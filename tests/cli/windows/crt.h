/* Stands in for each header of MSVC's C library, with the declarations that the output uses. */
#ifndef INSTGEN_TESTS_CRT_H
#define INSTGEN_TESTS_CRT_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { EACCES = 13, ENOSPC = 28, SEEK_SET = 0, SEEK_END = 2 };

typedef struct _iobuf FILE;
FILE *__acrt_iob_func(unsigned index);
#define stderr __acrt_iob_func(2)
int *_errno(void);
#define errno (*_errno())

int printf(const char *, ...), fprintf(FILE *, const char *, ...);
int snprintf(char *, size_t, const char *, ...), vsnprintf(char *, size_t, const char *, va_list);
void perror(const char *), free(void *);
void *malloc(size_t), *calloc(size_t, size_t);
void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);
int atexit(void (*)(void));
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
char *getenv(const char *), *strerror(int), *strchr(const char *, int);
size_t strlen(const char *), strspn(const char *, const char *),
    strcspn(const char *, const char *);
long long strtoll(const char *, char **, int);
char *_fullpath(char *, const char *, size_t);
FILE *fopen(const char *, const char *);
int fclose(FILE *), _fileno(FILE *), _locking(int, int, long);
int _read(int, void *, unsigned), _write(int, const void *, unsigned);
long _lseek(int, long, int);
char _InterlockedCompareExchange8(char volatile *, char, char);
long _InterlockedCompareExchange(long volatile *, long, long);
__int64 _InterlockedCompareExchange64(__int64 volatile *, __int64, __int64);
void _ReadWriteBarrier(void);

#ifdef __cplusplus
}
#endif

#endif
