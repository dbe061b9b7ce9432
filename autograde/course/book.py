"""The headings of the course's book, to which hints and feedback link.

A target is written as "CHAPTER#ANCHOR", or as "CHAPTER" alone.
"""

import html
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PurePosixPath

import yaml
from docutils.nodes import make_id

from autograde.check.checks_file import Section
from autograde.course.folder import Course

_FENCED = re.compile(r"^(```+|~~~+|:::+).*?^\1[ \t]*$", flags=re.M | re.S)
_HEADING = re.compile(r"^(?:\((?P<label>.+)\)=\s*\n)?#{1,6} +(?P<title>.+?)(?: +#+)? *$", re.M)
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")


def chapter_number(title: str) -> str:
    """As in "8" for "8. Logistic regression". Empty for a page without a number."""
    found = re.match(r"(\d+|[A-Z])\.\s", title)
    return found[1] if found else ""


def section(course: Course, target: str, book_url: str) -> Section | None:
    """The section `target` of the book at `book_url`. None if the book does not have it."""
    chapter, anchor = _split(target)
    headings = _headings(course, chapter)
    if anchor not in headings:
        return None
    title = ": ".join(dict.fromkeys([headings[""], headings[anchor]]))
    url = f"{book_url.rstrip('/')}/chapters/{chapter}.html#{anchor}" if book_url else ""
    return Section(title, url)


def lacks_heading(course: Course, target: str) -> bool:
    """Whether the chapter is in the book, but has no such heading."""
    chapter, anchor = _split(target)
    headings = _headings(course, chapter)
    return bool(headings) and anchor not in headings


def _split(target: str) -> tuple[str, str]:
    """An anchor may be spelt as the heading is, so "naïve-bayes" leads to "naive-bayes"."""
    chapter, _, anchor = target.partition("#")
    return chapter, make_id(anchor) or anchor


def _headings(course: Course, chapter: str) -> dict[str, str]:
    """Each heading by its anchor on the site. Empty if the chapter is not in the book."""
    is_omitted = chapter in course.settings.omit_chapters
    if not chapter or is_omitted or not is_listed(course.root, chapter):
        return {}
    for suffix in (".ipynb", ".md"):
        path = course.root / "chapters" / f"{chapter}{suffix}"
        if path.is_file():
            return _headings_in(path.read_text(encoding="utf-8", errors="replace"), suffix)
    return {}


@lru_cache(maxsize=64)
def _headings_in(content: str, suffix: str) -> dict[str, str]:
    """The chapter's title has the empty anchor too. Of two equal headings, the first counts."""
    text = _markdown_of(content) if suffix == ".ipynb" else content
    headings: dict[str, str] = {}
    for found in _HEADING.finditer(_FENCED.sub("", text)):
        title = html.unescape(_LINK.sub(r"\1", found["title"]))
        for anchor in ("", make_id(title), make_id(found["label"] or "")):
            headings.setdefault(anchor, title)
    return headings


def _markdown_of(notebook: str) -> str:
    """Empty if it is damaged, which is for `course book` to report."""
    try:
        cells = json.loads(notebook)["cells"]
        return "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    except (ValueError, KeyError, TypeError):
        return ""


def is_listed(root: Path, chapter: str) -> bool:
    """Whether the table of contents has this page of chapters/."""
    contents = root / "_toc.yml"
    if not contents.is_file():
        return True
    page = PurePosixPath("/chapters", chapter)
    return any(page.match(f"/{pattern}") for pattern in _pages(contents.read_bytes()))


@lru_cache(maxsize=4)
def _pages(contents: bytes) -> list[str]:
    """The files and patterns in a table of contents, less suffixes. Empty if it is damaged."""
    try:
        return [re.sub(r"\.(ipynb|md)$", "", page) for page in _entries(yaml.safe_load(contents))]
    except yaml.YAMLError:
        return []


def _entries(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        yield from (str(node[key]) for key in ("root", "file", "glob") if key in node)
        node = list(node.values())
    for inner in node if isinstance(node, list) else ():
        yield from _entries(inner)
