"""Reading a time as people and systems write it. One that is unclear is refused, never guessed."""

import re
from datetime import datetime
from functools import cache

from babel.dates import get_day_names, get_month_names
from dateutil import parser

_LANGUAGES = ("de", "fr", "nl", "es")  # beside English


@cache
def _words() -> parser.parserinfo:
    months = [get_month_names(locale=language) for language in _LANGUAGES]
    days = [get_day_names(locale=language) for language in _LANGUAGES]
    english = parser.parserinfo

    class Words(parser.parserinfo):
        MONTHS = [(*en, *(m[i] for m in months)) for i, en in enumerate(english.MONTHS, 1)]
        WEEKDAYS = [(*en, *(d[i] for d in days)) for i, en in enumerate(english.WEEKDAYS)]
        JUMP = [*english.JUMP, "Uhr", "de"]

    return Words()


def plausible(time: datetime) -> datetime:
    if not 1970 <= time.year < 3000:
        raise ValueError("its year cannot be right")
    time.utcoffset()  # raises ValueError beyond a day
    return time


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
        return plausible(parser.parse(text, words, dayfirst=bool(numeric and numeric[2] == ".")))
    except OverflowError:
        raise ValueError("a number in it is too large") from None


def parse_if_clear(text: str) -> datetime | None:
    try:
        return parse(text)
    except ValueError:
        return None
