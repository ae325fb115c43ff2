{{#first}}
#define INSTGEN_TARGET{{#on_both_sides}} __host__ __device__{{/on_both_sides}}
#define INSTGEN_HIDDEN
#define INSTGEN_INSTANCE
{{/first}}
{{text}}
{{#declarator}}
template {{declarator}};
{{/declarator}}
{{#address}}
static const auto instgen_trial_{{number}} = {{address}};
{{/address}}
