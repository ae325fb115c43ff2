"""Runs Windows programs."""

import os
import shutil

import pytest

from support import run

MINGW = "x86_64-w64-mingw32"

# Wine takes long to fill a new WINEPREFIX, so it is used only where one was prepared.
needs_wine = pytest.mark.skipif(
    not (shutil.which(f"{MINGW}-g++") and shutil.which("wine") and os.environ.get("WINEPREFIX")),
    reason="no mingw-w64, Wine or WINEPREFIX: see scripts/platforms.sh")


def wine(*command, env=None, **options):
    return run("wine", *command, env={"WINEDEBUG": "-all", "LC_ALL": "C.UTF-8", **(env or {})}, **options)
