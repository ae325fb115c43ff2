"""What the pytest suites share: paths, running commands, and the reasons to skip."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
# Goes before a command that uses the GPU, to check its memory accesses where the toolkit can.
SANITIZER = ["compute-sanitizer", "--error-exitcode=1"] if shutil.which("compute-sanitizer") else []


def run(*command, status=0, env=None, timeout=600, **options):
    """Run a command and return its CompletedProcess, with text in .stdout and .stderr.

    The test fails unless the exit status is `status` (None takes any). `env` adds to the
    environment; other options go to subprocess.run.
    """
    command = [str(word) for word in command]
    extra = {name: str(value) for name, value in (env or {}).items()}
    result = subprocess.run(command, env={**os.environ, **extra}, timeout=timeout,
                            capture_output=True, encoding="utf-8", errors="replace", **options)
    if status is not None and result.returncode != status:
        pytest.fail(f"{' '.join(command)}\nexited with {result.returncode}, not {status}\n"
                    f"{result.stdout}{result.stderr}", pytrace=False)
    return result


def write(path, content):
    """Write text, bytes, or a dict or list as JSON, creating the folders. Returns the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, (dict, list)):
        content = json.dumps(content, indent=2) + "\n"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def _has_gpu():
    if not shutil.which("nvidia-smi"):
        return False
    return "GPU 0" in run("nvidia-smi", "-L", status=None).stdout


def needs_program(name):
    """A mark that skips the test unless the program is on PATH."""
    return pytest.mark.skipif(not shutil.which(name), reason=f"no {name} on PATH")


needs_nvcc = needs_program("nvcc")
needs_gpu = pytest.mark.skipif(not _has_gpu(), reason="no GPU")
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no ../shared folder")
