"""What the grader and a student's process say to each other, one line of JSON at a time."""

from __future__ import annotations

import base64
import json
import socket
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import BaseModel

from autograde.check.examine import Aim, Finding, Mark
from autograde.check.plain import decode, encode
from autograde.check.suite import Call, Outcome, Suite
from autograde.course.settings import Limits
from autograde.run.job import Mode
from autograde.text import without_surrogates

MAX_IMAGES = 6
_MAX_IMAGE_BYTES = 2**21
_MAX_TEXT = 400
_MAX_SENTENCE = 1000
_MAX_NAMES = 20
_NUMBER = struct.Struct("i")


class Setup(BaseModel):
    """What the fork server needs to know to start a student's process."""

    mode: Mode
    limits: Limits
    secrets: tuple[str, ...]


@dataclass(frozen=True)
class Request:
    """Write `files`, run `text` as code, or probe the function called `text` with `calls`.

    Or examine the wrong answer to a visible `suite`.
    """

    kind: Literal["files", "statement", "show", "probe", "examine"]
    text: str = ""
    calls: tuple[Call, ...] = ()
    forbidden: tuple[str, ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)  # by path, in base64
    suite: Suite | None = None
    aim: Aim = "mistake"

    def to_line(self) -> bytes:
        calls = [call.to_json() for call in self.calls]
        return _line(vars(self) | {"calls": calls, "suite": self.suite and self.suite.to_json()})

    @classmethod
    def from_line(cls, line: bytes) -> Request:
        data = json.loads(line)
        calls = tuple(map(Call.from_json, data["calls"]))
        suite = data["suite"] and Suite.from_json(data["suite"])
        return cls(**data | {"calls": calls, "suite": suite})


@dataclass(frozen=True)
class Reply:
    error: str = ""  # the exception that ended the request, as "Kind: message"
    outcomes: tuple[Outcome, ...] = ()  # of a probe
    printed: str = ""  # by a cell that is shown
    images: tuple[str, ...] = ()  # drawn by a cell that is shown: PNG in base64
    finding: Finding = field(default_factory=Finding)

    def to_line(self) -> bytes:
        outcomes = [outcome.to_json() for outcome in self.outcomes]
        return _line(vars(self) | {"outcomes": outcomes, "finding": vars(self.finding)})

    @classmethod
    def from_line(cls, line: bytes) -> Reply:
        """The reply rebuilt from its parts, since the student's code could have written anything.

        A line that is no reply raises some exception.
        """
        data = json.loads(line)
        return cls(
            error=_short(data["error"]),
            outcomes=tuple(map(_outcome, data["outcomes"])),
            printed=without_surrogates(data["printed"]),
            images=_images(data["images"]),
            finding=_finding(Finding.from_json(data["finding"])),
        )


def send_number(lifeline: socket.socket, number: int) -> None:
    """A warden sends the id of the student's process, and its exit code if it ends unasked."""
    lifeline.sendall(_NUMBER.pack(number))


def receive_number(lifeline: socket.socket) -> int | None:
    """None if the warden has gone."""
    data = lifeline.recv(_NUMBER.size)
    return _NUMBER.unpack(data)[0] if data else None


def _line(data: Mapping[str, Any]) -> bytes:
    return json.dumps(data).encode() + b"\n"


def _outcome(data: Mapping[str, Any]) -> Outcome:
    if "value" in data:
        outcome = Outcome(encode(decode(data["value"])))
    else:
        kind, *bases = map(_short, data["error"][:_MAX_NAMES])
        outcome = Outcome(error=(kind, *bases), message=_short(data["message"]))
    return replace(
        outcome,
        changed=tuple(map(_short, data["changed"][:_MAX_NAMES])),
        mishap=_short(data.get("mishap", "")),
        borrowed=_short(data.get("borrowed", "")),
    )


def _finding(finding: Finding) -> Finding:
    return Finding(
        tuple(_short(text, _MAX_SENTENCE) for text in finding.sentences[:_MAX_NAMES]),
        tuple(Mark(_short(function), line) for function, line in finding.marks[:_MAX_NAMES]),
        _short(finding.suggestion, _MAX_SENTENCE),
    )


def _short(text: str, longest: int = _MAX_TEXT) -> str:
    return without_surrogates(text[:longest])


def _images(images: list[str]) -> tuple[str, ...]:
    files = [base64.b64decode(image) for image in images[:MAX_IMAGES]]
    good = [file for file in files if file.startswith(b"\x89PNG") and len(file) < _MAX_IMAGE_BYTES]
    return tuple(base64.b64encode(file).decode() for file in good)
