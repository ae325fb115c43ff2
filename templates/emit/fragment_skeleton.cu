{{#aliases}}
{{text}}
{{/aliases}}
{{text}}
typedef void (*instgen_function)(void);
extern "C" const instgen_function instgen_skeleton = reinterpret_cast<instgen_function>({{address}});
