"""The wheel's `instgen` command: the program, or with --cmake-dir the folder of its CMake package."""

import os
import signal
import sys
from pathlib import Path

from instgen import cmake_dir


def main() -> None:
    if sys.argv[1:] == ["--cmake-dir"]:
        print(cmake_dir())
        return
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    program = str(Path(__file__).parent / "bin/instgen")  # not $INSTGEN, which may name this command
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
