"""The audit's CSV, Markdown and HTML, in which names stay text."""

import csv
import json
import os
import re
from html.parser import HTMLParser

import pytest

from fake_binaries import code, fatbin_of, host_object, manifest, ninja_log, scan
from support import needs_program, run, write

NAMES = ['</script><script>document.title="broken"</script>', '<img src=x onerror="alert(1)">', "<!--",
         '=HYPERLINK("x"),1', "@sum", "a|b`c*d*"]


@pytest.fixture
def build(tmp_path):
    """A build folder with a spec, a log, and kernels whose names are markup."""
    types, bits = ["int32_t", "int64_t"], [4, 8]
    kernels = {scan(t, b): code((t, b), b * 1024) for t in types for b in bits}
    folder = tmp_path / "build"
    write(folder / "a.o", host_object(fatbin_of({**kernels, **{name: code(name) for name in NAMES}})))
    write(folder / "scan.manifest.json", manifest(types, bits))
    write(folder / "scan.sources", "")
    write(folder / ".ninja_log", ninja_log([(0, 1000, "a.o"), (0, 4000, NAMES[0])]))
    return folder


def test_csv_is_one_rectangle_without_formulas(instgen, build):
    rows = list(csv.DictReader(instgen("audit", build, "--csv", "-", "--top", "1").stdout.splitlines()))
    assert all(None not in row and None not in row.values() for row in rows)
    templates = {row["name"]: row["code_bytes"] for row in rows if row["table"] == "templates"}
    assert templates == {"ns::scan": "24576", **{"'" * (name[0] in "=@") + name: "1024" for name in NAMES}}
    assert [(row["name"], row["factor"]) for row in rows if row["position"] == "PqBits"] == [("8", "2"), ("4", "2")]


def test_csv_has_the_savings(instgen, build):
    write(build / "b.o", host_object(fatbin_of({scan("int32_t", 4): code(0)})))
    rows = csv.DictReader(instgen("audit", build, "--csv", "-").stdout.splitlines())
    assert [(row["name"], row["findings"], row["saving_code_bytes"]) for row in rows if row["table"] == "savings"] == [
        ("duplicate", "1", "1024")]


def test_no_csv_field_is_too_long_for_a_spreadsheet(instgen, tmp_path):
    kernels = {**{scan("float", n): code(0) for n in range(4000)}, **{"x" * 40_000 + end: code(end) for end in "ab"}}
    instgen("audit", write(tmp_path / "a.fatbin", fatbin_of(kernels)), "--csv", tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert max(len(field) for row in rows for field in row.values()) < 32_768
    assert len({row["name"] for row in rows if row["table"] == "templates"}) == 3
    items, = (json.loads(row["items"]) for row in rows if row["table"] == "findings")
    assert items[-1] == f"and {4000 - len(items)} more"


def test_findings_come_first_and_long_names_keep_their_differences(instgen, tmp_path):
    long = "".join(f"24a_policy_with_a_name_no{letter}" for letter in "abcdef")
    kernels = {f"_Z6kernelI{long}Li{n}E{long.upper()}Li{n + 70}EEvv": code(0) for n in (41, 42, 43)}
    text = instgen("audit", write(tmp_path / "a.fatbin", fatbin_of(kernels))).stdout
    assert text.split("\n\n")[1].startswith("Findings")
    names = re.findall(r"^ +[-=] (.*)", text, re.MULTILINE)
    assert [re.findall(r"\d+", name) for name in names] == [[str(n), str(n + 70)] for n in (42, 41, 43, 41)]
    assert all(name.startswith("kernel<") and len(name) <= 90 for name in names)


def test_markdown_has_no_markup_from_names(instgen, build):
    text = instgen("audit", build, "--markdown", "-").stdout
    assert not re.search(r"[<`*]", re.sub(r"\\.|<br>", "", text))
    table = text.split("## Kernel templates\n\n")[1].split("\n\n")[0].splitlines()
    cells = [re.split(r"(?<!\\)\|", line) for line in table]
    assert {len(row) for row in cells} == {9}
    assert {re.sub(r"\\(.)", r"\1", row[-2].strip()) for row in cells[2:]} == {"ns::scan", *NAMES}


def test_top_and_template_choose_what_is_shown(instgen, build):
    text = instgen("audit", build, "--top", "2").stdout
    assert "and 5 more" in text and "The axes of scan" in text and "The arguments" not in text
    assert "The arguments of ns::scan" in instgen("audit", build, "--template", "scan").stdout
    assert "contains 'scan<int'" in instgen("audit", build, "--template", "scan<int").stderr


def test_a_pipe_is_written_in_place(instgen, build, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    instgen("audit", build, "--markdown", tmp_path / "pipe")
    assert os.read(reader, 15) == b"# instgen audit"
    os.close(reader)


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("option", ["--save-baseline", "--csv"])
def test_a_link_stays_a_link(instgen, build, tmp_path, link, option):
    file = write(tmp_path / "shared" / "sizes", "old")
    link(file, tmp_path / "link")
    instgen("audit", build, option, tmp_path / "link")
    assert file.samefile(tmp_path / "link") and "ns::scan" in file.read_text()


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.elements.append({"tag": tag, **dict(attrs)})

    def handle_data(self, data):
        self.texts.append(data)

    def styles(self, name):
        """The title and the numbers in the style of each element of a class."""
        return [(element.get("title", "").split("\n")[0],
                 {key: float(value) for key, value in re.findall(r"(\w+): ([\d.]+)(?:px|%)", element["style"])})
                for element in self.elements if name in (element.get("class") or "").split()]


def check_markup(page):
    tags = [element["tag"] for element in page.elements]
    assert tags.count("script") == 2 and "img" not in tags
    assert not any("src" in element or "href" in element for element in page.elements)
    assert set(NAMES) <= set(page.texts) and "broken" not in page.texts


def test_the_page_is_whole_and_the_same_each_time(instgen, build):
    text = instgen("audit", build, "--html", "-").stdout
    check_markup(Page(text))
    assert text == instgen("audit", build, "--html", "-").stdout


# Shows the kernel templates, keeps a copy of that map, puts what a search finds into the title, and opens the largest.
CLICKS = """<script>
const menu = document.querySelector("select");
menu.value = [...menu.options].find(option => option.text === "kernel templates").value;
menu.onchange();
const before = document.querySelector(".map").cloneNode(true);
const box = document.getElementById("search"), type = text => { box.value = text; box.oninput(); };
type("@SUM");
document.title = [...document.querySelectorAll("section:not([hidden]) :is(tr:not([hidden]) td.name, .map > .tile)")]
    .map(element => element.title.split("\\n")[0] || element.textContent).join(" ");
type("");
document.querySelector(".tile").click();
document.body.append(before);
document.currentScript.remove();
</script></body>"""


@needs_program("chromium")
def test_chromium_draws_the_treemap_the_funnel_and_the_timeline(instgen, build, tmp_path):
    file = write(tmp_path / "a.html", instgen("audit", build, "--html", "-").stdout.replace("</body>", CLICKS))
    result = run("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                 "--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr",
                 f"--user-data-dir={tmp_path}/profile", "--dump-dom", file.as_uri())
    assert "CONSOLE" not in result.stderr
    page = Page(result.stdout)
    check_markup(page)
    assert "@sum @sum" in page.texts
    areas = {title: style["width"] * style["height"] for title, style in page.styles("tile")}
    assert [areas["ns::scan"] / areas[name] for name in NAMES] == pytest.approx([24] * len(NAMES), rel=0.01)
    assert areas["argument 2=8"] / areas["argument 2=4"] == pytest.approx(2, rel=0.01)
    assert "argument 1 costs 2 times" in areas
    assert [round(style["width"] * 11 / 100) for _, style in page.styles("bar")] == [11, 7, 4, 4]
    assert {title: style["width"] for title, style in page.styles("job")} == {"a.o": 25, NAMES[0]: 100}
