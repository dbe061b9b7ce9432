"""Folding a notebook's cells as the site does."""

import re
from importlib.resources import files

from autograde.course.edition.pages import Cell

_FOLDED_OUTPUT = {"solution", "hide-cell", "hide-output", "remove-cell", "remove-output"}
_FOLDED_INPUT = {"solution", "hide-cell", "hide-input", "remove-cell", "remove-input"}
_MAGIC = "%%folded"

# Without this, jupyterlab-myst gives every equation a number, and not that of the site.
_FRONT_MATTER = "---\nnumbering:\n  equation: false\n---\n"


def for_reader(cells: list[Cell]) -> list[Cell]:
    """The cells without outputs, and folded as their tags ask."""
    folded, dropdown = [], "Solution"
    for cell in cells:
        dropdown = [dropdown, *re.findall(r"\{dropdown\} +(.+)", cell["source"])][-1]
        folded.append(_folded(cell, dropdown))
    if folded and folded[0]["cell_type"] == "markdown" and folded[0]["source"][:3] != "---":
        folded[0]["source"] = _FRONT_MATTER + folded[0]["source"]
    if any(cell["source"].startswith(_MAGIC) for cell in folded):
        first_code = [cell["cell_type"] for cell in folded].index("code")
        folded.insert(first_code, _definition_of_magic())
    return folded


def _folded(cell: Cell, dropdown: str) -> Cell:
    """JupyterLab shows a folded cell's first line, and unfolds its output whenever it runs."""
    tags = cell["metadata"].get("tags", [])
    metadata: dict[str, object] = {"tags": tags} if tags else {}
    if _FOLDED_INPUT.intersection(tags):
        metadata["jupyter"] = {"source_hidden": True}
    folded = cell | {"metadata": metadata}
    if cell["cell_type"] == "code":
        folded |= {"outputs": [], "execution_count": None}
        if _FOLDED_OUTPUT.intersection(tags):
            title = dropdown if "solution" in tags else "The cell above"
            folded["source"] = f"{_MAGIC} {title}\n{cell['source']}"
    return folded


def _definition_of_magic() -> Cell:
    """The notebook carries it, so that it works with whichever pack the reader has installed."""
    source = (files("autograde") / "templates" / "folded.py").read_text(encoding="utf-8")
    cell = {"cell_type": "code", "id": "folded", "metadata": {"tags": ["hide-input"]}}
    return _folded(cell | {"source": source.strip()}, "")
