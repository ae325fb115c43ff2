{{#headers}}
#include {{text}}
{{/headers}}
{{#needs_traits}}
#include <type_traits>
{{/needs_traits}}
{{>is_class.hpp}}
{{>identity.hpp}}
