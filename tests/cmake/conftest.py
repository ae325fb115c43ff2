"""Fixtures of the CMake tests. INSTGEN_TEST_CMAKE names another cmake to test with."""

import pytest

from project import Project


@pytest.fixture
def project(tmp_path, instgen_path):
    return Project(tmp_path, instgen_path)
