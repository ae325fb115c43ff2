/* What the typed headers of all specs share. A release that changes it gives it a new name. */
#ifndef INSTGEN_TYPED_V1
#define INSTGEN_TYPED_V1

namespace instgen_v1 {

template <class...> struct list {};
template <class T> struct holder { typedef T type; };
template <class> struct never : std::false_type {};
template <bool Flag> using flag = std::integral_constant<bool, Flag>;
template <class T> using bare = typename std::remove_cv<typename std::remove_reference<T>::type>::type;

/* The first true flag from `low` on, or `high`. Halving keeps the recursion shallow. */
constexpr int first_in(const bool *flags, int low, int high);
constexpr int first_or(int found, const bool *flags, int middle, int high) {
    return found < middle ? found : first_in(flags, middle, high);
}
constexpr int first_in(const bool *flags, int low, int high) {
    return high - low <= 1 ? (low < high && flags[low] ? low : high)
                           : first_or(first_in(flags, low, (low + high) / 2), flags, (low + high) / 2, high);
}

/* The place of the first true flag, or -1. */
template <bool... Flags> struct first {
    static constexpr bool flags[sizeof...(Flags) + 1] = {Flags..., false};
    static constexpr int place = first_in(flags, 0, int(sizeof...(Flags)));
    static constexpr int value = place < int(sizeof...(Flags)) ? place : -1;
};

/* Whether some flag is true. It compiles much faster than `first`. */
template <bool...> struct flag_list;
template <bool... Flags> using any = flag<!std::is_same<flag_list<false, Flags...>, flag_list<Flags..., false>>::value>;

template <class T, class List> struct find_type;
template <class T, class... Types> struct find_type<T, list<Types...>> : first<std::is_same<T, Types>::value...> {};
template <int64_t Value, int64_t... Values> struct find_value : first<(Value == Values)...> {};
template <int64_t Value, int64_t First, int64_t Last> struct find_in_range {
    static constexpr int value = First <= Value && Value <= Last ? int(Value - First) : -1;
};

/* A form is list<Result, Parameters...>, or list<> for a function that cannot be called safely. */
template <class R, class... P> list<R, P...> form(R (*)(P...));
list<> form(...);
template <bool Holds, class Form> typename std::conditional<Holds, Form, list<>>::type form_if(Form);

/* One choice of types: its first row, why it is refused (or 0), and the forms of its rows. */
template <int Row, int Refusal, class... Forms> struct combination {
    static constexpr int row = Row, refusal = Refusal;
    typedef list<Forms...> forms;
};
/* The forms are deduced. If a kernel's name reached a template argument, even inside decltype, nvcc
 * would warn that this file does not define the kernel. */
template <int Row, int Refusal, class... Forms> combination<Row, Refusal, Forms...> combine(Forms...);

/* The list of just the form at this place; an empty one if there is none. */
template <int...> struct places;
template <class Low, class High> struct join;
template <int... L, int... H> struct join<places<L...>, places<H...>> : holder<places<L..., int(sizeof...(L)) + H...>> {};
template <int N> struct count_to : join<typename count_to<N / 2>::type, typename count_to<N - N / 2>::type> {};
template <> struct count_to<0> : holder<places<>> {};
template <> struct count_to<1> : holder<places<0>> {};
template <int Place, class Form> struct placed {};
template <class Places, class... Forms> struct all_placed;
template <int... Places, class... Forms> struct all_placed<places<Places...>, Forms...> : placed<Places, Forms>... {};
template <int Place, class Form> list<Form> pick(placed<Place, Form> *);
template <int Place> list<> pick(...);
template <int Place, class Forms> struct only;
template <int Place, class... Forms> struct only<Place, list<Forms...>>
    : holder<decltype(pick<Place>(static_cast<all_placed<typename count_to<int(sizeof...(Forms))>::type, Forms...> *>(nullptr)))> {};

/* What a caller passes for a form: a pointer for the result, if there is one, then the arguments. */
struct unusable {};
template <class Form> struct parameters : holder<unusable> {};
template <class R, class... P> struct parameters<list<R, P...>> : holder<list<bare<R> *, P...>> {};
template <class... P> struct parameters<list<void, P...>> : holder<list<P...>> {};

/* C++'s implicit conversions, less those to an integer from a fraction or a pointer. */
template <class P, class A> struct accepts
    : flag<std::is_convertible<A, P>::value &&
           !(std::is_integral<bare<P>>::value && (std::is_floating_point<bare<A>>::value ||
                                                  std::is_pointer<typename std::decay<A>::type>::value))> {};

template <class Parameters, class Arguments> struct same_length : std::false_type {};
template <class... P, class... A> struct same_length<list<P...>, list<A...>> : flag<sizeof...(P) == sizeof...(A)> {};

template <class Parameters, class Arguments, bool = same_length<Parameters, Arguments>::value>
struct accepts_all : std::false_type {};
template <class... P, class... A> struct accepts_all<list<P...>, list<A...>, true>
    : flag<!any<!accepts<P, A>::value...>::value> {};
template <class Form, class... A> using takes = accepts_all<typename parameters<Form>::type, list<A...>>;

/* Instantiates Complaint<Parameter, Argument> for each argument that is wrong, or Complaint<void, Parameters>
 * if their number is. */
template <template <class, class> class Complaint, class Parameters, class Arguments,
          bool = same_length<Parameters, Arguments>::value>
struct complain : Complaint<void, Parameters> {};
template <template <class, class> class Complaint, class... P, class... A>
struct complain<Complaint, list<P...>, list<A...>, true> {
    typedef list<char[sizeof(typename std::conditional<accepts<P, A>::value, char, Complaint<P, A>>::type)]...> checked;
};

/* Complains unless one of the forms takes the arguments. With no form no row can run. */
template <template <class, class> class Complaint, class Forms, class... A> struct check {};
template <template <class, class> class Complaint, class Form, class... Others, class... A>
struct check<Complaint, list<Form, Others...>, A...>
    : std::conditional<any<takes<Form, A...>::value, takes<Others, A...>::value...>::value, list<>,
                       complain<Complaint, typename parameters<Form>::type, list<A...>>>::type {};

/* Whether a number keeps its value in a parameter; a fraction may be rounded. */
template <class P, class A, class = void> struct range {
    template <class T> static bool holds(const T &) { return true; }
};
template <class P, class A> struct range<P, A, typename std::enable_if<std::is_integral<P>::value && std::is_integral<A>::value>::type> {
    static bool holds(A value) {
        P kept = static_cast<P>(value);
        return static_cast<A>(kept) == value && (kept > P(0)) == (value > A(0));
    }
};
template <class P, class A> struct range<P, A, typename std::enable_if<std::is_integral<P>::value && std::is_enum<A>::value>::type>
    : range<P, typename std::underlying_type<A>::type> {};
template <class A> struct range<float, A, typename std::enable_if<std::is_floating_point<A>::value>::type> {
#ifdef _MSC_VER /* the least double that rounds to an infinite float, and the greatest double */
    static bool holds(A value) { return value < 0 ? holds(-value) : !(value >= 3.4028235677973366e38 && value <= 1.7976931348623157e308); }
#else
    static bool holds(A value) { return !__builtin_isinf(static_cast<float>(value)) || __builtin_isinf(value); }
#endif
};

/* An argument on its way to a parameter. Numbers are converted here, once they were checked. */
template <class P, class A>
using passed = typename std::conditional<std::is_arithmetic<bare<P>>::value && !std::is_same<bare<P>, bare<A>>::value,
                                         bare<P>, A &&>::type;

/* A kernel's parameter. A member that is a reference is stored as the kernel expects one. */
template <class P> struct slot { P value; };

/* The ways to run a form. Table holds the C functions of a spec. */
template <class Table, class Form> struct launcher;
template <class Table, class... P> struct launcher<Table, list<void, P...>> {
    static instgen_status submit(const Table &table, slot<P> &&...slots) {
        void *arguments[] = {&slots..., nullptr};
        return table.launch(arguments);
    }
    static instgen_status run(const Table &table, P... values) {
        return submit(table, slot<P>{static_cast<P &&>(values)}...);
    }
};

template <class Table, class Form> struct caller;
template <class Table, class... P> struct caller<Table, list<void, P...>> {
    template <class... A>
#ifdef __clang__ /* a served row may differ from its target in what an unused pointer points to */
    __attribute__((no_sanitize("function", "cfi-icall")))
#endif
    static instgen_status run(const Table &table, A &&...values) {
        instgen_entry entry;
        instgen_status status = table.find(&entry);
        if (status == INSTGEN_OK)
            reinterpret_cast<void (*)(P...)>(entry.function)(static_cast<A &&>(values)...);
        return status;
    }
};
template <class Table, class R, class... P> struct caller<Table, list<R, P...>> {
    template <class... A>
#ifdef __clang__
    __attribute__((no_sanitize("function", "cfi-icall")))
#endif
    static instgen_status run(const Table &table, bare<R> *result, A &&...values) {
        instgen_entry entry;
        instgen_status status = table.find(&entry);
        if (status != INSTGEN_OK)
            return status;
        R value = reinterpret_cast<R (*)(P...)>(entry.function)(static_cast<A &&>(values)...);
        if (result)
            *result = static_cast<R &&>(value);
        return status;
    }
};

template <class Way, class Table, class... P, class... A>
instgen_status run_form(std::true_type, list<P...>, const Table &table, A &&...arguments) {
    const bool fits[] = {true, range<bare<P>, bare<A>>::holds(arguments)...};
    for (size_t i = 1; i <= sizeof...(A); i++)
        if (!fits[i])
            return table.refuse(i);
    return Way::run(table, static_cast<passed<P, A>>(arguments)...);
}
template <class Way, class Table, class Parameters, class... A>
instgen_status run_form(std::false_type, Parameters, const Table &table, A &&...) {
    return table.refuse(0);
}
template <template <class, class> class Way, class Table, class Form, class... A>
instgen_status try_form(const Table &table, A &&...arguments) {
    return run_form<Way<Table, Form>>(flag<takes<Form, A...>::value>(), typename parameters<Form>::type(), table,
                                      static_cast<A &&>(arguments)...);
}

/* Runs the form of the requested row. */
template <template <class, class> class Way, class Table, class... A>
instgen_status run(list<>, const Table &table, A &&...) {
    return table.refuse(0);
}
template <template <class, class> class Way, class Form, class... Others, class Table, class... A>
instgen_status run(list<Form, Others...>, const Table &table, A &&...arguments) {
    typedef instgen_status (*attempt)(const Table &, A &&...);
    static constexpr attempt attempts[] = {&try_form<Way, Table, Form, A...>, &try_form<Way, Table, Others, A...>...};
    size_t place = any<!std::is_same<Form, Others>::value...>::value ? table.form() : 0;
    return place <= sizeof...(Others) ? attempts[place](table, static_cast<A &&>(arguments)...) : table.refuse(0);
}

} // namespace instgen_v1

#endif
