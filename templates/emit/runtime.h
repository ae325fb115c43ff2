/* The code that {{name}}_table.c runs. No other file should include it. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#if defined(_MSC_VER) && !defined(_CRT_SECURE_NO_WARNINGS)
#define _CRT_SECURE_NO_WARNINGS
#endif
{{#parts}}

{{text}}{{/parts}}