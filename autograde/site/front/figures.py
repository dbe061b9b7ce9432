"""Find a figure in a chapter that Sphinx has read, so that the front page needs no copy of it."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from autograde.upstream import receipt

_FIGURE = re.compile(r'<figure [^>]*class="fp fp-figure')
_log = logging.getLogger(__name__)


def figures_of(env: BuildEnvironment, page: str) -> dict[str, str]:
    """The HTML of each cell's first figure, by the cell's id and in the order of the page."""
    found: dict[str, str] = {}
    for cell in env.get_doctree(page).findall(nodes.container):
        if cell.get("nb_element") != "cell_code":
            continue
        name = cell["ids"][0].removeprefix("cell-") if cell["ids"] else str(cell["cell_index"])
        for output in cell.findall(nodes.raw):
            if _FIGURE.match(output.astext()):
                found.setdefault(name, output.astext())
    return found


def named_figure(env: BuildEnvironment, page: str, cell: str, asker: nodes.Element) -> str | None:
    """The figure of this cell. If there is none, the build fails at `asker`, as a rule."""
    figures = figures_of(env, page)
    if cell not in figures:
        there = ", ".join(figures) or "none"
        problem = f"{page} has no cell with a figure and the id {cell}. There are: {there}."
        # `course update` brings our front page even where it keeps the instructor's own chapter.
        is_excused = _is_as_given(env, env.config.root_doc) and not _is_as_given(env, page)
        _log.log("INFO" if is_excused else "WARNING", "%s", problem, location=asker)
    return figures.get(cell)


def _is_as_given(env: BuildEnvironment, page: str) -> bool:
    return receipt.is_as_given(Path(env.srcdir), Path(env.doc2path(page)))
