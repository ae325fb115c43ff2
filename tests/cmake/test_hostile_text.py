"""Labels, rule names and `why` texts stay text, whatever they would mean to C, CMake or HTML."""

import html.parser
import json

from project import spec_with
from support import run

LABELS = ['a"quote', "b*/ int x; /*", "c;d", "e%s%n%", "f\\", "g??/", "h${x}@y@$<z>", "i]=]]] [",
          "j\nk\t", "l é \U0001F600", "m{{name}}", "n</script><!--<u>&amp;", "o#p // q", "r, N=1", "s'"]
WHY = " ".join(LABELS) + " \\"
RULE = 'x"*/;%d]]\\'
SPEC = spec_with(
    description=WHY,
    axes=[{"name": "T", "types": {label: f"char[{n + 1}]" for n, label in enumerate(LABELS)}},
          {"name": "N", "values": [1, 2, 3, 4]}],
    rules=[{"name": RULE, "require": "N != 2", "why": WHY},
           {"name": RULE + "2", "when": "N == 3", "use": {"N": 1}, "why": WHY}])

# Prints each label's answer, and what the table says of its invalid, served and omitted rows.
MAIN = """\
#include "demo.h"
#include <stdio.h>
int main(void) {
    demo_key key;
    for (size_t i = 0; demo_list(i, &key); i++) {
        instgen_entry entry;
        if (demo_find(&key, &entry) != INSTGEN_OK)
            return 1;
        printf("%d", ((int (*)(void))entry.function)());
        for (key.N = 2; key.N <= 4; key.N++) {
            char text[4096];
            demo_explain(&key, text, sizeof text);
            printf("\\1%s", text);
        }
        printf("\\2");
    }
}
"""


class Page(html.parser.HTMLParser):
    """The tags of a page, and each of its texts."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_they_pass_through_cmake_c_html_and_the_stored_files(project, instgen):
    project.write({"demo.json": SPEC, "main.c": MAIN,
                   "typed.cpp": '#include "demo.hpp"\n#include "demo_extern.hpp"\n'})
    project.configure("""
        add_executable(app main.c typed.cpp)
        set_target_properties(app PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
        target_compile_options(app PRIVATE -Wall -Wextra -Wpedantic -Werror)
        instgen_add(app SPEC demo.json UNITS 2 ONLY [==[N < 4 || T == 'c;d' && T == 'i]=]]] [']==])
        """)
    project.build()
    rows = [row.split("\1") for row in run(project.binary / "app").stdout.split("\2")[:-1]]
    assert [int(row[0]) for row in rows] == [100 * n + 101 for n in range(len(LABELS))]
    for label, (_, invalid, served, omitted) in zip(LABELS, rows):
        assert all(f"T={label}, N=" in text for text in (invalid, served, omitted))
        assert RULE in invalid and WHY in invalid and WHY in served and "'c;d'" in omitted

    manifest = json.loads((project.output() / "demo.manifest.json").read_text())
    assert manifest["axes"][0]["labels"] == LABELS
    project.reconfigure()  # which reads the layout back
    assert project.compiled() == []

    plan = json.loads(instgen("plan", project.source / "demo.json", "--json", "--rows").stdout)
    assert [row["key"]["T"] for row in plan["rows"] if row.get("rule") == RULE] == LABELS
    explained = instgen("explain", project.source / "demo.json", f"T={LABELS[3]}", "N=2",
                        status=None)
    assert WHY in explained.stdout

    instgen("audit", project.binary, "--html", project.binary / "audit.html")
    page = Page(project.binary / "audit.html")
    assert "u" not in page.tags
    assert [label for label in LABELS if label.isprintable() and label not in page.texts] == []
    [data] = [json.loads(text) for text in page.texts if text.strip().startswith('{"templates"')]
    assert [label for label in LABELS
            if label.isprintable() and json.dumps(label) not in json.dumps(data["specs"])] == []
