"""Builds a generated "c++" spec called demo, and compiles callers against it."""

from driver import WARNINGS, host_spec
from support import run, write

# CHECK ends the program, with the line, unless its condition holds. SAYS looks in the last error.
CHECKS = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CHECK(...) do { if (!(__VA_ARGS__)) { \
    printf("line %d: %s\nlast error: %s\n", __LINE__, #__VA_ARGS__, demo_last_error()); exit(1); } } while (0)
#define SAYS(text) CHECK(strstr(demo_last_error(), text))
#define REFUSED(call, text) do { CHECK((call) == INSTGEN_BAD_ARGUMENT); SAYS(text); } while (0)
"""


class Project:
    """The output of one spec over one header."""

    def __init__(self, instgen, folder, code, *options, **members):
        self.folder, self.out, self.objects = folder, folder / "out", None
        self.header = write(folder / "code.hpp", "#pragma once\n#include <stdint.h>\n" + code)
        self.spec = write(folder / "demo.json", host_spec(**members))
        instgen("generate", self.spec, "-o", self.out, "--units", "1", *options)

    def compile(self, source, *flags, compiler=None, status=0):
        """Compiles a file to SOURCE.o."""
        compiler = compiler or ("gcc" if source.suffix == ".c" else "g++")
        return run(compiler, *WARNINGS, "-I", self.out, "-I", self.folder, *flags, "-c", source,
                   "-o", f"{source}.o", status=status)

    def build(self):
        """The objects of the units and the table."""
        if not self.objects:
            sources = [self.out / line for line in (self.out / "demo.sources").read_text().split()]
            for source in sources:
                self.compile(source, "-fPIC")
            self.objects = [f"{source}.o" for source in sources]
        return self.objects

    def source(self, name, body, header=None, before=""):
        """Writes a program whose main() is `body`."""
        header = header or ("demo.h" if name.endswith(".c") else "demo.hpp")
        return write(self.folder / name,
                     f'#include "{header}"\n{CHECKS}{before}\nint main(void) {{\n{body}\nreturn 0;\n}}\n')

    def run(self, name, body, *flags, compiler=None, **text):
        """Runs such a program, and returns the symbols that its own object defines."""
        source = self.source(name, body, **text)
        self.compile(source, *flags, compiler=compiler)
        run("g++", "-pthread", f"{source}.o", *self.build(), "-o", self.folder / "main")
        run(self.folder / "main")
        return run("nm", "-C", "--defined-only", f"{source}.o").stdout

    def errors(self, name, body, **text):
        """The error lines of a program that must not compile."""
        result = self.compile(self.source(name, body, **text), "-fsyntax-only", status=1)
        return [line for line in result.stderr.splitlines() if "error:" in line]
