"""Links and equation numbers, rewritten so that they work in JupyterLab."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote, unquote

from autograde.course.edition.pages import CODE, EQUATION, Page, Place

_PIECES = re.compile(
    r"\{(?P<role>eq|ref|doc|download)\}`(?:(?P<words>[^`<]*?)\s*<)?(?P<name>[^`<>]+)>?`"
    rf"|{CODE}|{EQUATION}|\\.|\$[^$]+\$"
    r"|(?P<bang>!?)\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r'\((?:<(?P<spaced>[^<>\n]*)>|(?P<address>[^()\s]*))(?:\s+"[^"]*")?\)',
    re.M | re.S,
)
_IS_EXTERNAL = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.I).match


@dataclass(frozen=True)
class Links:
    """A link leads to a file that the reader has, or else to the site, or else becomes text."""

    pages: Mapping[str, Page]
    local: Mapping[str, str]  # the reader's copy of a page or a file, by its name in the book
    on_site: set[str]
    book_url: str

    def rewritten(self, text: str, page: Page) -> str:
        return _PIECES.sub(partial(self._piece, page), text)

    def _piece(self, page: Page, found: re.Match[str]) -> str:
        address = found["spaced"] or found["address"]
        if found["label"] in page.labels:
            return f"$${found['tex'].rstrip()}\n\\tag*{{{page.labels[found['label']].title}}}\n$$"
        if found["role"] and not _IS_EXTERNAL(found["name"]):
            return self._link(page, found["words"] or "", found["name"])
        if address is not None and not _IS_EXTERNAL(address):
            return self._link(page, found["text"], unquote(address), found["bang"])
        return found[0]

    def _link(self, page: Page, text: str, target: str, bang: str = "") -> str:
        name, place = self._find(page, target)
        address = self._address(page, name, place)
        if not text and not bang:
            text = place.title
        return f"{bang}[{text}]({address})" if address else text

    def _find(self, page: Page, target: str) -> tuple[str, Place]:
        """The name of the page or file that is meant, and the place in it."""
        path, _, anchor = target.partition("#")
        if not path and anchor in page.headings:
            return page.name, page.headings[anchor]
        for other in (page, *self.pages.values()):
            if place := other.labels.get(path or anchor):
                return other.name, place
        path = posixpath.join(posixpath.dirname(page.name), path) if path else page.name
        name = re.sub(r"\.(ipynb|md)$", "", posixpath.normpath(path).lstrip("/"))
        if name not in self.pages:
            return name, Place("", anchor, posixpath.basename(name))
        other = self.pages[name]
        return name, (other.labels | other.headings).get(anchor, Place("", anchor, other.title))

    def _address(self, page: Page, name: str, place: Place) -> str:
        if name in self.local:
            path = posixpath.relpath(self.local[name], posixpath.dirname(page.name))
            return quote(path) + (f"#cell-id={place.cell}" if place.cell else "")
        if self.book_url and name in self.on_site:
            anchor = f"#{quote(place.anchor)}" if place.anchor else ""
            return f"{self.book_url.rstrip('/')}/{quote(name)}.html{anchor}"
        return ""
