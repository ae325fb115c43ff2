#ifdef INSTGEN_{{name}}_OWN_HEADERS /* the spec includes a header that has this file's name */
#pragma GCC system_header
#include_next <{{file}}>
#else
{{content}}#endif
