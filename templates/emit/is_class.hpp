template <class T> struct instgen_is_class {
    static constexpr bool value = __is_class(T) || __is_union(T);
};
