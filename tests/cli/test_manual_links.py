"""The manual's links, and the names of its pages in the code, lead somewhere."""

import re

import pytest

from support import ROOT

NOTES = ["README.md", "CONTRIBUTING.md", "generator/README.md", "templates/kernels/README.md"]
PAGES = [*NOTES, *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)


def anchors(page):
    """Those that GitHub gives the headings. A repeated one is numbered."""
    names = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
             for heading in re.findall(r"^#+ (.*)", prose(page), re.M)]
    return {f"{name}-{names[:i].count(name)}".removesuffix("-0") for i, name in enumerate(names)}


@pytest.mark.parametrize("name", PAGES)
def test_each_link_has_its_file_and_heading(name):
    page, broken = ROOT / name, []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or anchor and anchor not in anchors(target):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\]\(([^)#]+)\)", prose(ROOT / "README.md"))
    assert set(PAGES) - set(linked) == {"README.md"}


def test_the_code_names_only_pages_that_exist():
    named = set()
    for folder in ["generator", "python", "scripts", "specs", "templates", "tests"]:
        for file in (ROOT / folder).rglob("*"):
            if file.is_file() and not {"__pycache__", "build", "fixtures"} & set(file.relative_to(ROOT).parts):
                named.update(re.findall(r"\bdocs/[\w-]+\.md", file.read_text(errors="replace")))
    assert named and named - set(PAGES) == set()
