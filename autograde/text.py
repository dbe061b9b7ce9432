"""Turn bytes into text, and make any text safe to store and show."""

import re
import unicodedata
from dataclasses import dataclass

from charset_normalizer import from_bytes

# The candidates, by preference. With more code pages, a short sheet with "Søren" passes for
# cp1250. Latin-1 has a character for every byte, so any code page is written back as it came.
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_PREFERENCE = {"ascii": 0, "utf_8": 0, "cp1252": 1, "latin_1": 2} | dict.fromkeys(_WIDE, 3)

# A candidate must decode the whole file, but only the start is judged for "chaos", and leniently:
# base64, symbols and emoji are text, and a run of control characters is not.
_SAMPLE, _MOST_CHAOS = 64, 3.0


@dataclass(frozen=True)
class Text:
    content: str
    encoding: str  # the Python codec that writes the file back, with its byte order mark


def decode(data: bytes) -> Text | None:
    """The text in a file, or None if it is not text."""
    matches = from_bytes(
        data,
        cp_isolation=list(_PREFERENCE),
        steps=1,
        chunk_size=_SAMPLE,
        threshold=_MOST_CHAOS,
        preemptive_behaviour=False,  # a "coding:" line in a cell says nothing about the file
    )
    if not matches:
        return None
    match = min(matches, key=lambda match: _PREFERENCE[match.encoding])
    if match.encoding in ("ascii", "utf_8"):
        return Text(str(match), "utf-8-sig" if match.bom else "utf-8")
    return Text(str(match), match.encoding.replace("_", "-"))


def without_surrogates(text: str) -> str:
    """`text` with "?" for each half of a character, which no file or database can hold."""
    return text.encode(errors="replace").decode()


def printable(text: str) -> str:
    """`text` without control characters, and without bytes that are not valid Unicode."""
    text = unicodedata.normalize("NFC", without_surrogates(text))
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", text)
