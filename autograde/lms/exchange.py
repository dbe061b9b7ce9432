"""nbgrader's exchange: its folder `inbound`, and the receipt that comes with each submission."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from dateutil import parser

from autograde.lms import times
from autograde.lms.origin import Origin
from autograde.lms.plain import Plain
from autograde.lms.sheet import Sheet
from autograde.lms.system import Claim, Download

TIMESTAMP = "timestamp.txt"
RECEIPT = (TIMESTAMP, "submission_secret.txt")
DAMAGED_TIMESTAMP = f"{TIMESTAMP} is unreadable, so the time of this hand-in is not known."

_FILE = re.compile(r"(([^/.][^/]*)\+([^/+]+)\+(\d{4}-\d\d-\d\d [^/+]+)(?:\+[^/]+)?)/(.+)")


class Exchange(Plain):
    """Its students are those of plain folders, which is what `nbgrader collect` makes of them."""

    download = "nbgrader's exchange"

    def claims(self, download: Download) -> list[Claim]:
        found = [match for path in download.paths if (match := _FILE.fullmatch(path))]
        claims = [_claim(m, download.folder) for m in found if m[3] == download.assignment]
        claimed = {claim.source for claim in claims}
        rest = [path for path in download.paths if found and path not in claimed]
        return claims + [Claim(path, "", Origin(), "") for path in rest]

    def recognises(self, sheet: Sheet) -> bool:
        return False


def with_receipt(origin: Origin, receipt: Mapping[str, str], paths: list[str]) -> Origin:
    """`origin`, with the receipt's files, the time that they state, and the notebooks' names."""
    notebooks = tuple(path for path in paths if receipt and re.fullmatch(r"[^/]+\.ipynb", path))
    time = _time(receipt.get(TIMESTAMP, "")) or origin.time
    return replace(origin, time=time, receipt=dict(receipt), file_names=notebooks)


def _claim(match: re.Match[str], inbound: Path | None) -> Claim:
    folder, student, _, stamp, path = match.groups()
    doubt = ""
    if inbound and (owner := _owner(inbound / folder)) != student:
        doubt = f"This was handed in under the name {student}, but from the account {owner}."
    return Claim(match[0], student, Origin(time=_time(stamp)), path, doubt=doubt)


def _owner(folder: Path) -> str:
    try:
        return folder.owner()
    except (KeyError, OSError):
        return "of an unknown user"


def _time(text: str) -> datetime | None:
    """nbgrader's stamps are in UTC unless they say otherwise. An unreadable one is no time."""
    if not re.match(r"\s*\d{4}-\d\d-\d\d", text):
        return None
    try:
        stamp, zone = re.sub(r" \w+/\S+\s*$", "", text), text.split()[-1]  # as in Europe/Paris
        time = times.plausible(parser.parse(stamp))
        named = ZoneInfo(zone) if stamp != text else UTC
        return (time if time.tzinfo else time.replace(tzinfo=named)).astimezone(UTC)
    except (ValueError, OverflowError, KeyError, OSError):
        return None
