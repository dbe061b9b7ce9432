"""The lines where a run went astray: into `nan` or `inf`, a caller's array, or an endless loop."""

import ast
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

from autograde.check.examine.finding import Finding, Mark
from autograde.check.examine.program import Program, mark_of
from autograde.check.examine.runner import Mishap, Run
from autograde.check.probe import is_mutable, state_of
from autograde.check.trial import Trial
from autograde.check.words import in_code

# By the beginning of NumPy's words. The first that fits is used.
_MISHAPS = {
    "overflow in exp": "the exponential overflows to `inf`",
    "overflow": "a number overflows to `inf`",
    "underflow": "a tiny number rounds to 0",
    "divide by zero in log": "the logarithm is taken of 0, which gives `-inf`",
    "divide by zero": "a number is divided by 0, which gives `inf`",
    "invalid value in log": "the logarithm is taken of a negative number, which gives `nan`",
    "invalid value in sqrt": "the root is taken of a negative number, which gives `nan`",
    "invalid value in divide": "0 is divided by 0, or `inf` by `inf`, which gives `nan`",
    "invalid value in multiply": "0 is multiplied by `inf`, which gives `nan` and not 0",
    "invalid value in subtract": "`inf` is taken from `inf`, which gives `nan`",
    "invalid value in add": "`inf` is added to `-inf`, which gives `nan`",
    "invalid value": "an operation has no defined result, and gives `nan`",
}
_FED_BY_INFINITY = [
    f"invalid value in {name}"
    for name in ("divide", "multiply", "subtract", "add", "matmul", "dot")
]


def explain_mishaps(program: Program, run: Run) -> Finding:
    """The last floating-point error, after the one that gave it its 0 or `inf`, if any did."""
    lasting = [mishap for mishap in run.mishaps if not mishap.what.startswith("underflow")]
    if not lasting:
        return Finding()
    last = lasting[-1]
    causes = lasting[:-1] if last.what in _FED_BY_INFINITY else []
    causes = [mishap for mishap in causes if not mishap.what.startswith("invalid")]
    if not causes and last.what == "invalid value in divide":
        causes = [mishap for mishap in run.mishaps if mishap not in lasting]
    chain = [*causes[-1:], last]
    sentence = f"In {in_code(program.line(chain[0].where))}, {_in_words(chain[0])}."
    for then in chain[1:]:
        place = "" if then.where == chain[0].where else f", in {in_code(program.line(then.where))},"
        sentence += f" Then{place} {_in_words(then)}."
    if chain[0].what.startswith("underflow"):  # then there is nothing wrong with the division
        chain.pop()
    return Finding((sentence,), tuple(dict.fromkeys(mishap.where for mishap in chain)))


def _in_words(mishap: Mishap) -> str:
    return next(words for start, words in _MISHAPS.items() if mishap.what.startswith(start))


class WatchedRun(Run):
    """A run that notes the first line to alter an argument."""

    def __init__(self, most_steps: int) -> None:
        super().__init__(most_steps)
        self.culprit: Mark | None = None
        self._watched: list[tuple[object, object]] = []
        self._previous: Mark | None = None

    def on_step(self, frame: FrameType, event: str, argument: Any) -> Callable[..., Any]:
        if self._previous is None:
            self._watched += [(v, state_of(v)) for v in frame.f_locals.values() if is_mutable(v)]
        elif not self.culprit and any(state_of(value) != was for value, was in self._watched):
            self.culprit = self._previous
        self._previous = mark_of(frame)
        return super().on_step(frame, event, argument)

    def _traced(self) -> Any:
        self._previous = None  # each method of an object has arguments of its own
        return super()._traced()


def explain_change(program: Program, run: WatchedRun) -> Finding:
    if not run.culprit:
        return Finding()
    sentence = f"{in_code(program.line(run.culprit))} writes into the caller's array."
    return Finding((sentence,), (run.culprit,))


def explain_loop(program: Program, run: Run) -> Finding:
    """The innermost loop that holds all that a function was doing when its steps ran out."""
    for function, source in program.sources.items():
        lines = {mark.line for mark in run.late_lines if mark and mark.function == function}
        loops = [
            node.lineno
            for node in ast.walk(ast.parse(source))
            if isinstance(node, ast.While | ast.For)
            and lines
            and lines <= set(range(node.lineno, (node.end_lineno or 0) + 1))
        ]
        if loops:
            mark = Mark(function, max(loops))
            sentence = (
                f"It spends its time in the loop {in_code(program.line(mark))}. Check that every "
                "pass brings that loop nearer to its end."
            )
            return Finding((sentence,), (mark,))
    return Finding()


def explain_branch(
    program: Program, trials: Sequence[Trial], runs: Sequence[Run], failed: Sequence[Trial]
) -> Finding:
    """A line that is run on every failing input of an aspect, and on none that passes."""
    pairs = list(zip(trials, runs, strict=True))
    cleared = [run.lines for trial, run in pairs if not trial.fault]
    suspect = set.intersection(*(run.lines for trial, run in pairs if trial in failed))
    marks = [mark for mark in suspect.difference(*cleared) if mark]
    if len(cleared) < 2 or len(marks) != 1:
        return Finding()
    sentence = f"{in_code(program.line(marks[0]))} is run only on inputs that it gets wrong."
    return Finding((sentence,), (marks[0],))
