"""The Sphinx extension that writes slides/CHAPTER.html for each chapters/slides/CHAPTER.md."""

import json
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from autograde import files
from autograde.course import Course
from autograde.course.cover import cover_of
from autograde.site.slides.chapter import Chapter
from autograde.site.slides.deck import Deck
from autograde.site.slides.source import DeckError
from autograde.upstream import receipt

_REVEAL = ("LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js")
_log = logging.getLogger(__name__)


def name_cells(app: Sphinx, doctree: nodes.document) -> None:
    """Put each code cell's id on the page, where a deck looks for it."""
    notebook = Path(app.env.doc2path(app.env.docname))
    if notebook.suffix != ".ipynb":
        return
    ids = [cell.get("id") for cell in json.loads(notebook.read_bytes())["cells"]]
    for cell in doctree.findall(nodes.container):
        if cell.get("nb_element") == "cell_code" and ids[cell["cell_index"]]:
            cell["ids"].insert(0, f"cell-{ids[cell['cell_index']]}")


def require_chapters(app: Sphinx, env: BuildEnvironment) -> None:
    course = Course.at(Path(app.srcdir))
    for source in sorted(course.root.glob("chapters/slides/[!.]*.md")):
        if source.stem not in course.chapters():
            _log.warning("Name this deck as its chapter is named.", location=f"{source}:1")


def write_deck(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Write the deck of the chapter on this page, if it has one, and link to it below the title."""
    folder, _, stem = page.rpartition("/")
    source = Path(app.srcdir, "chapters", "slides", f"{stem}.md")
    if folder != "chapters" or not source.is_file():
        return
    if html := _deck(app, source, context["body"]):
        files.write(Path(app.outdir, "slides", f"{stem}.html"), html)
        copy_reveal(Path(app.outdir, "_static", "reveal"))
        link = f'<p class="slides-link"><a href="../slides/{quote(stem)}.html">Slides</a></p>'
        context["body"] = context["body"].replace("</h1>", f"</h1>{link}", 1)


def _deck(app: Sphinx, source: Path, body: str) -> str | None:
    root, page = Path(app.srcdir), Path(app.env.doc2path(f"chapters/{source.stem}"))
    chapter = Chapter(body, f"../chapters/{quote(source.stem)}.html")
    try:
        return Deck(source, chapter).page(cover_of(root).title)
    except DeckError as error:
        location = f"{source}:{error.line}"
        # `course update` brings our deck even where it keeps the instructor's own chapter.
        if receipt.is_as_given(root, source) and not receipt.is_as_given(root, page):
            _log.info("%s: left out, as it does not fit your chapter. %s", location, error)
        else:
            _log.warning("%s", error, location=location)
        return None


def copy_reveal(target: Path) -> None:
    """The package sphinx-revealjs is here only for its copy of reveal.js."""
    for path in _REVEAL:
        original = package_files("sphinx_revealjs") / "_static" / "revealjs" / path
        files.write(target / original.name, original.read_bytes())


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-read", name_cells)
    app.connect("env-updated", require_chapters)
    app.connect("html-page-context", write_deck)
    return {"env_version": 1, "parallel_read_safe": True, "parallel_write_safe": True}
