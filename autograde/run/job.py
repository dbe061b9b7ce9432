"""What the run step takes and what it returns. All is plain data, so any executor can map it."""

from dataclasses import dataclass, field
from typing import Literal

from autograde.check.examine import Finding
from autograde.check.suite import Call, Outcome, Suite
from autograde.course.settings import Limits

Mode = Literal["namespaces", "landlock", "none"]


@dataclass(frozen=True)
class Sandbox:
    """How to confine a job. `mode` None means the best that the machine offers, but not "none"."""

    mode: Mode | None
    secrets: tuple[str, ...]  # folders to keep hidden, even where they lie among the libraries
    libraries: tuple[str, ...] = ()  # modules to import once, and not in every process


@dataclass(frozen=True)
class Output:
    """What a cell showed."""

    text: str = ""
    images: tuple[str, ...] = ()  # PNG in base64


@dataclass(frozen=True)
class Step:
    """A top-level statement, the probe of an exercise, or a cell whose output a marker sees."""

    kind: Literal["statement", "probe", "show"]
    text: str  # the code, or the name of the exercise
    cell: int  # its index in the repaired notebook
    essential: bool = True  # a function may depend on it


@dataclass
class Transcript:
    """What a `Job` did."""

    outcomes: dict[str, list[Outcome]] = field(default_factory=dict)  # by exercise
    probed_last: set[str] = field(default_factory=set)  # they needed a name defined further down
    stopped: dict[int, str] = field(default_factory=dict)  # by step: why it was ended
    errors: dict[int, str] = field(default_factory=dict)  # by step: the exception
    outputs: dict[int, Output] = field(default_factory=dict)  # by step
    findings: dict[str, Finding] = field(default_factory=dict)  # by exercise
    hurried: bool = False  # statements that no function needs were left out, for lack of time
    seconds: float = field(default=0, compare=False)


@dataclass(frozen=True)
class Job:
    """One pass over a keyed notebook, statement by statement. It holds no hidden case's result."""

    steps: list[Step]
    calls: dict[str, list[Call]]  # by exercise. One that is not here is not probed.
    files: dict[str, str]  # for the scratch folder, in base64
    limits: Limits
    sandbox: Sandbox
    forbidden: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by exercise
    shows: bool = True  # whether to take the steps of that kind
    # By exercise: the visible suite that its calls are from, if a wrong answer is to be examined.
    examined: dict[str, Suite] = field(default_factory=dict)
    after: Transcript = field(default_factory=Transcript)  # an earlier pass: what it used is gone


@dataclass(frozen=True)
class CellJob:
    """One pass over ordinary notebooks, cell by cell. They share a folder, but no process."""

    notebooks: list[dict[int, str]]  # the code of each, by the cell's index among all the cells
    files: dict[str, str]
    limits: Limits
    sandbox: Sandbox


@dataclass(frozen=True)
class CellRun:
    """What one cell of a `CellJob` did."""

    output: Output = Output()
    value: str = ""  # of its last expression, as a notebook shows it
    stderr: str = ""  # the start of what it wrote there before that value
    error: str = ""  # the exception that ended it, as "Kind: message"
    frames: tuple[tuple[int, int], ...] = ()  # the cell and line of each, the innermost last
    stopped: str = ""  # why the grader ended it. This completes the sentence "It ...".
