"""Gathers all that the wheel is built with and carries, so that its build needs no system package.

usage: dependencies.py FOLDER

    FOLDER/cc          a C compiler for glibc 2.28
    FOLDER/include/    the headers of the libraries, and no others
    FOLDER/lib/        the libraries that the program links
    FOLDER/carried/    the libraries that it loads, libclang's own headers, and their makers' licences

All come from conda-forge but libclang. That one is a build requirement of pyproject.toml, since conda-forge's needs
a newer C++ library than manylinux allows.
"""

import asyncio
import importlib.metadata
import shutil
import sys
from pathlib import Path

import rattler

CHANNELS = ["conda-forge"]
PLATFORM = rattler.Subdir.current()
# GCC brings libiberty. Its version fixes the numbers in demangle.h.
PACKAGES = [f"gcc_impl_{PLATFORM} 13.*", f"sysroot_{PLATFORM} 2.28.*", "jansson", "xxhash", "elfutils", "zstd", "lz4-c"]
# Of libclang's major version. Only their headers are used, so what they depend on is left out.
HEADER_PACKAGES = ["clangdev ==18.1.4", "clang-18 ==18.1.4"]
HEADERS = ["jansson.h", "jansson_config.h", "xxhash.h", "gelf.h", "libelf.h", "clang-c"]
# Each looks for the others in its own folder.
LOADED = ["libjansson.so.4", "libelf.so.1", "libz.so.1", "libzstd.so.1", "liblz4.so.1"]


async def install(prefix: Path) -> None:
    gateway = rattler.Gateway()
    records = await rattler.solve(CHANNELS, PACKAGES, gateway, virtual_packages=rattler.VirtualPackage.detect())
    for package in HEADER_PACKAGES:
        builds, = await gateway.query(CHANNELS, [PLATFORM], [package], recursive=False)
        records.append(builds[0])
    await rattler.install(records, prefix, show_progress=False)


def carry_libclang(prefix: Path, carried: Path) -> None:
    files = {file.name: file.locate() for file in importlib.metadata.files("libclang") or []}
    shutil.copy(files["libclang.so"], carried / "libclang.so.13")
    shutil.copy(files["LICENSE.TXT"], carried / "licences/libclang.txt")
    resources = next(prefix.glob("lib/clang/*/include"))
    # omp.h is a link into a package that is left out. The program takes the host compiler's.
    shutil.copytree(resources, carried / resources.relative_to(prefix / "lib"), ignore=shutil.ignore_patterns("omp.h"))


def carry_licences(prefix: Path, used: list[Path], licences: Path) -> None:
    """Names each package that holds one of the files `used`, and copies its licences."""
    files = {path.resolve().relative_to(prefix) for path in used}
    lines = []
    for path in sorted(prefix.glob("conda-meta/*.json")):
        record = rattler.PrefixRecord.from_path(path)
        if files.intersection(map(Path, record.files)):
            lines.append(f"{path.stem}: {record.license}\n")
            for texts in Path(record.extracted_package_dir).glob("*/licenses"):
                shutil.copytree(texts, licences / path.stem, dirs_exist_ok=True)
    (licences / "packages.txt").write_text("".join(lines))


def main(folder: Path) -> None:
    prefix, carried = folder / "conda", folder / "carried"
    shutil.rmtree(folder, ignore_errors=True)
    for part in "include", "lib", "carried/licences":
        (folder / part).mkdir(parents=True)
    asyncio.run(install(prefix))

    (folder / "cc").symlink_to(next(prefix.glob("bin/*-linux-gnu-gcc")))
    for specs in prefix.glob("lib/gcc/*/*/specs"):
        specs.unlink()  # it would put this folder on the program's search path
    for header in HEADERS:
        (folder / "include" / header).symlink_to(prefix / "include" / header)
    shutil.copy(Path(__file__).with_name("demangle.h"), folder / "include")
    iberty = next(prefix.glob("lib/gcc/*/*/libiberty.a"))
    for library in iberty, prefix / "lib/libjansson.so", prefix / "lib/libjansson.so.4":
        shutil.copy(library, folder / "lib")

    loaded = [prefix / "lib" / name for name in LOADED]
    for library in loaded:
        shutil.copy(library, carried)
    carry_libclang(prefix, carried)
    carry_licences(prefix, [*loaded, iberty, prefix / "include/xxhash.h"], carried / "licences")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
