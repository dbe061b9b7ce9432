"""Comparing names that have been through different systems."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=2**14)
def fold(text: str) -> str:
    """Only the letters and digits of `text`, without case or accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


def clearly_differ(a: str, b: str) -> bool:
    """Whether two names share no word. Beyond ASCII, an encoding may have garbled one of them."""
    if not (a + b).isascii() or "?" in a + b or not (fold(a) and fold(b)):
        return False
    ours, theirs = (
        {fold(word) for word in [name, *re.split(r"[\s,_-]+", name)]} for name in (a, b)
    )
    return not (ours & theirs) - {""}
