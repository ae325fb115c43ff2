/* The code that {{name}}_table.c runs. No other file should include it. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
{{#parts}}

{{text}}{{/parts}}