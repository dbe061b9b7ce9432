"""The map of the course: the table of contents, with a picture for each chapter."""

from dataclasses import dataclass
from pathlib import Path

from docutils import nodes
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel, ConfigDict, PositiveInt
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging

from autograde import files
from autograde.site.front.figures import figures_of, named_figure
from autograde.site.front.pictures import MODES, coloured, pictures
from autograde.site.numbering import chapter_number

_log = logging.getLogger(__name__)
_templates = Environment(
    loader=PackageLoader("autograde.site.front"), autoescape=True, undefined=StrictUndefined
)


class Choice(BaseModel):
    """What the front page says about a chapter. Without one, it gets its first figure."""

    model_config = ConfigDict(extra="forbid")
    cell: str = ""
    panel: PositiveInt = 1
    text: str = ""


@dataclass(frozen=True)
class Link:
    address: str
    title: str


@dataclass(frozen=True)
class Card:
    link: Link
    number: str
    text: str
    pictures: dict[str, str]  # an address for each mode, if the chapter has a figure


@dataclass(frozen=True)
class Part:
    caption: str
    cards: list[Card]
    others: list[Link]  # the pages that are no chapters


class ChapterMap:
    def __init__(self, app: Sphinx, page: str, place: nodes.Element) -> None:
        self._app, self._page, self._place = app, page, place

    def html(self) -> str:
        tables = self._app.env.get_doctree(self._app.config.root_doc).findall(addnodes.toctree)
        return _templates.get_template("map.html").render(parts=list(map(self._part, tables)))

    def _part(self, table: addnodes.toctree) -> Part:
        titles = self._app.env.titles
        part = Part(table.get("caption") or "", [], [])
        for own_title, page in table["entries"]:
            if page not in titles:  # a link to another site
                continue
            address = self._app.builder.get_relative_uri(self._page, page)
            link = Link(address, own_title or titles[page].astext())
            if chapter_number(link.title) or page.rpartition("/")[2][0].isdigit():
                part.cards.append(self._card(page, link))
            else:
                part.others.append(link)
        return part

    def _card(self, page: str, link: Link) -> Card:
        choice = self._place["choices"].get(page.removeprefix("chapters/"), Choice())
        number = chapter_number(link.title)
        title = link.title.removeprefix(f"{number}. ")
        picture = self._picture(page, choice)
        addresses = {mode: self._write(page, picture, mode) for mode in MODES} if picture else {}
        return Card(Link(link.address, title), number, choice.text, addresses)

    def _picture(self, page: str, choice: Choice) -> str | None:
        env = self._app.env
        if choice.cell and (figure := named_figure(env, page, choice.cell, self._place)):
            panels = pictures(figure)
            if choice.panel <= len(panels):
                return panels[choice.panel - 1]
            problem = f"The figure {choice.cell} of {page} has no panel {choice.panel}."
            _log.warning("%s", problem, location=self._place)
        every = (each for figure in figures_of(env, page).values() for each in pictures(figure))
        return next(every, None)

    def _write(self, page: str, picture: str, mode: str) -> str:
        path = f"_images/map/{page}-{mode}.svg"
        files.write(Path(self._app.outdir, path), coloured(picture, mode))
        return "../" * self._page.count("/") + path
