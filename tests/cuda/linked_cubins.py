"""Reads the machine code of linked rows from a kernel cache."""

import struct

import jit_program as jit


def code_sections(cubin):
    """The machine code of each kernel of a cubin, by its symbol."""
    offset, = struct.unpack_from("<Q", cubin, 0x28)
    count, names = struct.unpack_from("<HH", cubin, 0x3c)
    sections = [struct.unpack_from("<IIQQQQ", cubin, offset + 64 * i) for i in range(count)]
    named = {cubin[sections[names][4] + s[0]:].split(b"\0")[0].decode(): cubin[s[4]:s[4] + s[5]]
             for s in sections}
    return {name[6:]: code for name, code in named.items() if name.startswith(".text.")}


def linked_code(instgen, folder, *options):
    """Precompiles the table, and gives the machine code in the cache by instance."""
    instgen("precompile", jit.table_object(folder), "--arch", "90", *options,
            env={"INSTGEN_JIT_CACHE": folder / "kernels"})
    found = []
    for path in (folder / "kernels").iterdir():
        key, _, rest = path.read_bytes()[16:].partition(b"\0")
        if key.startswith(b"linked "):
            symbol, _, cubin = rest.partition(b"\0")
            found.append((key.decode().split("\n")[0][7:], code_sections(cubin)[symbol.decode()]))
    return found
