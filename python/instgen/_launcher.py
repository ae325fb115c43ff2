"""Stands before nvcc in PyTorch's build, which has one command for all the CUDA files of an extension.

usage: _launcher.py INSTGEN NVCC ARGUMENT...

PyTorch is given a recipe in place of each unit: a .cu file whose first line says how to compile the unit.
So Ninja compiles a unit again when its flags change. Other files pass through.
"""

import json
import os
import sys

RECIPE = "// instgen recipe: "
# Of an extension that has deferred kernels. Its own files are compiled whole, but may launch them.
BESIDE_DEFERRED = "-DINSTGEN_DEFER=0"


def first_line(path: str) -> str:
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.readline()


def rewrite(instgen: str, command: list[str]) -> list[str]:
    for place, word in enumerate(command):
        if word.endswith(".cu") and command[place - 1] == "-c" and (line := first_line(word)).startswith(RECIPE):
            recipe = json.loads(line.removeprefix(RECIPE))
            command = [*command[:place], recipe["unit"], *command[place + 1:], *recipe["flags"]]
            launchers = [word for launcher in recipe["launchers"] for word in (instgen, *launcher, "--")]
            return launchers + [word for word in command if word != BESIDE_DEFERRED]
    return [instgen, "defer", "--", *command] if BESIDE_DEFERRED in command else command


if __name__ == "__main__":
    words = rewrite(sys.argv[1], sys.argv[2:])
    os.execvp(words[0], words)
