"""Tests of the tests: does a key give every kind of answer what it deserves?"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from autograde.assignment.load import Assignment
from autograde.assignment.master import Slot
from autograde.authoring import junk
from autograde.check.judge import judge
from autograde.check.suite import Suite
from autograde.check.verdict import Verdict
from autograde.course import book
from autograde.key.definition import Definition
from autograde.key.source import attempt


class _Flaw(NamedTuple):
    what: str
    detail: str = ""


def grade_source(suite: Suite, source: str) -> Verdict:
    """The verdict on trusted source text, run in this process."""
    return judge(suite, attempt(source, suite.name, suite.calls, suite.forbidden))


def problems(assignment: Assignment, name: str, seeds: int = 3) -> list[str]:
    """What is wrong with one exercise, on the visible cases and under several hidden seeds."""
    key, slot = assignment.key, assignment.master.answers[name]
    exercise, visible = key.exercises[name], key.visible(name)
    suites = {"the visible cases": visible, "the hidden cases": key.hidden(name)}
    suites |= {f"the cases of seed {seed}": key.hidden(name, seed) for seed in range(1, seeds)}
    found: dict[str, str] = {}
    if not book.has_section(assignment.course, exercise.section):
        found[f"its section {exercise.section}"] = "is not in the book."
    for where, suite in suites.items():
        flaws = [*_harsh(exercise, slot, suite), *_lenient(exercise, slot, suite)]
        if suite is not visible:
            flaws += _fooled_by_junk(exercise, visible, suite)
        for flaw in flaws:
            found.setdefault(flaw.what, f"on {where}. {flaw.detail}".strip())
    return [f"{name}: {what} {detail}" for what, detail in found.items()]


def _harsh(exercise: Definition, slot: Slot, suite: Suite) -> Iterator[_Flaw]:
    """The right answers that the suite takes for wrong."""
    suite = replace(suite, mistakes=())
    correct = {"the model solution": slot.model_solution, "the reference": exercise.reference}
    correct |= {f"alternative {i}": code for i, code in enumerate(exercise.alternatives, 1)}
    for label, source in correct.items():
        verdict = grade_source(suite, source)
        if not verdict.passed:
            yield _Flaw(f"{label} loses points", "\n".join([*verdict.advice, verdict.example]))
    for source in exercise.oracles:
        verdict = judge(suite, attempt(source, exercise.name, suite.calls))
        if not next(iter(verdict.earned.values())):
            yield _Flaw("the oracle disagrees", verdict.example)


def _lenient(exercise: Definition, slot: Slot, suite: Suite) -> Iterator[_Flaw]:
    """The wrong answers that the suite rewards or misnames."""
    empty = {"the blank": slot.released, "None": f"def {exercise.name}(*_, **__): pass"}
    for label, source in empty.items():
        if grade_source(suite, source).score:
            yield _Flaw(f"{label} earns points")
    for hint, known in exercise.mistakes.items():
        verdict, mistake = grade_source(suite, known.source), f"the mistake {hint[:60]!r}"
        if verdict.passed:
            yield _Flaw(f"{mistake} is not caught")
        elif verdict.hints != [hint]:
            yield _Flaw(f"{mistake} is taken for another", f"{verdict.advice}")


def _fooled_by_junk(exercise: Definition, visible: Suite, hidden: Suite) -> Iterator[_Flaw]:
    """Without partial credit, a constant that is right on an edge case does earn that aspect."""
    answers = [*junk.hard_coded(exercise, visible, hidden)]
    if hidden.partial_credit:
        answers += [*junk.constants(exercise, hidden), *junk.echoes(exercise, hidden)]
    for what, outcomes in answers:
        earned = [aspect for aspect, points in judge(hidden, outcomes).earned.items() if points]
        if earned:
            yield _Flaw(f"{what} earns {earned[0]}")
