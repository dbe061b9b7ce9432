"""Small pieces of the sentences that a student reads."""

from collections.abc import Iterable


def in_code(text: str, longest: int = 90) -> str:
    """`text` in backticks, on one line, and cut short if it is long."""
    line = " ".join(text.replace("`", "'").split())
    return f"`{line}`" if len(line) <= longest else f"`{line[:longest]}...`"


def joined(items: Iterable[str]) -> str:
    """ "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def shaped(shape: tuple[int, ...]) -> str:
    """Completes a sentence such as "It is ..."."""
    return f"an array of shape {shape}" if shape else "a single number"
