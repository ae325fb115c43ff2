// The part of the C++ library that only the host can use, so that NVRTC can read declarations that name it.
// A line "//> names" starts a header, which has all of those names.
//> instgen_host
#include <stdint.h>
// Stands for a default allocator, deleter, comparison or hash.
namespace std { struct instgen_default; }
// A class with this body has the size that libstdc++ gives it, so that a struct with such a member keeps its layout.
// With other template arguments, or where the size may differ, it stays incomplete.
#if defined(INSTGEN_OTHER_LIBRARY) || defined(_GLIBCXX_DEBUG) || (defined(_GLIBCXX_USE_CXX11_ABI) && !_GLIBCXX_USE_CXX11_ABI)
#define INSTGEN_BODY(name, size)
#else
#define INSTGEN_BODY(name, size) { void *instgen_words[size / 8]; public: template <class... _Any> name(_Any &&...); ~name(); }
#endif
//> vector
#include <instgen_host>
namespace std {
template <class, class = instgen_default> class vector;
template <class _T> class vector<_T> INSTGEN_BODY(vector, 24);
template <> class vector<bool> INSTGEN_BODY(vector, 40);
}
//> string
#include <instgen_host>
#include <stdio.h>
#include <string_view>
namespace std {
template <class, class = instgen_default, class = instgen_default> class basic_string;
template <class _T> class basic_string<_T> INSTGEN_BODY(basic_string, 32);
typedef basic_string<char> string;
typedef basic_string<wchar_t> wstring;
}
//> string_view
#include <instgen_host>
namespace std { class string_view INSTGEN_BODY(string_view, 16); }
//> memory
#include <instgen_host>
namespace std {
template <class, class = instgen_default> class unique_ptr;
template <class _T> class unique_ptr<_T> INSTGEN_BODY(unique_ptr, 8);
template <class> class shared_ptr INSTGEN_BODY(shared_ptr, 16);
template <class> class weak_ptr INSTGEN_BODY(weak_ptr, 16);
}
//> map
#include <instgen_host>
namespace std {
template <class, class, class = instgen_default, class = instgen_default> class map;
template <class _K, class _T> class map<_K, _T> INSTGEN_BODY(map, 48);
template <class, class, class = instgen_default, class = instgen_default> class multimap;
}
//> set
#include <instgen_host>
namespace std {
template <class, class = instgen_default, class = instgen_default> class set;
template <class _K> class set<_K> INSTGEN_BODY(set, 48);
template <class, class = instgen_default, class = instgen_default> class multiset;
}
//> unordered_map
#include <instgen_host>
namespace std {
template <class, class, class = instgen_default, class = instgen_default, class = instgen_default> class unordered_map;
template <class _K, class _T> class unordered_map<_K, _T> INSTGEN_BODY(unordered_map, 56);
}
//> unordered_set
#include <instgen_host>
namespace std {
template <class, class = instgen_default, class = instgen_default, class = instgen_default> class unordered_set;
template <class _K> class unordered_set<_K> INSTGEN_BODY(unordered_set, 56);
}
//> list
#include <instgen_host>
namespace std { template <class, class = instgen_default> class list; }
//> deque
#include <instgen_host>
namespace std { template <class, class = instgen_default> class deque; }
//> iosfwd ios iomanip iostream istream ostream fstream sstream
#include <string>
namespace std {
class istream; class ostream; class iostream; class ifstream; class ofstream; class fstream;
class istringstream; class ostringstream; class stringstream;
}
//> stdexcept exception system_error
#include <string>
namespace std { class exception; class exception_ptr; class logic_error; class runtime_error; class error_code; }
//> mutex
#include <instgen_host>
namespace std { class mutex; }
//> thread
#include <instgen_host>
namespace std { class thread; }
//> filesystem
#include <string>
namespace std { namespace filesystem { class path; } }
//> any atomic bitset cctype cerrno cfenv charconv chrono clocale condition_variable csignal ctype.h errno.h forward_list future locale queue random regex stack typeindex typeinfo variant version
// These may be included, but declare nothing.
