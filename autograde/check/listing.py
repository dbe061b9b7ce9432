"""A student's own code with some lines marked, for the notebook and the feedback alike."""

import html
from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Listing:
    code: str
    marked: Collection[int]  # by the numbers that are shown
    first_line: int = 1

    def text(self) -> str:
        return "\n".join(f"{self._gutter(number)}{line}" for number, line in self._lines())

    def html(self) -> str:
        """The inside of a `pre` element."""
        rows = []
        for number, line in self._lines():
            row = f'<span class="gutter">{self._gutter(number)}</span>{html.escape(line)}'
            rows.append(f"<mark>{row}</mark>" if number in self.marked else row)
        return "\n".join(rows)

    def _lines(self) -> list[tuple[int, str]]:
        return list(enumerate(self.code.rstrip().split("\n"), self.first_line))

    def _gutter(self, number: int) -> str:
        return f"{'▶' if number in self.marked else ' '}{number:>3}  "
