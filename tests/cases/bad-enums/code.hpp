enum kind : int { A, B, C = A };
enum other { D };
#ifdef WIDE
enum moved { E = 8 };
#else
enum moved { E = 4 };
#endif
template <class T> void f() {}
