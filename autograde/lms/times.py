"""Reading a time as people and systems write it. One that is unclear is refused, never guessed."""

import re
from datetime import datetime
from functools import cache

from babel.dates import get_day_names, get_month_names
from dateutil import parser

HEADINGS = (
    "Last modified (submission)",
    "Zuletzt geändert (Abgabe)",
    "submitted",
    "submitted at",
    "time",
)


@cache
def _words() -> parser.parserinfo:
    months, days = get_month_names(locale="de"), get_day_names(locale="de")

    class Words(parser.parserinfo):
        MONTHS = [(*en, months[i]) for i, en in enumerate(parser.parserinfo.MONTHS, 1)]
        WEEKDAYS = [(*en, days[i]) for i, en in enumerate(parser.parserinfo.WEEKDAYS)]
        JUMP = [*parser.parserinfo.JUMP, "Uhr"]

    return Words()


def parse(text: str) -> datetime:
    """The time as stated: naive unless it has an offset. A ValueError says why it is unclear."""
    if not (re.search(r"\d:\d\d", text) and re.search(r"\b\d{4}", text)):
        raise ValueError("it needs a four-digit year and a time of day")
    text = re.sub(r"(?:UTC|GMT)\s*(?=[+-]\d)", "", text)  # dateutil would invert these offsets
    words = _words()
    for word in re.findall(r"(?<![A-Za-z])[A-Z]{3,5}\b", text):
        if not (words.utczone(word) or words.month(word) or words.weekday(word) is not None):
            raise ValueError("a zone's abbreviation can mean several things")
    numeric = re.search(r"(?<![\d./-])(\d{1,2})([./-])(\d{1,2})\2\d{4}", text)
    either = {int(numeric[1]), int(numeric[3])} if numeric and numeric[2] != "." else set()
    if len(either) == 2 and max(either) <= 12:
        raise ValueError("day and month could be either way round")
    try:
        return parser.parse(text, words, dayfirst=bool(numeric and numeric[2] == "."))
    except OverflowError:
        raise ValueError("a number in it is too large") from None
