"""Compiles with `instgen defer`, and reads the device code that comes of it."""

import json
import re
import struct

from support import run, write

WHOLE = "is compiled whole: "


def defer(instgen, folder, source, *flags, options=(), name="unit", launcher=(), **settings):
    """Compiles `source`, unless it is None and so written already. The result has the object's
    `path`, and `why` it was compiled whole, or None."""
    if source is not None:
        write(folder / f"{name}.cu", source)
    if not any(re.match("-arch|-gencode|--options-file", flag) for flag in flags):
        flags += ("-arch=sm_90",)
    result = instgen("defer", *options, "--", *launcher, "nvcc", *flags, "-c", f"{name}.cu", "-o",
                     f"{name}.o", cwd=folder, **settings)
    result.path = folder / f"{name}.o"
    result.why = result.stderr.partition(WHOLE)[2].strip() or None
    if not result.returncode and not options:
        assert is_deferred(result.path) == (result.why is None), result.stderr
    return result


def sections(elf):
    start, = struct.unpack_from("<Q", elf, 40)
    count, names = struct.unpack_from("<HH", elf, 60)
    headers = [struct.unpack_from("<IIQQQQ", elf, start + 64 * i) for i in range(count)]
    return {elf[headers[names][4] + name:].partition(b"\0")[0].decode(): elf[offset:offset + size]
            for name, _, _, _, offset, size in headers}


def is_deferred(path):
    return ".instgen_deferred" in sections(path.read_bytes())


def entries(fatbin):
    """The head and the code of each entry of a fatbin."""
    at, found = 16, []
    while at < len(fatbin):
        head, size = struct.unpack_from("<IQ", fatbin, at + 4)
        found.append((fatbin[at:at + head], fatbin[at + head:at + head + size]))
        at += head + size
    return found


def cached(cache):
    """The kernels of a cache folder, as {key: (head, code)}."""
    files = [path.read_bytes()[16:].partition(b"\0") for path in cache.glob("*.kernel")]
    return {key.decode(): entries(bytes(16) + entry)[0] for key, _, entry in files
            if not key.startswith(b"filler")}


def profile(path, **calls):
    """Writes a profile of kernels."""
    return write(path, "".join(
        json.dumps({"version": 1, "spec": "instgen_defer", "calls": count, "row": {"kernel": name}}) + "\n"
        for name, count in calls.items()))


def symbols(path, *options):
    """{name: nm's letter}"""
    return {line.split()[-1]: line.split()[-2] for line in run("nm", *options, path).stdout.splitlines()}
