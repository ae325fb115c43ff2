template <class instgen_t> struct instgen_is_class {
    constexpr operator bool() const { return __is_class(instgen_t) || __is_union(instgen_t); }
};
