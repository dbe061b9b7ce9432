"""Every version of the course's files that a folder without a receipt may hold."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from autograde.upstream.digest import digest

PATH = Path(__file__).with_name("history.json")


def first_release() -> dict[str, str]:
    """The digest of each file that the first release's `course init` copied."""
    return dict(_stored()["first_release"])


def digests() -> dict[str, list[str]]:
    """The digests that each file has had since then."""
    return dict(_stored()["digests"])


def is_untouched(root: Path, path: str) -> bool:
    """Whether the course folder has this file as the project once had it."""
    file = root / path
    return file.is_file() and digest(path, file.read_bytes()) in digests().get(path, [])


@cache
def _stored() -> Any:
    return json.loads(PATH.read_bytes())
