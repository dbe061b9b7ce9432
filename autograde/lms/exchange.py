"""nbgrader's exchange: its folder `inbound`, and the receipt that comes with each submission."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

from dateutil import parser

from autograde.lms.origin import Origin
from autograde.lms.plain import Plain
from autograde.lms.sheet import Sheet
from autograde.lms.system import Claim, Download

RECEIPT = ("timestamp.txt", "submission_secret.txt")

_FILE = re.compile(r"([^/.][^/]*)\+([^/+]+)\+(\d{4}-\d\d-\d\d [^/+]+)(?:\+[^/]+)?/(.+)")


class Exchange(Plain):
    """Its students are those of plain folders, which is what `nbgrader collect` makes of them."""

    download = "nbgrader's exchange"

    def claims(self, download: Download) -> list[Claim]:
        """Each student's latest submission."""
        found = [match for path in download.paths if (match := _FILE.fullmatch(path))]
        ours = [match for match in found if match[2] == download.assignment]
        latest = dict(sorted((match[1], match[3]) for match in ours))
        counted = {match[0] for match in ours if match[3] == latest[match[1]]}
        claims = [Claim(m[0], m[1], Origin(), m[4]) for m in ours if m[0] in counted]
        rest = [path for path in download.paths if found and path not in counted]
        return claims + [Claim(path, "", Origin(), "") for path in rest]

    def recognises(self, sheet: Sheet) -> bool:
        return False


def with_receipt(origin: Origin, receipt: Mapping[str, str]) -> Origin:
    """`origin`, with the receipt's files and the time that they state."""
    return replace(origin, time=_time(receipt.get("timestamp.txt", "")), receipt=dict(receipt))


def _time(text: str) -> datetime | None:
    """nbgrader's stamps are in UTC unless they say otherwise. An unreadable one is no time."""
    try:
        time = parser.parse(text) if re.match(r"\s*\d{4}-\d\d-\d\d", text) else None
    except (ValueError, OverflowError):
        return None
    return time and (time if time.tzinfo else time.replace(tzinfo=UTC)).astimezone(UTC)
