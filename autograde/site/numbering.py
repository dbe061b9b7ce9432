"""The Sphinx extension that numbers equations and figures, and marks optional sections."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from autograde.course.book import chapter_number

_FIGURE = '<figure class="fp fp-figure'  # how the templates of lib.page begin


def _prefix(doctree: nodes.document) -> str:
    title = doctree.next_node(nodes.title)
    number = chapter_number(title.astext()) if title else ""
    return f"{number}." if number else ""


def switch_off_sphinx_numbers(app: Sphinx, config: Config) -> None:
    """Sphinx would count the chapters in the menu, of which some may be left out."""
    config.math_numfig = False


def number_equations(app: Sphinx, doctree: nodes.document) -> None:
    known, prefix = app.env.domaindata["math"]["objects"], _prefix(doctree)
    labelled = [block for block in doctree.findall(nodes.math_block) if block.get("label")]
    for count, equation in enumerate(labelled, start=1):
        equation["number"] = f"{prefix}{count}"
        known[equation["label"]] = (app.env.docname, equation["number"])


def number_figures(app: Sphinx, doctree: nodes.document) -> None:
    prefix = _prefix(doctree)
    figures = [raw for raw in doctree.findall(nodes.raw) if raw.astext().startswith(_FIGURE)]
    for count, figure in enumerate(figures, start=1):
        number = f"{prefix}{count}"
        anchor = nodes.make_id(f"figure {number}")
        label = f'<a class="figure-number" href="#{anchor}">Figure {number}</a> '
        html = figure.astext().replace("<figure ", f'<figure id="{anchor}" ', 1)
        figure[:] = [nodes.Text(re.sub("(<figcaption[^>]*>)", rf"\1{label}", html, count=1))]


def mark_optional_sections(app: Sphinx, doctree: nodes.document) -> None:
    anchors = set()
    for section in doctree.findall(nodes.section):
        if word := _word_optional(section):
            word.replace_self(nodes.inline("", "Optional", classes=["optional-mark"]))
            section["classes"].append("side-topic")  # Sphinx enlarges the class "optional"
            anchors.add(f"#{section['ids'][0]}")
    for link in app.env.tocs[app.env.docname].findall(nodes.reference):
        if link["anchorname"] in anchors:
            link += [nodes.Text(" "), nodes.inline("", "optional", classes=["optional-mark"])]


def _word_optional(section: nodes.section) -> nodes.emphasis | None:
    """The `*Optional.*` with which the section's first paragraph starts, if it does."""
    paragraphs = [child for child in section.children if isinstance(child, nodes.paragraph)]
    pieces = [piece for piece in paragraphs[0].children if piece.astext()] if paragraphs else []
    if pieces and isinstance(pieces[0], nodes.emphasis) and pieces[0].astext() == "Optional.":
        return pieces[0]
    return None


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", switch_off_sphinx_numbers)
    app.connect("doctree-read", number_equations)
    app.connect("doctree-read", number_figures)
    app.connect("doctree-read", mark_optional_sections, priority=600)  # once the contents exist
    # A new `env_version` makes Sphinx read again the pages that it has kept from an earlier build.
    return {"env_version": 1, "parallel_read_safe": True, "parallel_write_safe": True}
