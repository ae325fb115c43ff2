template <class T, int N> long size() { return sizeof(T) * N; }
template <class T, int N> void scale(T *data, T factor);
template <class T, int N> void fill(T *data, int count);
template <class T, int N> long pick();
template <class T, int N> long pick(int);
struct point { float x, y; };
