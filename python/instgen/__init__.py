"""Where the instgen program and its CMake package are. instgen.torch builds PyTorch extensions with them."""

import os
import shutil
from pathlib import Path

__all__ = ["cmake_dir", "program"]


def program() -> Path:
    """The program that $INSTGEN names, or else the wheel's."""
    name = os.environ.get("INSTGEN") or str(Path(__file__).parent / "bin/instgen")
    found = shutil.which(name)
    if not found:
        raise FileNotFoundError(f"instgen: there is no program {name}; install the wheel, or name one in INSTGEN")
    return Path(found).absolute()


def cmake_dir() -> Path:
    """The folder of the wheel's CMake package, for -Dinstgen_DIR."""
    return Path(__file__).absolute().parent / "share/cmake/instgen"
