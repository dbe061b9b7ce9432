"""What the run step takes and what it returns. Both are plain data, so any executor can map it."""

from dataclasses import dataclass, field
from typing import Literal

from autograde.check.examine import Finding
from autograde.check.suite import Call, Outcome, Suite
from autograde.course.settings import Limits

Mode = Literal["namespaces", "landlock", "none"]
Calls = dict[str, list[Call]]  # by exercise: the inputs of its cases


@dataclass(frozen=True)
class Step:
    """A top-level statement, the probe of an exercise, or a cell whose output a marker sees."""

    kind: Literal["statement", "probe", "show"]
    text: str  # the code, or the name of the exercise
    cell: int  # its index in the repaired notebook
    essential: bool = True  # a function may depend on it


@dataclass(frozen=True)
class Sandbox:
    """How to confine a job. `mode` None means the best that the machine offers, but not "none"."""

    mode: Mode | None
    secrets: tuple[str, ...]  # folders to keep hidden, even where they lie among the libraries


@dataclass(frozen=True)
class Job:
    steps: list[Step]
    hidden: Calls
    visible: Calls
    files: dict[str, str]  # for the scratch folder, in base64
    limits: Limits
    sandbox: Sandbox
    # By exercise, as the student pack has them. No job holds a hidden case's expected result.
    visible_suites: dict[str, Suite] = field(default_factory=dict)


@dataclass
class Transcript:
    """What a job did. All but `hidden` comes from a process that never saw the hidden inputs."""

    hidden: dict[str, list[Outcome]] = field(default_factory=dict)
    visible: dict[str, list[Outcome]] = field(default_factory=dict)
    probed_last: set[str] = field(default_factory=set)  # they needed a name defined further down
    stopped: dict[int, str] = field(default_factory=dict)  # by step: why it was ended
    errors: dict[int, str] = field(default_factory=dict)  # by step: the exception
    printed: dict[int, str] = field(default_factory=dict)  # by step
    images: dict[int, list[str]] = field(default_factory=dict)  # by step: PNG in base64
    findings: dict[str, Finding] = field(default_factory=dict)  # by exercise
    hurried: bool = False  # statements that no function needs were left out, for lack of time
