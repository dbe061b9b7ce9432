"""A course folder's note of the files that `course init` and `course update` gave it."""

import re
from pathlib import Path

from pydantic import BaseModel, ValidationError

import autograde
from autograde import files
from autograde.errors import CourseError
from autograde.upstream import history
from autograde.upstream.digest import digest

NAME = ".course-files.json"
FORMAT = 1


class _Header(BaseModel):
    format: int
    version: str  # of the program that wrote it


class _Receipt(_Header):
    files: dict[str, str]


def read(root: Path) -> dict[str, str]:
    """The digest of each file as it was given. Without a receipt, those of the first release."""
    if not (root / NAME).exists():
        return history.first_release()
    data = (root / NAME).read_bytes()
    try:
        header = _Header.model_validate_json(data)
        if header.format > FORMAT or _numbers(header.version) > _numbers(autograde.__version__):
            raise CourseError(
                f"This folder has the files of version {header.version}, which is newer than this "
                f"program ({autograde.__version__}). Upgrade it. Nothing was changed."
            )
        return _Receipt.model_validate_json(data).files
    except ValidationError:
        raise CourseError(
            f"{NAME} is damaged. Restore it, or delete it and run this again: no file that you "
            "edited is overwritten either way."
        ) from None


def is_as_given(root: Path, file: Path) -> bool:
    path = file.relative_to(root).as_posix()
    return read(root).get(path) == digest(path, file.read_bytes())


def write(root: Path, digests: dict[str, str]) -> None:
    in_order = dict(sorted(digests.items()))
    receipt = _Receipt(format=FORMAT, version=autograde.__version__, files=in_order)
    files.write(root / NAME, receipt.model_dump_json(indent=1) + "\n")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
