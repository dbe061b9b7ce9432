"""What an examination found."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


class Mark(NamedTuple):
    function: str
    line: int  # from 1, in the text that defines the function


@dataclass(frozen=True)
class Finding:
    sentences: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    suggestion: str = ""  # corrected code, which a student must never be shown

    def __add__(self, other: Finding) -> Finding:
        marks = tuple(dict.fromkeys(self.marks + other.marks))
        return Finding(self.sentences + other.sentences, marks, self.suggestion or other.suggestion)

    def __bool__(self) -> bool:
        return bool(self.sentences or self.marks)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Finding:
        """The inverse of `vars`."""
        marks = tuple(Mark(str(function), int(line)) for function, line in data["marks"])
        return cls(tuple(map(str, data["sentences"])), marks, str(data["suggestion"]))
