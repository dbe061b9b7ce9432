"""The book's pages as lists of cells, with the places in them to which a link can lead."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from docutils.nodes import make_id

from autograde.course import book, settings
from autograde.errors import CourseError

Cell = dict[str, Any]  # as in a notebook's file, with its source in one string

# What these pages show is made while the site is built.
SITE_ONLY = {f"chapters/{stem}" for stem in ("index", "assignments", "library", "sample_exam")}

# A fenced block is code unless it is a directive, such as {note}.
CODE = (
    r"^[ \t]*(?P<fence>`{3,}|~{3,})(?![`~]|\{(?!code))[^\n]*\n.*?^[ \t]*(?P=fence)[ \t]*$"
    r"|(?<!`)(?P<ticks>`{1,2})[^`].*?(?P=ticks)"
)
EQUATION = r"\$\$(?P<tex>.+?)\$\$(?:[ \t]*\((?P<label>[^()\s]+)\))?"

_EQUATIONS = re.compile(f"{CODE}|{EQUATION}", re.M | re.S)
_HEADINGS = re.compile(
    r"^(?P<fence>```+|~~~+|:::+).*?^(?P=fence)[ \t]*$"
    r"|^(?:\((?P<target>[^\n]+)\)=\s*\n)?#{1,6} +(?P<title>[^\n]+)",
    re.M | re.S,
)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


@dataclass(frozen=True)
class Place:
    cell: str  # its id, or nothing for the top of the page
    anchor: str  # on the site
    title: str  # a heading, or an equation's number in brackets


@dataclass
class Page:
    name: str  # as in "chapters/08_logistic_regression"
    metadata: dict[str, Any]
    cells: list[Cell]
    headings: dict[str, Place] = field(default_factory=dict)  # by MyST's anchors
    labels: dict[str, Place] = field(default_factory=dict)  # which hold in the whole book

    @property
    def title(self) -> str:
        return next((place.title for place in self.headings.values()), self.name)


def listed(root: Path) -> dict[str, Path]:
    """The files in chapters/ that are pages of the site, by the names of those."""
    omitted = settings.load(root / "course.toml").omit_chapters
    found = {}
    for path in public_files(root / "chapters"):
        stem = path.relative_to(root / "chapters").with_suffix("").as_posix()
        if path.suffix in (".ipynb", ".md") and stem not in omitted and book.is_listed(root, stem):
            found[f"chapters/{stem}"] = path
    return found


def public_files(folder: Path) -> Iterator[Path]:
    """Not the lecturer's slides, nothing hidden, and nothing that is a link into solutions/."""
    secret = [(folder / "slides").resolve(), (folder.parent / "solutions").resolve()]
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.is_file() and not is_hidden and not any(map(path.resolve().is_relative_to, secret)):
            yield path


def read_page(name: str, path: Path) -> Page:
    """Each heading starts a cell, to which JupyterLab can follow a link.

    Equations do not, because jupyterlab-myst draws the whole notebook again for every cell.
    """
    try:
        notebook = _load(path)
        cells = [part for cell in notebook["cells"] for part in _split(cell)]
        metadata = {"kernelspec": notebook["metadata"].get("kernelspec", _KERNEL)}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(
            f"{name}{path.suffix} cannot be read ({error}). Mend it, or take it out of _toc.yml."
        ) from None
    page = Page(name, metadata, [cell | {"id": f"cell-{i}"} for i, cell in enumerate(cells)])
    prose = [cell for cell in page.cells if cell["cell_type"] == "markdown"]
    for cell in prose:
        _note_heading(page, cell)
    _note_equations(page, prose)
    return page


def _load(path: Path) -> dict[str, Any]:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        return json.loads(text)
    if _FRONT_MATTER.match(text) and "{code-cell}" in text:
        from myst_nb.core.read import read_myst_markdown_notebook  # slow to import

        return read_myst_markdown_notebook(text, path=path)
    cell = {"cell_type": "markdown", "metadata": {}, "source": _FRONT_MATTER.sub("", text)}
    return {"cells": [cell], "metadata": {}}


def _split(cell: Cell) -> Iterator[Cell]:
    """The parts of a cell. There are none if it only serves the authors."""
    text, tags = "".join(cell["source"]), cell["metadata"].get("tags", [])
    is_code = cell["cell_type"] == "code"
    is_check = re.search(r"^\s*(assert\b|[\w.]*assert_\w+\()", text, re.M)
    if "remove-cell" in tags and (is_check or not is_code):
        return
    if cell["cell_type"] != "markdown":
        yield {**cell, "source": text}
        return
    cuts = [found.start() for found in _HEADINGS.finditer(text) if found["title"]]
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        if text[start:end].strip():
            yield {**cell, "source": text[start:end].strip("\n")}


def _note_heading(page: Page, cell: Cell) -> None:
    found = _HEADINGS.match(cell["source"])
    if not found or not found["title"]:
        return
    title = found["title"].strip()
    place = Place(cell["id"], make_id(title), title)
    words = re.sub(r"\$.*?\$|(?<=\])\(.*?\)", "", title)  # as MyST makes an anchor
    anchor = first = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
    repeats = 0
    while anchor in page.headings:
        repeats += 1
        anchor = f"{first}-{repeats}"
    page.headings[anchor] = place
    if found["target"]:
        page.labels[found["target"]] = place


def _note_equations(page: Page, prose: list[Cell]) -> None:
    number = book.chapter_number(page.title)
    labelled = [
        (cell["id"], found["label"])
        for cell in prose
        for found in _EQUATIONS.finditer(cell["source"])
        if found["label"]
    ]
    for count, (cell, label) in enumerate(labelled, start=1):
        title = f"({number}.{count})" if number else f"({count})"
        page.labels[label] = Place(cell, make_id(f"equation-{label}"), title)
