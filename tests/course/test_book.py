import json
import re
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from autograde.course import Course, book

TEXT = """# Classifiers
## Naïve Bayes
### Bayes' rule, again
## The $L_2$ penalty, with `np.sum`
## See [the paper](https://example.org/x) &amp; more ##
```python
# A comment
```
(a-label)=
## Größe
"""


@pytest.fixture
def course(tmp_path):
    for folder in ("solutions", "chapters"):
        (tmp_path / folder).mkdir()
    notebook = {"cells": [{"cell_type": "markdown", "source": TEXT}]}
    (tmp_path / "chapters" / "one.ipynb").write_text(json.dumps(notebook))
    return Course.at(tmp_path)


@pytest.mark.parametrize("anchor", ["naive-bayes", "naïve-bayes"])
def test_a_section_has_a_title_and_an_address(course, anchor):
    section = book.section(course, f"one#{anchor}", "https://example.org/")
    assert section.title == "Classifiers: Naïve Bayes"
    assert section.url == "https://example.org/chapters/one.html#naive-bayes"
    assert book.section(course, "one", "").title == "Classifiers"


@pytest.mark.sweep
def test_anchors_are_those_of_the_built_page(course, tmp_path):
    settings = 'extensions = ["myst_parser"]\nmyst_enable_extensions = ["dollarmath"]'
    (tmp_path / "conf.py").write_text(f"{settings}\nmyst_heading_anchors = 3")
    (tmp_path / "index.md").write_text(TEXT, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "sphinx", "-q", ".", "out"], cwd=tmp_path, check=True)
    page = (tmp_path / "out" / "index.html").read_text("utf-8")
    anchors = re.findall(r'<(?:section|span)[^>]* id="([^"]+)"', page)
    assert len(anchors) == 7
    assert [book.section(course, f"one#{a}", "b").url.partition("#")[2] for a in anchors] == anchors


@pytest.mark.parametrize("target", ["one#gone", "one#a-comment"])
def test_a_missing_heading_is_a_fault_and_has_no_link(course, target):
    assert book.lacks_heading(course, target) and book.section(course, target, "") is None


@pytest.mark.parametrize(
    ("contents", "is_in_book"),
    [
        ("parts:\n- chapters:\n  - file: chapters/one", True),
        ("chapters:\n- file: chapters/one.ipynb", True),
        ("chapters:\n- glob: chapters/*", True),
        ("chapters:\n- file: chapters/two\n# - file: chapters/one", False),
        ("chapters: [", False),
    ],
)
def test_the_table_of_contents_decides(course, contents, is_in_book):
    (course.root / "_toc.yml").write_text(contents)
    assert bool(book.section(course, "one#naive-bayes", "")) == is_in_book
    assert book.lacks_heading(course, "one#gone") == is_in_book


def test_an_absent_chapter_is_no_fault_and_has_no_link(course):
    omitting = replace(course, settings=SimpleNamespace(omit_chapters=["one"]))
    (course.root / "chapters" / "damaged.ipynb").write_text("{")
    for one, target in ((omitting, "one#gone"), (course, "two#a"), (course, "damaged#a")):
        assert not book.lacks_heading(one, target) and book.section(one, target, "") is None
    assert book.section(omitting, "one#naive-bayes", "") is None
