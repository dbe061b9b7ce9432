"""Printing. Markup is off, so that a student's name is only ever text."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table

from autograde.wording import listed

T = TypeVar("T")

console = Console(markup=False, highlight=False, emoji=False)


def say(text: str, style: str | None = None) -> None:
    console.print(text, style=style, soft_wrap=True)


def warn(text: str) -> None:
    say(text, "yellow")


def say_names(
    heading: str, names: Sequence[str], speak: Callable[[str], None] = say, most: int | None = None
) -> None:
    """One line with a count and the names, unless there are none."""
    if names:
        speak(f"{heading} ({len(names)}): {listed(names, most)}")


def short(path: Path) -> str:
    """`path` as seen from the current folder."""
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    yield from track(
        items, description, total, console=console, transient=True, disable=not console.is_terminal
    )


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    shown = Table(box=box.SIMPLE_HEAD)
    for column in columns:
        shown.add_column(column, overflow="fold")
    for row in rows:
        shown.add_row(*row)
    console.print(shown)
