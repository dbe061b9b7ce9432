"""The Sphinx extension with the directives `chapter-figure` and `chapter-map`.

Each leaves a mark, which is filled in once all the chapters have been read.
"""

import re
from collections.abc import Iterable
from pathlib import Path

import yaml
from docutils import nodes
from pydantic import TypeAdapter, ValidationError
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from autograde.course import Course
from autograde.site.front.chapter_map import ChapterMap, Choice
from autograde.site.front.figures import named_figure


class FigureMark(nodes.General, nodes.Element):
    """Its children are the caption."""


class MapMark(nodes.General, nodes.Element):
    pass


class FigureDirective(SphinxDirective):
    """`{chapter-figure} CHAPTER CELL` shows that cell's figure, with the body for a caption."""

    required_arguments = 2
    has_content = True

    def run(self) -> list[nodes.Node]:
        chapter, cell = self.arguments
        _require_chapters(self, [chapter])
        mark = FigureMark(page=f"chapters/{chapter}", cell=cell)
        self.set_source_info(mark)
        self.state.nested_parse(self.content, self.content_offset, mark)
        return [mark]


class MapDirective(SphinxDirective):
    """`{chapter-map}`, whose body is YAML with a `Choice` for any of the chapters."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        try:
            body = yaml.load("\n".join(self.content), yaml.BaseLoader) or {}
            mark = MapMark(choices=TypeAdapter(dict[str, Choice]).validate_python(body))
        except yaml.YAMLError as error:
            raise self.error(f"The map is not valid YAML: {error}") from None
        except ValidationError as error:
            first = error.errors()[0]
            where = ": ".join(map(str, first["loc"]))
            raise self.error(
                f"In the map, {where}: {first['msg']}. "
                "Write CHAPTER: {cell: ID, panel: NUMBER, text: WORDS}, or any part of that."
            ) from None
        _require_chapters(self, mark["choices"])
        self.set_source_info(mark)
        return [mark]


def _require_chapters(directive: SphinxDirective, names: Iterable[str]) -> None:
    """Those that the course leaves out, or has deleted, are known too."""
    known = Course.at(Path(directive.env.srcdir)).chapters()
    for name in names:
        if name not in known:
            raise directive.error(f"There is no chapter {name}. There are: {', '.join(known)}.")


def fill_marks(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for figure in list(doctree.findall(FigureMark)):
        figure.replace_self(_figure(app, figure))
    for place in list(doctree.findall(MapMark)):
        place.replace_self(_html(ChapterMap(app, page, place).html()))


def _figure(app: Sphinx, mark: FigureMark) -> list[nodes.Node]:
    """Nothing, if the course leaves the chapter out."""
    is_there = mark["page"] in app.env.found_docs
    html = named_figure(app.env, mark["page"], mark["cell"], mark) if is_there else None
    if html is None:
        return []
    before, after = re.split("<figcaption.*?</figcaption>", html, maxsplit=1, flags=re.S)
    opening = _html(f'<div class="chapter-figure">{before}<figcaption>')
    return [opening, *mark.children, _html(f"</figcaption>{after}</div>")]


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("chapter-figure", FigureDirective)
    app.add_directive("chapter-map", MapDirective)
    app.connect("doctree-resolved", fill_marks)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
