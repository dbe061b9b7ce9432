"""Counts and lists, as they read in a sentence."""


def counted(count: int, noun: str) -> str:
    """As in "1 day" and "2 days"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
