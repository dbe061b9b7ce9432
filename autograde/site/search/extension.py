"""The Sphinx extension that puts this search in the place of Sphinx's own."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config

from autograde.site.search import passages
from autograde.site.search.index import TEMPLATES, write_index

FOLDER = "_search"
# The theme has every page load Sphinx's whole index, and no setting stops it.
_SPHINX_SCRIPTS = re.compile(
    r'<script src="[^"]*\b(searchindex|searchtools|language_data)\.js"></script>'
)


def add_files(app: Sphinx, config: Config) -> None:
    config.templates_path = [*config.templates_path, str(TEMPLATES)]
    app.add_css_file("search.css")
    app.add_js_file("search-landing.js", loading_method="defer")


def turn_off_sphinx_search(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False


def name_glossary_terms(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Give each term an id, so that a link can lead to it."""
    if page != passages.GLOSSARY:
        return
    for term in doctree.findall(nodes.term):
        term["ids"] = term["ids"] or [nodes.make_id(f"term {term.astext()}")]


def search_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    yield "search", {}, "course-search.html"


def index_site(app: Sphinx, error: Exception | None) -> None:
    """Start from nothing, so that a page that has been left out leaves no trace."""
    site = Path(app.outdir)
    shutil.rmtree(site / FOLDER, ignore_errors=True)
    if error or app.builder.name != "html":
        return
    found = []
    for page in sorted(app.env.found_docs):
        html = (site / f"{page}.html").read_text(encoding="utf-8")
        found += passages.read(page, html, str(app.env.doc2path(page)).endswith(".ipynb"))
    write_index(found, site / FOLDER)


def drop_sphinx_scripts(app: Sphinx, error: Exception | None) -> None:
    for page in Path(app.outdir).rglob("*.html"):
        html, dropped = _SPHINX_SCRIPTS.subn("", page.read_text(encoding="utf-8"))
        if dropped:
            page.write_text(html, encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", add_files)
    app.connect("builder-inited", turn_off_sphinx_search)
    app.connect("doctree-resolved", name_glossary_terms)
    app.connect("html-collect-pages", search_page)
    app.connect("build-finished", index_site, priority=900)  # after others have edited the pages
    app.connect("build-finished", drop_sphinx_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
