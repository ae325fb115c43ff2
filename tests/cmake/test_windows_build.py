"""The generator builds for Windows. scripts/platforms.sh runs it there."""

import re
from pathlib import Path

from project import CMAKE
from support import ROOT, needs_program, run, write

MINGW = "x86_64-w64-mingw32"


@needs_program(f"{MINGW}-gcc")
def test_the_generator_compiles_and_links_for_windows(tmp_path):
    """Debian has no Jansson for Windows, so this takes the system's headers, and imports what they declare."""
    uses = write(tmp_path / "uses.c", "#include <jansson.h>\n#include <xxhash.h>\n")
    headers = re.findall(r"\S+/(?:jansson|jansson_config|xxhash)\.h", run("cc", "-M", uses).stdout)
    for header in map(Path, headers):
        write(tmp_path / "include" / header.name, header.read_bytes())
    functions = set(re.findall(r"\b(json_\w+)\(", (tmp_path / "include/jansson.h").read_text()))
    exports = write(tmp_path / "lib/jansson.def", "\n".join(["LIBRARY jansson.dll", "EXPORTS", *sorted(functions), ""]))
    run(f"{MINGW}-dlltool", "-d", exports, "-l", "libjansson.a", cwd=exports.parent)

    build = tmp_path / "build"
    run(CMAKE, "-S", ROOT / "generator", "-B", build, "-G", "Ninja", "-DCMAKE_SYSTEM_NAME=Windows",
        f"-DCMAKE_C_COMPILER={MINGW}-gcc", f"-DCMAKE_PREFIX_PATH={tmp_path}", "-DINSTGEN_WERROR=ON",
        "-DCMAKE_BUILD_TYPE=None")
    run(CMAKE, "--build", build)
    assert (build / "instgen.exe").read_bytes().startswith(b"MZ")
