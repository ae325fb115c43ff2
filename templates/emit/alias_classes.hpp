{{#alias_classes}}
{{#first}}

/* To GCC and nvcc an alias template can be its target, so each of these classes is instantiated only
 * if it is new. Otherwise an empty namesake takes its place. */
template <class> struct instgen_class;
template <int, class instgen_new, class> struct instgen_once : instgen_new {};
template <class instgen_old, class instgen_empty> struct instgen_once<1, instgen_old, instgen_empty> : instgen_empty {};
long instgen_seen(...);
{{#plain_classes}}
char instgen_seen(instgen_class< {{template_id}}> *);
{{/plain_classes}}
{{/first}}
#if defined(__clang__) && !defined(__NVCC__)
template {{declarator}};
#else
template <int> struct instgen_empty_{{number}} { struct {{own_name}} {}; };
template struct instgen_once<sizeof(instgen_seen(static_cast<instgen_class< {{template_id}}> *>(nullptr))),
                             {{template_id}}, instgen_empty_{{number}}<0>>::{{own_name}};
char instgen_seen(instgen_class< {{template_id}}> *);
#endif
{{/alias_classes}}
