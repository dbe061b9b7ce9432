"""What a variable's answer has to look like. Students see this, so it never tells the answer."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from autograde.check.compare import numbers
from autograde.check.plain import Other
from autograde.check.tables import is_table
from autograde.check.words import in_code, joined, shaped

Kind = Literal[
    "number", "array", "truth", "text", "list", "dict", "DataFrame", "Series", "option", "options"
]

_IN_WORDS = {
    "truth": "`True` or `False`",
    "text": "a string",
    "list": "a list",
    "dict": "a dict",
    "DataFrame": "a DataFrame",
    "Series": "a Series",
}
_SEPARATORS = re.compile(r"(?:[\s,;&+]|\band\b)+")
_TRIMMINGS = " ()[]{}'\""


@dataclass(frozen=True)
class Form:
    kind: Kind
    shape: tuple[int, ...] = ()  # of an array
    options: tuple[str, ...] = ()  # of a choice

    @property
    def wanted(self) -> str:
        """Completes "It should be ..."."""
        listed = ", ".join(in_code(f'"{option}"') for option in self.options)
        if self.kind == "option":
            return f"one of {listed}"
        if self.kind == "options":
            return f"a list of one or more of {listed}"
        return _IN_WORDS.get(self.kind) or shaped(self.shape)

    def fault(self, value: Any) -> str | None:
        """Completes "It ...", unless the decoded `value` has this form."""
        if self.options:
            picked = self.picked(value)
            if picked and (len(picked) == 1 or self.kind == "options"):
                return None
            found = joined(picked) if picked else in_code(repr(value))
            return f"should be {self.wanted}, but it is {found}"
        if self._fits(value):
            return None
        array = numbers(value) if self.kind == "array" else None
        form = form_of(value if array is None else array)
        return f"should be {self.wanted}, but it is {form.wanted if form else value}"

    def picked(self, value: Any) -> list[str]:
        """The options that `value` names, in their order. Empty if it names anything else."""
        items = list(value) if isinstance(value, list | tuple | np.ndarray) else [value]
        named = [self._named(spelling(item)) for item in items]
        return [o for o in self.options if any(o in one for one in named)] if all(named) else []

    def _named(self, text: str) -> list[str]:
        """The text is read as one option, or else as a list of them, such as "a, c" or "ac"."""
        known = {spelling(option): option for option in self.options}
        for words in ([text], text.split(","), _SEPARATORS.split(text)):
            words = [w if w in known else spelling(w.rstrip(" .").strip(_TRIMMINGS)) for w in words]
            if all(word in known for word in words if word):
                return [known[word] for word in words if word]
        are_letters = all(len(word) == 1 and word.isalpha() for word in known)
        return [known[letter] for letter in text] if are_letters and set(text) <= set(known) else []

    def _fits(self, value: Any) -> bool:
        if self.kind in ("number", "array"):
            array = numbers(value)
            return array is not None and array.shape == self.shape
        found = form_of(value)
        kinds = ("list", "array", "Series") if self.kind == "list" else (self.kind,)
        return found is not None and found.kind in kinds

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Form:
        return cls(data["kind"], tuple(data["shape"]), tuple(data["options"]))


def form_of(value: Any) -> Form | None:
    """None unless the decoded `value` is data. The length of a list could give it away."""
    if value is None or isinstance(value, Other):
        return None
    if is_table(value):
        return Form("Series" if value.ndim == 1 else "DataFrame")
    if isinstance(value, np.ndarray):
        return Form("array", value.shape)
    kinds: dict[type, Kind] = {
        bool: "truth",
        str: "text",
        list: "list",
        tuple: "list",
        dict: "dict",
    }
    return Form(kinds.get(type(value), "number"))


def spelling(option: object) -> str:
    """What two ways of typing one option have in common."""
    text = " ".join(str(option).casefold().split())
    is_number = re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", text)
    return repr(float(text)) if is_number else text
