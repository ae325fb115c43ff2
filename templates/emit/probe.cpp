{{#headers}}
#include {{text}}
{{/headers}}
#include <type_traits>
{{>is_class.hpp}}
{{>identity.hpp}}
