"""Times the kernel library beside PyTorch, in one process: versus_torch.py path/to/libann.so"""
import ctypes
import importlib
import importlib.util
import statistics
import sys
from collections.abc import Callable
from ctypes import byref, c_double, c_int, c_int64, c_size_t, c_void_p
from typing import Any

# Only this benchmark needs PyTorch.
torch: Any = importlib.util.find_spec("torch") and importlib.import_module("torch")
Tensor = Any

L2, L1, LINF = 0, 4, 5  # from ann.h
INDEX_I64 = 1


def structure(*types: type) -> Any:
    fields = [(f"field{number}", kind) for number, kind in enumerate(types)]
    return type("Structure", (ctypes.Structure,), {"_fields_": fields})


Vectors = structure(c_void_p, c_int, c_int, c_int64, c_int64, c_int64)
Neighbors = structure(c_int64, c_int, c_void_p, c_void_p)
Workspace = structure(c_void_p, c_size_t)
Batch = structure(c_void_p, c_void_p, c_void_p, c_int, c_int, c_int64, c_int64)


class Library:
    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.ann_last_error.restype = ctypes.c_char_p

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.library, name)(*arguments) != 0:
            sys.exit(f"{name}: {self.library.ann_last_error().decode()}")

    def pairwise(self, metric: int, x: Tensor, y: Tensor) -> Tensor:
        out = torch.empty(len(x), len(y))
        self.call("ann_pairwise", metric, c_double(0), vectors(x), vectors(y),
                  c_void_p(out.data_ptr()), c_int64(0), None)
        return out

    def knn(self, queries: Tensor, base: Tensor, k: int) -> tuple[Tensor, int]:
        size = c_size_t()
        self.call("ann_knn_workspace", vectors(queries), vectors(base), c_int64(k), byref(size))
        workspace = torch.empty(size.value, dtype=torch.uint8)
        indices = torch.empty(len(queries), k, dtype=torch.int64)
        distances = torch.empty(len(queries), k)
        self.call("ann_knn", L2, c_double(0), vectors(queries), vectors(base),
                  byref(Neighbors(k, INDEX_I64, indices.data_ptr(), distances.data_ptr())),
                  Workspace(workspace.data_ptr(), size.value), None)
        return indices, size.value


def vectors(tensor: Tensor) -> object:
    return byref(Vectors(tensor.data_ptr(), 0, 0, *tensor.shape, 0))


def median_ms(work: Callable[[], object], runs: int = 15) -> float:
    marks = [torch.cuda.Event(enable_timing=True) for _ in range(runs + 1)]
    for mark in marks:
        work()
        mark.record()
    torch.cuda.synchronize()
    return statistics.median(float(a.elapsed_time(b)) for a, b in zip(marks, marks[1:]))


def relative_error(got: Tensor, want: Tensor) -> float:
    return float(((got.double() - want).abs() / want).max())


def bench_pairwise(library: Library) -> None:
    x, y = torch.randn(8192, 128), torch.randn(8192, 128)
    cases = [("L2", L2, 2, 0), ("L1", L1, 1, 0), ("Linf", LINF, float("inf"), 0),
             ("L2, far from the origin", L2, 2, 100)]
    for name, metric, p, shift in cases:
        a, b = x + shift, y + shift
        want = torch.cdist(a[:256].double(), b.double(), p)
        ours = median_ms(lambda: library.pairwise(metric, a, b))
        theirs = median_ms(lambda: torch.cdist(a, b, p), 15 if p == 2 else 3)
        print(f"{name}, 8192 x 8192 x 128: {ours:.3f} ms, "
              f"error {relative_error(library.pairwise(metric, a, b)[:256], want):.1e}; "
              f"PyTorch {theirs:.3f} ms, "
              f"error {relative_error(torch.cdist(a[:256], b, p), want):.1e}")
    for gap in (0.25, 1e-2, 1e-4):
        near = x + gap * y
        want = (x.double() - near.double()).norm(dim=1)
        print(f"L2 of points {gap:g} of their length apart: "
              f"error {relative_error(library.pairwise(L2, x, near).diagonal(), want):.1e}; "
              f"PyTorch {relative_error(torch.cdist(x, near).diagonal(), want):.1e}")


def bench_knn(library: Library) -> None:
    queries, base = torch.randn(1000, 128), torch.randn(1000000, 128)
    for k, shift in ((10, 0), (100, 0), (10, 100)):
        a, b = queries + shift, base + shift
        indices, size = library.knn(a, b, k)
        truth = torch.cdist(a.double(), b.double()).topk(k, largest=False).indices

        def theirs() -> Tensor:
            return torch.cdist(a, b).topk(k, largest=False).indices

        def recall(found: Tensor) -> float:
            return float((found[:, :, None] == truth[:, None, :]).any(dim=1).double().mean())

        print(f"{k} nearest of 1,000,000 x 128, 1,000 queries, centred on {shift}: "
              f"{median_ms(lambda: library.knn(a, b, k), 7):.2f} ms, {size / 1e6:.1f} MB, "
              f"recall {recall(indices):.4f}; "
              f"PyTorch {median_ms(theirs, 5):.2f} ms, recall {recall(theirs()):.4f}")


def bench_matvec(library: Library) -> None:
    source = torch.randn(1 << 28)
    target = torch.empty_like(source)
    copy = 2 * source.nbytes / median_ms(lambda: target.copy_(source)) / 1e6
    print(f"copy: {copy:.0f} GB/s")
    size, points, sets = 12, 512 * 512, 8  # so many sets that none is still in the L2 cache
    for number, dtype in enumerate((torch.float32, torch.float64)):
        for planar, formula in ((1, "ijp,jp->ip"), (0, "pij,pj->pi")):
            a = torch.randn(sets, *((size, size, points) if planar else (points, size, size)),
                            dtype=dtype)
            x = torch.randn(sets, *((size, points) if planar else (points, size)), dtype=dtype)
            y = torch.empty_like(x)
            batches = [Batch(a[i].data_ptr(), x[i].data_ptr(), y[i].data_ptr(), number, planar,
                             size, points) for i in range(sets)]

            def multiply() -> None:
                for batch in batches:
                    library.call("ann_matvec", byref(batch), None)

            ours = median_ms(multiply) / sets
            theirs = median_ms(lambda: [torch.einsum(formula, *pair) for pair in zip(a, x)]) / sets
            torch.testing.assert_close(y[0], torch.einsum(formula, a[0], x[0]), atol=1e-4, rtol=0)
            speed = (a.nbytes + 2 * x.nbytes) / sets / ours / 1e6
            print(f"matvec {formula}, {dtype}: {ours:.4f} ms, {speed:.0f} GB/s, "
                  f"{speed / copy:.0%} of a copy; PyTorch {theirs:.4f} ms")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if torch is None or not torch.cuda.is_available():
        print("skipped: needs PyTorch and a GPU")
        return
    torch.set_default_device("cuda")
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.manual_seed(1)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    library = Library(sys.argv[1])
    bench_pairwise(library)
    bench_knn(library)
    bench_matvec(library)


if __name__ == "__main__":
    main()
