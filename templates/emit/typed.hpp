/* Typed calls: types are template arguments, and values are run-time arguments. A file that
 * includes this header compiles no instance. */
#ifndef INSTGEN_{{name}}_HPP
#define INSTGEN_{{name}}_HPP
{{#obstacle}}

#error {{"obstacle}}
{{/obstacle}}
{{^obstacle}}

{{>includes.hpp}}
{{#needs_extern}}
#include "{{name}}_extern.hpp"
{{/needs_extern}}

{{>hide_macros.h}}

#include "{{name}}.h"

#include <type_traits>

{{>typed_support.hpp}}
{{#needs_signature}}

{{>signature.hpp}}
{{/needs_signature}}

{{#names_of_spec}}
INSTGEN_POP({{text}}) INSTGEN_PUSH({{text}}) /* the spec's text may need it */
{{/names_of_spec}}
{{#aliases}}
{{text}}
{{/aliases}}
{{#enums}}
typedef {{enum_type}} {{field_type}};
{{#enumerators}}
static_assert({{text}} == {{value}},
              "instgen: an enumerator has changed since {{name}} was generated. Run instgen generate with the flags of this compile.");
{{/enumerators}}

{{/enums}}
/* The values that are chosen at run time, as in {{name}}_key. */
struct {{name}}_values {
{{#values}}
    {{field_type}} {{field}};
{{/values}}
};

/* What the spec has. Callers use only {{name}}_has, {{name}}_for and {{name}}_row, at the end of this file. */

template <int Refusal, class Who> struct {{name}}_hpp_refusal {};
{{#refusals}}
template <class Who> struct {{name}}_hpp_refusal<{{number}}, Who> {
    static_assert(instgen_v1::never<Who>::value, {{"text}});
};
{{/refusals}}

template <class Parameter, class Argument> struct {{name}}_hpp_wrong_argument {
    static_assert(instgen_v1::never<Parameter>::value,
                  "instgen: an argument has the wrong type for the spec {{name}}; compare Parameter and Argument in {{name}}_hpp_wrong_argument.");
};
template <class Parameters> struct {{name}}_hpp_wrong_argument<void, Parameters> {
    static constexpr bool unusable = std::is_same<Parameters, instgen_v1::unusable>::value;
    static_assert(unusable, "instgen: the number of arguments is wrong for the spec {{name}}.{{#calls}} A function that returns a value takes a pointer for it first.{{/calls}}");
    static_assert(!unusable, "instgen: the spec {{name}} has no typed call for this row: its entry is variadic or no function, or the flags of a rule give it another signature than this file sees.");
};

{{#types}}
typedef instgen_v1::list<{{spellings}}> {{name}}_hpp_types_of_{{variable}};
{{/types}}
typedef instgen_v1::list<{{#combinations}}
    instgen_v1::list<{{arguments}}>{{^last}},{{/last}}{{/combinations}}
> {{name}}_hpp_combinations;

template <int Place> struct {{name}}_hpp_combination {
    typedef instgen_v1::combination<0, {{unknown_combination}}> instgen_result;
};
{{#combinations}}
template <> struct {{name}}_hpp_combination<{{place}}> {
    typedef decltype(instgen_v1::combine<{{row}}, {{refusal}}>({{#forms}}
        {{#fact}}instgen_v1::form_if<{{fact}}>({{/fact}}instgen_v1::form({{address}}){{#fact}}){{/fact}}{{^last}},{{/last}}{{/forms}})) instgen_result;
};
{{/combinations}}
{{#row_codes}}

/* Per row: the place of its form in its combination, or minus the number of its refusal. */
static constexpr int {{name}}_hpp_rows[] = {{{row_codes}}
};
{{/row_codes}}
{{#asked_rows}}

/* Per row: the row that its keys ask for, and the one that this build takes for them. */
static constexpr int {{name}}_hpp_asked[] = {{{asked_rows}}
};
static constexpr int {{name}}_hpp_taken[] = {{{taken_rows}}
};
{{/asked_rows}}
{{#ignored_axes}}

/* Per row: a bit for each axis that does not apply. */
static constexpr uint32_t {{name}}_hpp_ignored[] = {{{ignored_axes}}
};
{{/ignored_axes}}
{{#is_class}}

template <int Row> struct {{name}}_hpp_class : instgen_v1::holder<{{name}}_hpp_refusal<{{omitted}}, {{name}}_hpp_class<Row>>> {};
{{#classes}}
template <> struct {{name}}_hpp_class<{{row}}> : instgen_v1::holder< {{text}}> {};
{{/classes}}
{{/is_class}}

/* Hidden, so that each of two libraries from one spec calls its own table. */
#ifndef _WIN32
#pragma GCC visibility push(hidden)
#endif

struct {{name}}_hpp_table {
    {{name}}_key key;
    const instgen_config *config;

    instgen_status refuse(size_t argument) const { return {{name}}_hpp_fail(&key, INSTGEN_OK, argument); }
    instgen_status find(instgen_entry *entry) const {
        instgen_status status = {{name}}_find(&key, entry);
        return status == INSTGEN_OK ? status : {{name}}_hpp_fail(&key, status, 0);
    }
{{#launches}}
    instgen_status launch(void **arguments) const { return {{name}}_launch_unchecked(&key, *config, arguments); }
{{/launches}}
    size_t form() const {
{{#row_codes}}
        int64_t row = {{name}}_hpp_locate(&key);
        return static_cast<size_t>(row < 0 ? -1 : {{name}}_hpp_rows[row]);
{{/row_codes}}
{{^row_codes}}
        return 0;
{{/row_codes}}
    }
};

/* Whether the spec has a valid row with these types, and whether this build can run one. Any types
 * compile. */
template <{{#types}}class {{variable}}_{{^last}}, {{/last}}{{/types}}{{^types}}class Nothing = void{{/types}}> struct {{name}}_has {
{{#has_types}}
    typedef instgen_v1::list<{{#types}}{{variable}}_{{^last}}, {{/last}}{{/types}}> chosen;
{{/has_types}}
{{^types}}
    /* Unless this depends on a parameter, nvcc warns that the file does not define the kernel. */
    typedef typename std::conditional<true, instgen_v1::list<>, Nothing>::type chosen;
{{/types}}
    static constexpr int place = instgen_v1::find_type<chosen, {{name}}_hpp_combinations>::value;
    typedef typename {{name}}_hpp_combination<place>::instgen_result combination;
    static constexpr bool valid = combination::refusal == 0;
    static constexpr bool built = valid && place < {{built_combinations}};
};

/* The rows with these types. Types that the spec does not have, or rules out, fail to compile. */
template <{{#types}}class {{variable}}_{{^last}}, {{/last}}{{/types}}{{^types}}class Nothing = void{{/types}}> struct {{name}}_for {
    typedef typename {{name}}_has<{{#types}}{{variable}}_{{^last}}, {{/last}}{{/types}}{{^types}}Nothing{{/types}}>::combination combination;
    static constexpr int refusal =
{{#types}}
        instgen_v1::find_type<{{variable}}_, {{name}}_hpp_types_of_{{variable}}>::value < 0 ? {{unknown}} :
{{/types}}
        combination::refusal;
    static_assert(sizeof({{name}}_hpp_refusal<refusal, {{name}}_for>) != 0, "");

    /* The request, for the functions of {{name}}.h. */
    static {{name}}_key key(const {{name}}_values &values) {
        {{name}}_key request = {{name}}_key();
{{#fixed}}
        request.{{axis}} = {{lowest}} + combination::row / {{stride}} % {{count}};
{{/fixed}}
{{#values}}
        request.{{field}} = {{#is_enum}}static_cast<int64_t>({{/is_enum}}values.{{field}}{{#is_enum}}){{/is_enum}};
{{/values}}
{{^values}}
        (void)values;
{{/values}}
        return request;
    }
{{#launches}}

    /* Launches the kernel. After a failure, {{name}}_last_error says why. */
    template <class... Arguments>
    static instgen_status launch(const {{name}}_values &values, const instgen_config &config, Arguments &&...arguments) {
        (void)sizeof(instgen_v1::check<{{name}}_hpp_wrong_argument, typename combination::forms, Arguments...>);
        return instgen_v1::run<instgen_v1::launcher>(typename combination::forms(), {{name}}_hpp_table{key(values), &config},
                                                     static_cast<Arguments &&>(arguments)...);
    }
{{/launches}}
{{#calls}}

    /* Calls the function. If it returns a value, the first argument is a pointer for it, or nullptr.
     * After a failure, {{name}}_last_error says why. */
    template <class... Arguments> static instgen_status call(const {{name}}_values &values, Arguments &&...arguments) {
        (void)sizeof(instgen_v1::check<{{name}}_hpp_wrong_argument, typename combination::forms, Arguments...>);
        return instgen_v1::run<instgen_v1::caller>(typename combination::forms(), {{name}}_hpp_table{key(values), nullptr},
                                                   static_cast<Arguments &&>(arguments)...);
    }
{{/calls}}
{{#undeclared}}

    /* There is no typed call, since the spec has no "declare" that would give its entry's type. */
{{/undeclared}}
};

{{^row_codes}}
/* There is no {{name}}_row, since the spec has too many rows to list here. */
{{/row_codes}}
{{#row_codes}}
/* One row, named by its types and then its values. A row outside the spec fails to compile. */
template <{{row_parameters}}> struct {{name}}_row {
    typedef {{name}}_for<{{#types}}{{variable}}_{{^last}}, {{/last}}{{/types}}> typed;
{{#free}}
    static constexpr int place_{{number}} = instgen_v1::{{place}}::value;
{{/free}}
    static constexpr int {{#asked_rows}}named{{/asked_rows}}{{^asked_rows}}row{{/asked_rows}} = typed::combination::row{{#free}} + (place_{{number}} < 0 ? 0 : place_{{number}}) * {{stride}}{{/free}};
{{#asked_rows}}
    static constexpr int row = {{name}}_hpp_asked[named];
    /* A row to which an unset axis applies cannot stand in. */
    static constexpr int taken ={{#free}}{{#is_optional}} place_{{number}} < 0 && !({{name}}_hpp_ignored[{{name}}_hpp_taken[named]] >> {{number}} & 1) ? row :{{/is_optional}}{{/free}} {{name}}_hpp_taken[named];
{{/asked_rows}}
    static constexpr int refusal = typed::refusal ? 0 :
{{#free}}
        place_{{number}} < 0 {{#is_optional}}&& !({{name}}_hpp_ignored[row] >> {{number}} & 1) {{/is_optional}}? {{unknown}} :
{{/free}}
        {{name}}_hpp_rows[row] < 0 ? -{{name}}_hpp_rows[row] : 0;
    static_assert(sizeof({{name}}_hpp_refusal<refusal, {{name}}_row>) != 0, "");
{{#is_class}}

    /* The class that was built for it. */
    typedef typename {{name}}_hpp_class<{{#asked_rows}}taken{{/asked_rows}}{{^asked_rows}}row{{/asked_rows}}>::type type;
{{/is_class}}

    static {{name}}_values values() { return {{name}}_values{ {{#values}}{{#blank}}static_cast<{{field_type}}>(place_{{number}} < 0 ? {{blank}} : static_cast<int64_t>({{field}}_)){{/blank}}{{^blank}}{{field}}_{{/blank}}{{^last}}, {{/last}}{{/values}} }; }
{{^ignored_axes}}
    static {{name}}_key key() { return typed::key(values()); }
{{/ignored_axes}}
{{#ignored_axes}}
    static {{name}}_key key() {
        {{name}}_key request = typed::key(values());
{{#values}}
{{#unset}}
        request.{{field}} = place_{{number}} < 0 ? {{unset}} : request.{{field}};
{{/unset}}
{{/values}}
        return request;
    }
{{/ignored_axes}}
{{#launches}}

    template <class... Arguments> static instgen_status launch(const instgen_config &config, Arguments &&...arguments) {
        typedef typename instgen_v1::only<{{name}}_hpp_rows[{{#asked_rows}}taken{{/asked_rows}}{{^asked_rows}}row{{/asked_rows}}], typename typed::combination::forms>::type forms;
        (void)sizeof(instgen_v1::check<{{name}}_hpp_wrong_argument, forms, Arguments...>);
        return instgen_v1::run<instgen_v1::launcher>({{#falls_back}}typename typed::combination::{{/falls_back}}forms(), {{name}}_hpp_table{key(), &config},
                                                     static_cast<Arguments &&>(arguments)...);
    }
{{/launches}}
{{#calls}}

    template <class... Arguments> static instgen_status call(Arguments &&...arguments) {
        typedef typename instgen_v1::only<{{name}}_hpp_rows[{{#asked_rows}}taken{{/asked_rows}}{{^asked_rows}}row{{/asked_rows}}], typename typed::combination::forms>::type forms;
        (void)sizeof(instgen_v1::check<{{name}}_hpp_wrong_argument, forms, Arguments...>);
        return instgen_v1::run<instgen_v1::caller>({{#falls_back}}typename typed::combination::{{/falls_back}}forms(), {{name}}_hpp_table{key(), nullptr},
                                                   static_cast<Arguments &&>(arguments)...);
    }
{{/calls}}
};
{{/row_codes}}

#ifndef _WIN32
#pragma GCC visibility pop
#endif
INSTGEN_{{name}}_NAMES(INSTGEN_POP)
{{/obstacle}}

#endif
