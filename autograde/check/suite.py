"""The records that the probe and the judge work on. `autograde.key` makes them.

Every value in them is encoded by `plain.encode`, so they pass between processes as JSON.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from autograde.check.form import Form
from autograde.check.plain import Encoded

UNCHANGED = "inputs left unchanged"  # the one aspect that has no cases of its own
STOPPED = "Stopped"  # the error of a call that the grader had to end
TOO_EARLY = "TooEarly"  # among the errors of an object that raised before its last step


@dataclass(frozen=True)
class Step:
    """One line in the use of an object. The first makes it, and has "" for its `member`."""

    code: str  # the line as a student would type it
    label: str  # the same, but unlike any other of the case
    member: str  # the name of a method or an attribute
    arguments: tuple[str, ...] | None  # names in `Call.arguments`. None for an attribute.
    keywords: Mapping[str, str]  # such names, by parameter
    is_compared: bool

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Step:
        arguments = None if data["arguments"] is None else tuple(data["arguments"])
        return cls(**{**data, "arguments": arguments})


@dataclass(frozen=True)
class Call:
    """The inputs of one case, and nothing that tells what should come back."""

    arguments: Mapping[str, Encoded]  # by parameter
    keywords: tuple[str, ...] = ()  # the arguments that are passed by name
    via: Encoded = None  # a function that makes the call
    steps: tuple[Step, ...] = ()  # of a class. The result is a dict, by the label of each step.
    is_variable: bool = False  # the answer is read, and not called

    @property
    def compared(self) -> list[Step]:
        return [step for step in self.steps if step.is_compared]

    def to_json(self) -> dict[str, Any]:
        data = {"via": self.via, "arguments": self.arguments, "keywords": list(self.keywords)}
        rare = {"steps": list(map(asdict, self.steps)), "is_variable": self.is_variable}
        return data | {key: rare[key] for key in rare if rare[key]}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Call:
        steps = tuple(map(Step.from_json, data.get("steps", ())))
        is_variable = data.get("is_variable", False)
        return cls(data["arguments"], tuple(data["keywords"]), data["via"], steps, is_variable)


@dataclass(frozen=True)
class Outcome:
    """What one call did: it returned `value`, unless there is an `error`."""

    value: Encoded = None
    error: tuple[str, ...] = ()  # the exception's class, then its bases
    message: str = ""
    changed: tuple[str, ...] = ()  # the arguments that it altered
    mishap: str = ""  # its last floating-point error, such as "invalid value in multiply"
    borrowed: str = ""  # a forbidden function that it called

    def to_json(self) -> dict[str, Any]:
        result: dict[str, Any] = {"value": self.value}
        if self.error:
            result = {"error": self.error, "message": self.message}
        rare = {"mishap": self.mishap, "borrowed": self.borrowed}
        return result | {"changed": self.changed} | {key: rare[key] for key in rare if rare[key]}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Outcome:
        return cls(
            value=data.get("value"),
            error=tuple(data.get("error", ())),
            message=data.get("message", ""),
            changed=tuple(data["changed"]),
            mishap=data.get("mishap", ""),
            borrowed=data.get("borrowed", ""),
        )


def failure(kind: str, message: str) -> Outcome:
    """The outcome of a call that did not return."""
    return Outcome(error=(kind,), message=message)


@dataclass(frozen=True)
class RecordedCase:
    """A call, what the reference did on it, and how closely an answer has to agree."""

    aspect: str
    label: str  # completes the sentence "It fails on ..."
    rtol: float
    atol: float
    measure: Encoded  # a function that reduces a result to what is compared, or None
    call: Call
    expected: Outcome

    def to_json(self) -> dict[str, Any]:
        return {
            "aspect": self.aspect,
            "label": self.label,
            "rtol": self.rtol,
            "atol": self.atol,
            "measure": self.measure,
            **self.call.to_json(),
            "expected": self.expected.to_json(),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> RecordedCase:
        return cls(
            aspect=data["aspect"],
            label=data["label"],
            rtol=data["rtol"],
            atol=data["atol"],
            measure=data["measure"],
            call=Call.from_json(data),
            expected=Outcome.from_json(data["expected"]),
        )


@dataclass(frozen=True)
class RecordedMistake:
    """A known mistake, told by what it does on each case. Its code stays in the key."""

    hint: str
    outcomes: tuple[Outcome, ...]
    cost: float | None = None  # a share of the points. It is no part of the visible checks.

    def to_json(self) -> dict[str, Any]:
        return {"hint": self.hint, "outcomes": [outcome.to_json() for outcome in self.outcomes]}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> RecordedMistake:
        return cls(data["hint"], tuple(map(Outcome.from_json, data["outcomes"])))


@dataclass(frozen=True)
class Suite:
    """All that is needed to judge one exercise, on the visible or on the hidden cases."""

    name: str  # of the student's function, class or variable
    aspects: Mapping[str, float]  # the points of each
    forbidden: tuple[str, ...]
    cases: tuple[RecordedCase, ...]
    mistakes: tuple[RecordedMistake, ...]
    returns: Mapping[str, float] = field(default_factory=dict)  # each result's share, by name
    partial_credit: bool = False  # for hidden cases only
    form: Form | None = None  # of a variable. Its one case expects nothing if it is visible.
    format: int = 1  # the oldest of the checks file that can hold it

    @property
    def ordinary(self) -> str:
        """The aspect whose cases have nothing special about them."""
        return next(aspect for aspect in self.aspects if aspect != UNCHANGED)

    @property
    def parts(self) -> Mapping[str, float]:
        """The results that earn a share each. A result without a name is called ""."""
        return self.returns or {"": 1.0}

    @property
    def calls(self) -> list[Call]:
        return [case.call for case in self.cases]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "aspects": self.aspects,
            "forbidden": self.forbidden,
            "cases": [case.to_json() for case in self.cases],
            "mistakes": [mistake.to_json() for mistake in self.mistakes],
            "returns": self.returns,
        } | ({"form": self.form.to_json()} if self.form else {})

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Suite:
        return cls(
            name=data["name"],
            aspects=data["aspects"],
            forbidden=tuple(data["forbidden"]),
            cases=tuple(map(RecordedCase.from_json, data["cases"])),
            mistakes=tuple(map(RecordedMistake.from_json, data["mistakes"])),
            returns=data.get("returns", {}),
            form=Form.from_json(data["form"]) if "form" in data else None,
        )
