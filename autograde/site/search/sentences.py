"""A paragraph of a built page, cut into sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from bs4 import NavigableString, Tag
from markupsafe import escape

from autograde.formulas import mathml

_TOKEN = re.compile(r"\\\((?P<tex>.*?)\\\)|\s+|(?:(?!\\\()\S)+", re.DOTALL)
_ENDS_SENTENCE = re.compile(r"[.?!][”’\")]*$")
_STYLES = ("strong", "em", "code")


@dataclass(frozen=True)
class Token:
    text: str  # a word, a space, or a formula's TeX
    style: str  # one of _STYLES, "math" or ""


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[Token, ...]
    is_aside: bool  # in a caption, a table, an exercise or a fold
    row: tuple[str, str] | None  # in a table, the HTML of the cells before it and after it

    @cached_property
    def prose(self) -> str:
        """Its text without the formulas."""
        return "".join(token.text for token in self.tokens if token.style != "math")

    def phrases(self, style: str) -> list[str]:
        return [text for its_style, text in self._runs if its_style == style]

    @property
    def html(self) -> str:
        """The excerpt. Dots stand for the part that a displayed formula cuts off."""
        first, last = self.tokens[0], self.tokens[-1]
        before = "… " if first.text[0].islower() and first.style in ("", "strong") else ""
        after = "" if _ENDS_SENTENCE.search(last.text) else "&nbsp;…"
        own = "".join(_html(style, text) for style, text in self._runs)
        if self.row is None:
            return before + own + after
        left, right = self.row
        return (left and f"<span>{left} · </span>") + own + (right and f"<span> · {right}</span>")

    @cached_property
    def _runs(self) -> list[tuple[str, str]]:
        runs = groupby(self.tokens, lambda token: token.style)
        return [(style, "".join(token.text for token in run)) for style, run in runs]


def words(text: str) -> list[str]:
    """In lower case, and without a possessive ending. `words` in search.js does the same."""
    return re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", text.lower()))


def sentences(block: Tag, is_aside: bool) -> list[Sentence]:
    tokens = list(_tokens(block, ""))
    found: list[list[Token]] = [[]]
    for token, following in zip(tokens, [*tokens[1:], Token("", "")], strict=False):
        current = found[-1]
        if token.text != " ":
            current.append(token)
        elif current and _is_boundary(current, following):
            found.append([])
        elif current and following.text.strip():
            current.append(token)
    every = [Sentence(tuple(part), is_aside, _rest_of_row(block)) for part in found]
    return [sentence for sentence in every if words(sentence.prose)]


def _rest_of_row(block: Tag) -> tuple[str, str] | None:
    """A cell of a table seldom makes sense alone."""

    def shown(cells: list[Tag]) -> str:
        every = [Sentence(tuple(_tokens(cell, "")), is_aside=True, row=("", "")) for cell in cells]
        return " · ".join(sentence.html for sentence in every if sentence.tokens)

    cell = block.find_parent("td")
    if cell is None:
        return None
    return shown(cell.find_previous_siblings("td")[::-1]), shown(cell.find_next_siblings("td"))


def _is_boundary(before: list[Token], after: Token) -> bool:
    """A lone word, such as "Proof.", goes with the sentence that follows it."""
    if before[-1].style == "math" or not _ENDS_SENTENCE.search(before[-1].text):
        return False
    goes_on = after.style == "" and after.text[:1].islower()
    return not goes_on and any(token.text == " " for token in before)


def _tokens(tag: Tag, style: str) -> Iterator[Token]:
    for child in tag.children:
        if isinstance(child, Tag):
            yield from _tokens(child, child.name if child.name in _STYLES else style)
        elif type(child) is NavigableString:  # not a comment
            for match in _TOKEN.finditer(child):
                if match["tex"]:
                    yield Token(match["tex"], "math")
                else:
                    yield Token(match[0].strip() or " ", style)


def _html(style: str, text: str) -> str:
    if style == "math":
        formula = mathml(text, False)
        return formula if formula.startswith("<math") else "…"
    return f"<{style}>{escape(text)}</{style}>" if style else str(escape(text))
