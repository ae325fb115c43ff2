/* Steps through C++ text, so that what is inside a literal or a comment is not taken for code. */
#ifndef INSTGEN_BASE_TOKENS_H
#define INSTGEN_BASE_TOKENS_H

#include <stdbool.h>

/* Steps over `text` if `*at` begins with it, and says whether it did. */
bool tokens_take(const char **at, const char *text);
/* Steps over white space and comments, up to the end of the line. */
void tokens_skip_blanks(const char **at);
/* Steps over a word, a number, a literal or one other character. False if a literal has no end. */
bool tokens_skip(const char **at);

#endif
