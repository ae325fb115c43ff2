{{prologue}}
{{#integer}}
constexpr long long {{name}} = {{text}};
static_assert({{name}} == ({{text}}) && ({{name}} > 0) == (({{text}}) > 0), "it does not fit int64_t");
{{/integer}}
{{#defined}}
#ifdef {{text}}
constexpr long long {{name}} = 1;
#else
constexpr long long {{name}} = 0;
#endif
{{/defined}}
{{#macro}}
#ifdef {{text}}
static_assert(__is_integral(decltype(+({{text}}))), "the macro is not an integer");
constexpr long long {{name}} = ({{text}});
static_assert({{name}} == ({{text}}) && ({{name}} > 0) == (({{text}}) > 0), "the macro does not fit int64_t");
#else
#error the macro {{text}} is not defined; test it with defined({{text}}) first
#endif
{{/macro}}
{{#identity}}
static const auto {{name}} = &instgen_identity<{{text}}>;
{{/identity}}
{{#function}}
static const auto {{name}} = {{text}};
typedef decltype(instgen_complete_all({{name}}, nullptr)) {{name}}_complete;
{{/function}}
