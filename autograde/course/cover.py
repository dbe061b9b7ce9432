"""The course's title and author: from `course.toml`, or else from `_config.yml`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from autograde.course import settings
from autograde.errors import CourseError

OUR_TITLE = "From Probability to Classifiers"


@dataclass(frozen=True)
class Cover:
    title: str
    author: str  # may be empty


def cover_of(root: Path) -> Cover:
    chosen, path = settings.load(root / "course.toml"), root / "_config.yml"
    config = read_yaml(path) if path.exists() else {}
    title = chosen.title or config.get("title") or OUR_TITLE
    author = chosen.author or config.get("author") or ""
    return Cover(_one_line(title), _one_line(author))


def read_yaml(path: Path) -> dict[str, Any]:
    """One of Jupyter Book's two files of settings."""
    try:
        with path.open("rb") as file:
            values = yaml.safe_load(file) or {}
    except yaml.YAMLError as error:
        raise CourseError(f"{path.name} is not valid YAML: {error}") from None
    if not isinstance(values, dict):
        raise CourseError(f"{path.name} should hold settings, in lines such as `name: value`.")
    return values


def _one_line(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return " ".join(text.split())
