"""Run a program on one case, within a number of steps, and note what happened on which line."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NamedTuple

from autograde.check.examine.finding import Mark
from autograde.check.examine.program import mark_of
from autograde.check.probe import Mishaps, outcome_of
from autograde.check.suite import STOPPED, RecordedCase, failure
from autograde.check.trial import Trial, measured

_CALLS_PER_STEP = 50


class Mishap(NamedTuple):
    what: str  # such as "overflow in exp"
    where: Mark


class _Abandoned(BaseException):
    pass


class Run(Mishaps):
    """One call. A step is one line of the student's code.

    A run that `must_stay_finite` is given up at the first `inf` or `nan`, on which LAPACK can hang.
    """

    def __init__(self, most_steps: int, must_stay_finite: bool = False) -> None:
        super().__init__()
        self.steps = 0
        self.lines: set[Mark | None] = set()  # that were run
        self.mishaps: list[Mishap] = []
        self.error: Exception | None = None
        self.late_lines: Counter[Mark | None] = Counter()  # those of the last steps allowed
        self.bytes_measured = 0  # of a result that the case's measure had to go through
        self._calls = 0
        self._most_steps, self._must_stay_finite = most_steps, must_stay_finite

    def trial(
        self, function: Callable[..., Any], case: RecordedCase, parts: tuple[str, ...]
    ) -> Trial:
        try:
            outcome = outcome_of(function, case.call, self._traced, self)
        except _Abandoned:
            outcome = failure(STOPPED, "was given up")
        self.bytes_measured = len(repr(outcome.value)) if case.measure else 0
        return Trial(case, measured(case.measure, case.call, outcome), parts)

    def note(self, what: str) -> None:
        super().note(what)
        if self.last and self._must_stay_finite:
            raise _Abandoned
        frame: FrameType | None = sys._getframe()
        while frame and not mark_of(frame):
            frame = frame.f_back
        if frame and (where := mark_of(frame)):
            self.mishaps.append(Mishap(what, where))

    def on_step(self, frame: FrameType, event: str, argument: Any) -> Callable[..., Any]:
        self.steps += 1
        self.lines.add(mark_of(frame))
        if 2 * self.steps > self._most_steps:
            self.late_lines[mark_of(frame)] += 1
            if self.steps > self._most_steps:
                raise _Abandoned
        return self.on_step

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Callable[..., Any] | None:
        self._calls += 1
        if self._calls > _CALLS_PER_STEP * self._most_steps:  # a library is going round in circles
            raise _Abandoned
        return self.on_step(frame, event, argument) if mark_of(frame) else None

    @contextmanager
    def _traced(self) -> Iterator[None]:
        previous = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        except Exception as error:
            self.error = error
            raise
        finally:
            sys.settrace(previous)
