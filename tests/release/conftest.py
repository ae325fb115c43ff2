"""Programs that were written against release 0.1, and must keep working. Add to them; never edit what they expect."""

import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


@pytest.fixture
def specs(tmp_path, monkeypatch):
    """A copy of the files of both projects, as the working folder."""
    folder = tmp_path / "specs"
    for project in ["cuda", "host"]:
        shutil.copytree(HERE / project, folder, dirs_exist_ok=True)
    shutil.copy(HERE / "check.h", tmp_path)
    monkeypatch.chdir(folder)
    return folder
