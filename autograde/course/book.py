"""The headings of the course's book, to which hints and feedback link."""

import json
import re
from functools import cache
from pathlib import Path

from docutils.nodes import make_id

from autograde.check.checks_file import Section
from autograde.course.folder import Course
from autograde.errors import CourseError


def has_section(course: Course, target: str) -> bool:
    """Whether the book has `target`, which is written as "CHAPTER#ANCHOR"."""
    chapter, _, anchor = target.partition("#")
    return anchor in _headings(course.root / "chapters" / f"{chapter}.ipynb")


def section(course: Course, target: str, book_url: str) -> Section:
    """The section `target` of the book at `book_url`, or its chapter if the heading has gone."""
    chapter, _, anchor = target.partition("#")
    headings = _headings(course.root / "chapters" / f"{chapter}.ipynb")
    if not headings:
        raise CourseError(f"{target} is not in the book.")
    title = headings[""]
    if anchor and anchor in headings:
        title += f": {headings[anchor]}"
    url = f"{book_url.rstrip('/')}/chapters/{chapter}.html#{anchor}" if book_url else ""
    return Section(title, url)


@cache
def _headings(chapter: Path) -> dict[str, str]:
    """Each heading by its anchor on the site. The chapter's title has the empty anchor."""
    if not chapter.is_file():
        return {}
    cells = json.loads(chapter.read_bytes())["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    titles = re.findall(r"^#{1,3} (.+)$", text, flags=re.M)
    anchors = ["", *map(make_id, titles[1:])]
    return dict(zip(anchors, titles, strict=False))
