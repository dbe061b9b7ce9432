"""The reader's edition of the chapters: notebooks that read in JupyterLab as the site does."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograde.course import settings
from autograde.course.edition.cells import for_reader
from autograde.course.edition.links import Links
from autograde.course.edition.pages import SITE_ONLY, Page, listed, read_page
from autograde.course.edition.side_files import side_files

Assignments = Mapping[str, Mapping[str, bytes]]  # what students receive of each, by path


def folder_name(root: Path) -> str:
    """The chapters lie beside the assignments, one of which may have taken the name."""
    name = "chapters"
    while (root / "solutions" / name).exists():
        name = f"_{name}"
    return name


def together(root: Path, assignments: Assignments) -> dict[str, bytes]:
    """The chapters and their side files, by their paths from the folder of the `assignments`."""
    sources = listed(root)
    pages = _read(sources)
    beside = side_files(root / "chapters", pages.values())
    local = {f"chapters/{path}": f"chapters/{path}" for path in beside}
    local |= {name: f"{name}.ipynb" for name in pages}
    for name, own in assignments.items():
        if notebooks := sorted(path for path in own if path.endswith(".ipynb") and "/" not in path):
            local[f"assignments/{name}"] = f"{name}/{notebooks[0]}"
    links = Links(pages, local, set(sources), _book_url(root))
    written = {
        f"{name.removeprefix('chapters/')}.ipynb": _notebook(page, links)
        for name, page in pages.items()
    }
    return {f"{folder_name(root)}/{path}": data for path, data in (beside | written).items()}


def apart(root: Path, on_site: set[str]) -> dict[str, bytes]:
    """Each page as a notebook without neighbours, by its name. It links only to the site."""
    pages = _read(listed(root))
    links = Links(pages, {}, on_site, _book_url(root))
    return {name: _notebook(page, links) for name, page in pages.items()}


def _read(sources: Mapping[str, Path]) -> dict[str, Page]:
    return {name: read_page(name, path) for name, path in sources.items() if name not in SITE_ONLY}


def _book_url(root: Path) -> str:
    return settings.load(root / "course.toml").book_url


def _notebook(page: Page, links: Links) -> bytes:
    cells: list[dict[str, Any]] = []
    for cell in for_reader(page.cells):
        if cell["cell_type"] == "markdown":
            cell = cell | {"source": links.rewritten(cell["source"], page)}
        cells.append(cell | {"source": cell["source"].splitlines(keepends=True)})
    notebook = {"cells": cells, "metadata": page.metadata, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
