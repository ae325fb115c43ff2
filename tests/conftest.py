"""Fixtures for every pytest suite. The environment variable INSTGEN names the program to test."""

import functools
import os
from pathlib import Path

import pytest

from support import ROOT, run


@pytest.fixture(scope="session")
def instgen_path():
    """The program under test: $INSTGEN, or the one that scripts/test.sh built."""
    path = Path(os.environ.get("INSTGEN", ROOT / "build/release/generator/instgen")).resolve()
    if not path.is_file():
        pytest.fail(f"{path} does not exist: build instgen and set INSTGEN", pytrace=False)
    return path


@pytest.fixture(scope="session")
def instgen(instgen_path):
    """Runs the program, with the options of support.run: instgen("plan", spec, status=2)."""
    return functools.partial(run, instgen_path)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the tests out of the user's cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
