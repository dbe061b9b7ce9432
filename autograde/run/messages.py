"""What the grader and a student's process say to each other, one line of JSON at a time."""

from __future__ import annotations

import base64
import json
import socket
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from autograde.check.plain import decode, encode
from autograde.check.suite import Call, Outcome
from autograde.course.settings import Limits
from autograde.run.job import Mode
from autograde.text import without_surrogates

MAX_IMAGES = 6
_MAX_IMAGE_BYTES = 2**21
_MAX_TEXT = 400
_MAX_NAMES = 20
_NUMBER = struct.Struct("i")


class Setup(BaseModel):
    """What the fork server needs to know to start a student's process."""

    mode: Mode
    limits: Limits
    secrets: tuple[str, ...]


@dataclass(frozen=True)
class Request:
    """Write `files`, run `text` as code, or probe the function called `text` with `calls`."""

    kind: Literal["files", "statement", "show", "probe"]
    text: str = ""
    calls: tuple[Call, ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)  # by path, in base64

    def to_line(self) -> bytes:
        return _line(vars(self) | {"calls": [call.to_json() for call in self.calls]})

    @classmethod
    def from_line(cls, line: bytes) -> Request:
        data = json.loads(line)
        calls = tuple(map(Call.from_json, data["calls"]))
        return cls(data["kind"], data["text"], calls, data["files"])


@dataclass(frozen=True)
class Reply:
    error: str = ""  # the exception that ended the request, as "Kind: message"
    outcomes: tuple[Outcome, ...] = ()  # of a probe
    printed: str = ""  # by a cell that is shown
    images: tuple[str, ...] = ()  # drawn by a cell that is shown: PNG in base64

    def to_line(self) -> bytes:
        return _line(vars(self) | {"outcomes": [outcome.to_json() for outcome in self.outcomes]})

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
    changed = tuple(map(_short, data["changed"][:_MAX_NAMES]))
    if "value" in data:
        return Outcome(encode(decode(data["value"])), changed=changed)
    kind, *bases = map(_short, data["error"][:_MAX_NAMES])
    return Outcome(error=(kind, *bases), message=_short(data["message"]), changed=changed)


def _short(text: str) -> str:
    return without_surrogates(text[:_MAX_TEXT])


def _images(images: list[str]) -> tuple[str, ...]:
    files = [base64.b64decode(image) for image in images[:MAX_IMAGES]]
    good = [file for file in files if file.startswith(b"\x89PNG") and len(file) < _MAX_IMAGE_BYTES]
    return tuple(base64.b64encode(file).decode() for file in good)
