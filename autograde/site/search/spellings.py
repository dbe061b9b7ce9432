"""Other ways to type the words of the book: in American spelling, and without their hyphens."""

import re
from collections import Counter

from autograde.site.search.sentences import words

# These may also make non-words, such as "exercize", which nobody will type.
_AMERICAN = {
    r"(?<=\w{3})([iy])s(?=e|ing|ation|able)": r"\1z",
    r"(?<=\w{3})our": "or",
    r"tre(?=s?$)": "ter",
    r"tr(?=ed$|ing$)": "ter",
    r"(?<=\w{2}[ae])ll(?=ed|ing)": "l",
    r"amme(?=s?$)": "am",
    r"ence(?=s?$)": "ense",
}


def spellings(text: str) -> dict[str, str]:
    """What a reader may type, and what `text` has in its place."""
    compounds = [" ".join(words(found)) for found in re.findall(r"\w+(?:[-_]\w+)+", text)]
    uses = Counter(words(text) + compounds)
    others = {}
    for ours in sorted(uses):
        joined = ours.replace(" ", "")
        for typed in (joined, *(re.sub(*rule, joined) for rule in _AMERICAN.items())):
            if uses[typed] < uses[ours] and typed.isalpha():  # a quotation may have either
                others[typed] = ours
    return others
