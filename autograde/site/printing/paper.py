"""Change what a reader would click, unfold or drag into something that works on paper."""

import re
from dataclasses import dataclass
from string import ascii_lowercase
from urllib.parse import quote

from bs4 import NavigableString, Tag

from autograde.site.printing.markup import piece
from autograde.site.printing.pages import Page

_SCREEN_ONLY = (
    ".tag_hide-input details.above-input, .slides-link, .screen-only, .map-list, .only-dark"
)
_VERBS = (
    "Change|Choose|Click|Drag|Draw|Find|Increase|Lower|Make|Move|Pick|Press|Raise|Reset|Select|"
    "Set|Slide|Step|Switch|Tap|Try|Turn|Use|Widen"
)
_SENTENCE = re.compile(r"[.?!]\)?\s+(?=[A-Z])")
_INSTRUCTION = re.compile(rf"(?:{_VERBS})\b|[^.?!]*\b(?:[Dd]rag|sliders?|button|menu)\b")


@dataclass(frozen=True)
class Choice:
    letter: str
    answer: Tag
    explanation: Tag
    is_right: bool


def adapt(page: Page, book_url: str) -> None:
    for unwanted in page.article.select(_SCREEN_ONLY):
        unwanted.decompose()
    for figure in page.article.find_all("figure", class_="fp-interactive"):
        address = f"{book_url.rstrip('/')}/{quote(page.path)}#{figure.get('id', '')}"
        _recaption(figure, address if book_url else "")
    _move_quick_checks(page)
    _move_solutions(page)
    for holder in (page.article, *page.answers):
        for fold in holder.find_all("details"):
            _unfold(fold)


def _recaption(figure: Tag, address: str) -> None:
    """Say where the figure moves, just before the caption first asks the reader to move it."""
    caption = figure.find_all("figcaption")[0]
    caption = (caption.find_all("p") or [caption])[-1]
    note = piece("live_note", address=address)
    starts_sentence = True
    for text in list(caption.children):
        if isinstance(text, NavigableString):
            starts = [len(text) - len(text.lstrip())] if starts_sentence else []
            starts += [found.end() for found in _SENTENCE.finditer(text)]
            for start in starts:
                if _INSTRUCTION.match(text, start):
                    text.replace_with(text[:start], note, " ", text[start:])
                    return
        is_link = isinstance(text, Tag) and text.name == "a"
        starts_sentence = is_link or text.get_text().endswith((".", "?"))
    caption.extend([" ", note])


def _move_quick_checks(page: Page) -> None:
    for count, check in enumerate(page.article.find_all("div", class_="fp-check"), start=1):
        for label in check.select(".fp-spoken, p > strong:first-child"):
            label.decompose()
        folds = zip(ascii_lowercase, check.find_all("details"), strict=False)
        choices = [
            Choice(letter, fold.find_all("summary")[0], fold.find_all("p")[0], _is_right(fold))
            for letter, fold in folds
        ]
        number = f"{page.number}.{count}" if page.number else str(count)
        values = {"anchor": f"quick-check-{count}", "number": number, "choices": choices}
        check.replace_with(piece("quick_check", question=check.find("p"), **values))
        page.answers.append(piece("quick_answer", **values))


def _is_right(fold: Tag) -> bool:
    return "fp-right" in fold.get_attribute_list("class")


def _move_solutions(page: Page) -> None:
    for count, fold in enumerate(page.article.find_all("details", class_="sd-dropdown"), start=1):
        summary = fold.find_all("summary")[0]
        title = " ".join(summary.get_text().split())
        if not title.startswith("Solution"):
            continue
        anchor = f"printed-exercise-{count}"
        pointer = piece("solution_pointer", anchor=anchor)
        exercise = fold.find_previous_sibling()
        if exercise and "exercise" in exercise.get_attribute_list("class"):
            exercise.append(pointer)
        else:
            fold.insert_before(pointer)
        summary.decompose()
        solution = piece("solution", anchor=anchor, title=title)
        solution.extend(list(fold.extract().children))
        page.answers.append(solution)


def _unfold(fold: Tag) -> None:
    is_code = "hide" in fold.get_attribute_list("class")
    for summary in fold.find_all("summary", recursive=False):
        if is_code:  # it says "Show the code"
            summary.decompose()
        else:
            summary.name, summary.attrs = "div", {"class": "fold-title"}
    fold.name, fold["class"] = "div", "" if is_code else "fold"
