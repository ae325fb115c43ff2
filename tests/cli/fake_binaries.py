"""Cubins, fatbins, objects and manifests with known contents, made without a compiler."""

import ctypes
import hashlib
import json
import struct

PTX, CUBIN, LTO, TILE_IR, CONCATENATION = 1, 2, 8, 0x80, 0x100
LZ4, ZSTD, UNKNOWN_CODEC = 0x2000, 0x8000, 0x40000
NOP, BRANCH, EXIT, TRAP, STORE, ADD = 0x918, 0x947, 0x94D, 0x95C, 0x986, 0x210
EM_X86_64, EM_CUDA = 62, 190


def assemble(*opcodes):
    """Machine code, closed and padded as ptxas does it."""
    return b"".join(struct.pack("<H14x", opcode) for opcode in (*opcodes, BRANCH, NOP, NOP))


def code(seed, size=1024):
    """`size` bytes of code that compresses well, and is equal for equal seeds."""
    mark = struct.pack("<H", ADD) + hashlib.sha256(str(seed).encode()).digest()[:14]
    return mark * (size // 16 - 4) + assemble(EXIT)


def elf(machine, sections, symbols=(), flags=0, kind=1):
    """Sections are (name, flags, bytes) and maybe an info; symbols, (name, section, st_other) and maybe an st_info."""
    names, table = b"\0", bytes(24)
    for name, section, other, *info in symbols:
        size = len(sections[section - 1][2]) if section else 0
        table += struct.pack("<IBBHQQ", len(names), sum(info) or 0x12, other, section, 0, size)
        names += (name if isinstance(name, bytes) else name.encode()) + b"\0"
    last = len(sections) + 2
    rows = [(name, 1, flag, data, 0, sum(info)) for name, flag, data, *info in sections]
    rows.append((".symtab", 2, 0, table, last, 1))
    places = []
    for name in [row[0] for row in rows] + [".strtab"]:
        places.append(len(names))
        names += name.encode() + b"\0"
    rows.append((".strtab", 3, 0, names, 0, 0))
    body, headers = b"", bytes(64)
    for place, (_, type_, flag, data, link, info) in zip(places, rows):
        headers += struct.pack("<IIQQQQIIQQ", place, type_, flag, 0, 64 + len(body), len(data), link, info, 8,
                               24 * (type_ == 2))
        body += data + bytes(-len(data) % 8)
    return struct.pack("<4s5B7xHHIQQQIHHHHHH", b"\x7fELF", 2, 1, 1, 0, 8 * (machine == EM_CUDA), kind, machine,
                       1, 0, 0, 64 + len(body), flags, 64, 0, 0, 64, last + 1, last) + body + headers


def cubin(kernels, arch=90, constants=None, tables=None):
    """`kernels` maps symbols to code. A device function and an undefined kernel come too, which are none."""
    sections = [(".text.k", 6, text) for text in kernels.values()] + [(".text.helper", 6, code("helper"))]
    symbols = [(name, number + 1, 0x10) for number, name in enumerate(kernels)]
    symbols += [("_Z6helperv", len(sections), 0), ("_Z9elsewherev", 0, 0x10)]
    for name, data in (constants or {}).items():
        sections.append((".nv.constant2.k", 2, data, list(kernels).index(name) + 1))
    for name, data in (tables or {}).items():
        sections.append((".nv.global.init", 3, data))
        symbols.append((name, len(sections), 0, 1))
    return elf(EM_CUDA, sections, symbols, flags=arch << 8)


def compress(data, codec):
    out = ctypes.create_string_buffer(2 * len(data) + 512)
    if codec == LZ4:
        size = ctypes.CDLL("liblz4.so.1").LZ4_compress_default(data, out, len(data), len(out))
    else:
        size = ctypes.CDLL("libzstd.so.1").ZSTD_compress(out, ctypes.c_size_t(len(out)), data,
                                                         ctypes.c_size_t(len(data)), 1)
    return out.raw[:size]


def entry_header(kind, arch, flags, padded, packed=0, size=0):
    return struct.pack("<HHIQI8xI8xQ8xQ", kind, 0x101, 64, padded, packed, arch, 0x11 | flags, size)


def entry(data, arch=90, kind=CUBIN, codec=ZSTD, flags=0, declared=None):
    payload = compress(data, codec) if codec else data
    sizes = (len(payload), declared or len(data)) if codec else ()
    payload += bytes(-len(payload) % 8)
    return entry_header(kind, arch, codec | flags, len(payload), *sizes) + payload


def concatenation(cubins, codec=ZSTD):
    """One entry with a cubin for each architecture, as nvcc --concat makes it."""
    members, content = b"", b""
    for arch, data in cubins.items():
        header = entry_header(CUBIN, arch, 0, len(data))
        members += header[:4] + struct.pack("<I", len(content)) + header[8:]
        content += data
    whole = entry(content, 0, CONCATENATION, codec)
    return (whole[:4] + struct.pack("<I", 72 + len(members)) + whole[8:64]
            + struct.pack("<II", len(cubins), 8 + len(members)) + members + whole[64:])


def fatbin_header(size):
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, size)


def fatbin(*entries):
    return fatbin_header(sum(map(len, entries))) + b"".join(entries)


def fatbin_of(kernels, archs=(90,), codec=ZSTD):
    return fatbin(*(entry(cubin(kernels, arch), arch, codec=codec) for arch in archs))


def deferred_unit(kernels, archs=(90,), ir_bytes=4096, source="u.cu"):
    """The record of `instgen defer`. `kernels` maps symbols to their prelinked code, or to None."""
    def write(start):
        blobs = []

        def place(blob):
            blobs.append(blob)
            return f"{start + sum(map(len, blobs[:-1])):012}" if blob else "0"

        words = [source, 13, 0, "", len(archs)]
        for arch in archs:
            words += [arch, arch, 1, f"digest{arch}",
                      place(fatbin(entry(b"i" * (ir_bytes - 64), arch, LTO, 0)) if ir_bytes else b"")]
        words.append(len(kernels))
        for symbol, text in kernels.items():
            words += [symbol, 0, place(fatbin_of({symbol: text}, archs, 0) if text else b"")]
        text = "".join(f"{word}\0" for word in words).encode() + b"\0"
        return text + bytes(-len(text) % 8), b"".join(blobs)

    text, blobs = write(32 + len(write(0)[0]))
    return b"\211instgen defers\1" + struct.pack("<QQ", 32 + len(text) + len(blobs), len(text)) + text + blobs


def host_object(*fatbins, section=".nv_fatbin", functions=None, linked=False, data=b""):
    functions = functions or {}
    sections = [(".text", 6, text) for text in functions.values()] + [(section, 2, b"".join(fatbins))]
    symbols = [(name, number + 1, 0) for number, name in enumerate(functions)]
    return elf(EM_X86_64, sections + [(".rodata", 2, data)] * bool(data), symbols, kind=3 if linked else 1)


def write_large_object(path, entries, each):
    """A sparse object whose .nv_fatbin holds `entries` uncompressed PTX entries of `each` bytes."""
    small, size = bytearray(host_object()), 16 + entries * (64 + each)
    struct.pack_into("<QQ", small, struct.unpack_from("<Q", small, 40)[0] + 64 + 24, len(small), size)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(small + fatbin_header(size - 16))
        for _ in range(entries):
            file.write(entry_header(PTX, 90, ZSTD, each, 8, 8))
            file.seek(each, 1)
        file.truncate()
    return path


TYPES = {"float": "f", "int64_t": "l", "int32_t": "i", "uint32_t": "j"}


def scan(type_, bits):
    """The symbol of ns::scan<type_, bits>."""
    return f"_ZN2ns4scanI{TYPES[type_]}Li{bits}EEEvPT_"


def manifest(types, bits, mangled=True):
    """The manifest of a spec of ns::scan<IdxT, PqBits>."""
    rows = [{"name": f"ns::scan<{t}, {b}>", "key": {"IdxT": t, "PqBits": str(b)}, "unit": "u.cu",
             **({"mangled": scan(t, b)} if mangled else {})} for t in types for b in bits]
    return {"version": 1, "name": "scan", "language": "cuda", "kind": "kernel", "mode": "objects",
            "axes": [{"name": "IdxT", "labels": list(types)}, {"name": "PqBits", "labels": list(map(str, bits))}],
            "counts": {"product": len(rows) + 7, "invalid": 4, "served": 3, "omitted": 0, "jit": 0,
                       "built": len(rows)},
            "rules": [{"name": "fits", "rows": 4}], "instances": rows,
            "units": [{"file": "u.cu", "headers": [], "flags": [], "architectures": []}]}


def ninja_log(commands, version=5):
    """`commands` are (start, end, output), in the order in which they ended."""
    return f"# ninja log v{version}\n" + "".join(
        f"{start}\t{end}\t{1000 + line}\t{output}\t{line + 1:x}\n"
        for line, (start, end, output) in enumerate(commands))


def report(instgen, *arguments, **options):
    return json.loads(instgen("audit", *arguments, "--json", **options).stdout)


def by_name(items):
    return {item["name"]: item for item in items}


def findings(found, kind):
    return [finding for finding in found["findings"] if finding["kind"] == kind]
