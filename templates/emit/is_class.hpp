template <class T> struct instgen_is_class {
    static constexpr bool value = std::is_class<T>::value || std::is_union<T>::value;
};
