"""Environments that choose the libclang which instgen loads."""

from pathlib import Path

import pytest

SUPPORTED = [16, 22]
NO_LIBRARY = {"INSTGEN_LIBCLANG": "/no/such/libclang.so"}


def libclang(major):
    """Names Debian's library of that version; skips the test if it is not installed."""
    path = Path(f"/usr/lib/llvm-{major}/lib/libclang-{major}.so.1")
    if not path.exists():
        pytest.skip(f"no libclang {major}")
    return {"INSTGEN_LIBCLANG": str(path)}
