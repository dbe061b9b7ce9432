"""Counts and lists, as they read in a sentence."""

from collections.abc import Sequence

from autograde.text import printable


def counted(count: int, noun: str) -> str:
    """As in "1 day" and "2 days"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(names: Sequence[str], most: int | None = None) -> str:
    """As in "ada; bob; and 3 more". Names may hold commas."""
    if most is None or len(names) <= most:
        return printable("; ".join(names))
    return f"{listed(names[:most])}; and {len(names) - most} more"
