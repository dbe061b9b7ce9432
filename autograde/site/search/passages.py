"""A built page as passages, each of which can be one hit: a section, or an entry in a list."""

import posixpath
import re
from dataclasses import dataclass, field
from enum import StrEnum
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag

from autograde.site.numbering import chapter_number
from autograde.site.search.sentences import Sentence, sentences

GLOSSARY = "chapters/glossary"

# Most of a page's bytes, and none of its prose. Parsing them would take most of the time.
_BULK = re.compile(r"<(script|style|svg|pre)\b.*?</\1>", re.DOTALL)
_NOT_PROSE = (
    ".headerlink, .figure-number, .slides-link, .assignment-link, .toctree-wrapper, div.math, "
    ".chapter-map, "
    ".fp-stage, .fp-check, .live-cell, .live-bar, summary, button, noscript, template, [hidden]"
)
_READING_LIST = "In other books"  # a chapter's section that names topics, and explains none
_BLOCKS = ("p", "li", "dd", "figcaption")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class Kind(StrEnum):
    """The groups of hits. templates/course-search.html names and orders them."""

    CHAPTER = "chapter"
    REFERENCE = "reference"
    LIBRARY = "library"
    ASSIGNMENT = "assignment"


@dataclass(eq=False)
class Passage:
    page: str  # as Sphinx names it
    title: str  # the page's
    kind: Kind
    anchor: str
    heading: str
    is_entry: bool  # of the glossary or the library
    sentences: list[Sentence] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)  # an entry's, as page and anchor


def read(page: str, html: str, is_notebook: bool) -> list[Passage]:
    start, end = html.find("<article"), html.rfind("</article>")
    article = BeautifulSoup(_BULK.sub("", html[start:end]), "html.parser")
    for tag in article.select(_NOT_PROSE):
        tag.extract()
    title = _heading(article)
    kind = _kind(page, is_chapter=is_notebook or bool(chapter_number(title)))

    found: dict[str, Passage] = {}
    for block in article.find_all(_BLOCKS):
        owner = _owner(block)
        if owner is None or block.find(_BLOCKS):
            continue
        anchor, is_entry = str(owner["id"]), owner.name == "dt"
        if anchor not in found:
            heading = _entry_name(owner) if is_entry else _heading(owner)
            its_kind = Kind.REFERENCE if heading == _READING_LIST else kind
            found[anchor] = Passage(page, title, its_kind, anchor, heading, is_entry)
        if is_entry:
            found[anchor].links += _take_links(page, block)
        found[anchor].sentences += sentences(block, _is_aside(block))
    return [passage for passage in found.values() if passage.sentences]


def _kind(page: str, is_chapter: bool) -> Kind:
    if page.startswith("assignments/") or page == "chapters/assignments":
        return Kind.ASSIGNMENT
    if page == "chapters/library":
        return Kind.LIBRARY
    return Kind.CHAPTER if is_chapter else Kind.REFERENCE


def _owner(block: Tag) -> Tag | None:
    """The nearest term or section above `block` to which a link can lead."""
    for tag in (block, *block.parents):
        owner = tag.find_previous_sibling("dt") if tag.name == "dd" else tag
        if isinstance(owner, Tag) and owner.name in ("dt", "section") and owner.has_attr("id"):
            return owner
    return None


def _heading(section: Tag) -> str:
    heading = section.find(_HEADINGS)
    parts = sentences(heading, is_aside=False) if isinstance(heading, Tag) else []
    return " ".join(" ".join(part.prose for part in parts).split())


def _entry_name(term: Tag) -> str:
    """A function goes by its full name, without its parameters."""
    return str(term["id"]) if "sig" in term.get_attribute_list("class") else term.get_text().strip()


def _take_links(page: str, block: Tag) -> list[tuple[str, str]]:
    """A glossary's links to the chapters are no part of its sentences."""
    if page != GLOSSARY:
        return []
    targets = []
    for link in block.find_all("a", href=True):
        address = urlsplit(str(link["href"]))
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(address.path)))
        targets.append((path.removesuffix(".html"), unquote(address.fragment)))
        if re.fullmatch(r"Chapter \d+|Refresher", link.get_text()):
            link.extract()
    return targets


def _is_aside(block: Tag) -> bool:
    return any(
        tag.name in ("figcaption", "table", "details")
        or "exercise" in tag.get_attribute_list("class")
        for tag in (block, *block.parents)
    )
