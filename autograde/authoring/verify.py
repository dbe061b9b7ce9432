"""Tests of the tests: does a key give every kind of answer what it deserves?"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from autograde.assignment.key import Key
from autograde.assignment.load import Assignment
from autograde.assignment.master import Master
from autograde.authoring import junk
from autograde.check.judge import judge
from autograde.check.plain import encode
from autograde.check.suite import Outcome, Suite
from autograde.check.verdict import Verdict
from autograde.course import book
from autograde.intake.statements import split
from autograde.key.definition import Definition
from autograde.key.source import attempt, executed


class _Flaw(NamedTuple):
    what: str
    detail: str = ""


class _Cells(NamedTuple):
    """An exercise's answer cell, solved and as released."""

    model: str
    blank: str


def grade_source(suite: Suite, source: str) -> Verdict:
    """The verdict on trusted source text, run in this process."""
    return judge(suite, attempt(source, suite.name, suite.calls, suite.forbidden))


def problems(assignment: Assignment, name: str, seeds: int = 3) -> list[str]:
    """What is wrong with one exercise, on the visible cases and under several hidden seeds."""
    exercise, found = assignment.key.exercises[name], {}
    if book.lacks_heading(assignment.course, exercise.section or ""):
        found[f"its section {exercise.section}"] = "is not in the book."
    cells = _cells(assignment.master, name)
    if exercise.form:
        flaws = _of_variable(assignment.key, exercise, cells)
        flaws = chain(flaws, _telling_cells(assignment.master, assignment.key.hidden(name)))
    else:
        flaws = _of_code(assignment.key, exercise, cells, seeds)
    for flaw in flaws:
        found.setdefault(flaw.what, flaw.detail)
    return [f"{name}: {what} {detail}".strip() for what, detail in found.items()]


def _of_code(key: Key, exercise: Definition, cells: _Cells, seeds: int) -> Iterator[_Flaw]:
    name, visible = exercise.name, key.visible(exercise.name)
    suites = {"the visible cases": visible, "the hidden cases": key.hidden(name)}
    suites |= {f"the cases of seed {seed}": key.hidden(name, seed) for seed in range(1, seeds)}
    is_predictable = junk.is_predictable(visible, suites["the hidden cases"])
    if is_predictable:
        yield _Flaw(
            "its hidden cases are its visible ones, so the check shows the answer.",
            "Draw the arguments from `rng`. If there are none, make the exercise a `Value`.",
        )
    for where, suite in suites.items():
        flaws = [*_harsh(exercise, cells, suite), *_lenient(exercise, cells, suite)]
        if suite is not visible and not is_predictable:
            flaws += _fooled_by(_junk(exercise, visible, suite), suite)
        yield from (_Flaw(flaw.what, f"on {where}. {flaw.detail}".strip()) for flaw in flaws)


def _of_variable(key: Key, exercise: Definition, cells: _Cells) -> Iterator[_Flaw]:
    """No seed has a say. A cell that needs the ones above it is left to the real grading."""
    visible, hidden = key.visible(exercise.name), key.hidden(exercise.name)
    model = cells.model if _runs_alone(cells.model) else exercise.reference
    cells = _Cells(model, cells.blank if _runs_alone(cells.blank) else "")
    flaws = [*_harsh(exercise, cells, hidden), *_lenient(exercise, cells, hidden)]
    if exercise.form and exercise.form.kind in ("number", "array"):
        flaws += _fooled_by(junk.zero(exercise, hidden), hidden)
    flaws += _telling_hints(hidden)
    yield from (_Flaw(f"{flaw.what}.", flaw.detail.strip()) for flaw in flaws)
    if grade_source(visible, cells.blank).passed:
        yield _Flaw("the blank passes for an answer.", "Let its placeholder be None or `...`.")
    if not all(grade_source(visible, one.source).passed for one in exercise.mistakes.values()):
        yield _Flaw("a mistake has another form than the right answer,", "so it gets no hint.")


def _cells(master: Master, name: str) -> _Cells:
    """Each with the imports from the cells above it that it uses."""
    slot = master.answers[name]
    above = [one for one in master.slots[: master.slots.index(slot)] if one.cell_type == "code"]
    statements = [statement.code for one in above for statement in split(one.released)]
    words = set(re.findall(r"\w+", slot.model_solution))
    imports = [code for code in statements if words & _imported(code)]
    return _Cells("\n".join([*imports, slot.model_solution]), "\n".join([*imports, slot.released]))


def _imported(statement: str) -> set[str]:
    """The names that a statement binds, if it is an import."""
    found = re.fullmatch(r"(?:from \S+ )?import (.*)", statement, flags=re.S)
    return set(re.findall(r"\w+", found[1])) - {"as"} if found else set()


def _runs_alone(source: str) -> bool:
    try:
        executed(source)
    except Exception:
        return False
    return True


def _harsh(exercise: Definition, cells: _Cells, suite: Suite) -> Iterator[_Flaw]:
    """The right answers that the suite takes for wrong."""
    suite = replace(suite, mistakes=())
    correct = {"the model solution": cells.model, "the reference": exercise.reference}
    correct |= {f"alternative {i}": code for i, code in enumerate(exercise.alternatives, 1)}
    for label, source in correct.items():
        verdict = grade_source(suite, source)
        if not verdict.passed:
            yield _Flaw(f"{label} loses points", "\n".join([*verdict.advice, verdict.example]))
    for source in exercise.oracles:
        verdict = judge(suite, attempt(source, exercise.name, suite.calls))
        if not next(iter(verdict.earned.values())):
            yield _Flaw("the oracle disagrees", verdict.example)


def _lenient(exercise: Definition, cells: _Cells, suite: Suite) -> Iterator[_Flaw]:
    """The wrong answers that the suite rewards or misnames."""
    empty = {"the blank": cells.blank, "None": f"def {exercise.name}(*_, **__): pass"}
    for label, source in empty.items():
        if grade_source(suite, source).score:
            yield _Flaw(f"{label} earns points")
    for hint, known in exercise.mistakes.items():
        verdict, mistake = grade_source(suite, known.source), f"the mistake {hint[:60]!r}"
        if verdict.passed:
            yield _Flaw(f"{mistake} is not caught")
        elif verdict.hints != [hint]:
            yield _Flaw(f"{mistake} is taken for another", f"{verdict.advice}")


def _telling_hints(hidden: Suite) -> Iterator[_Flaw]:
    """The hints that state the right number. A small whole number may be there for any reason."""
    for mistake in hidden.mistakes:
        stated = re.findall(r"-?\d*\.\d+|-?\d{3,}", mistake.hint)
        if any(judge(hidden, [Outcome(float(number))]).passed for number in stated):
            yield _Flaw(f"the hint {mistake.hint[:60]!r} gives the value away")


def _telling_cells(master: Master, hidden: Suite) -> Iterator[_Flaw]:
    """The released cells that show a variable's right value, and no wrong one beside it."""
    for cell in (cell for notebook in master.notebooks for cell in notebook.cells):
        shown = re.findall(rf"\b{hidden.name} *==? *([^#`\n]+)", cell.released)
        numbers = re.findall(r"-?\d*\.0*[1-9]\d{3,}", cell.released)
        if shown and all(_is_right(hidden, text) for text in shown):
            yield _Flaw(f"the cell {cell.id} shows its answer.")
        elif number := next((text for text in numbers if _is_right(hidden, text)), ""):
            yield _Flaw(f"the cell {cell.id} shows its answer, {number}.")


def _is_right(hidden: Suite, literal: str) -> bool:
    with suppress(ValueError, SyntaxError, TypeError):
        return judge(hidden, [Outcome(encode(ast.literal_eval(literal.strip())))]).passed
    return False


def _junk(exercise: Definition, visible: Suite, hidden: Suite) -> Iterator[junk.Junk]:
    """Without partial credit, a constant that is right on an edge case does earn that aspect."""
    yield from junk.hard_coded(exercise, visible, hidden)
    if hidden.partial_credit:
        yield from junk.constants(exercise, hidden)
        yield from junk.echoes(exercise, hidden)


def _fooled_by(answers: Iterator[junk.Junk], hidden: Suite) -> Iterator[_Flaw]:
    for what, outcomes in answers:
        earned = [aspect for aspect, points in judge(hidden, outcomes).earned.items() if points]
        if earned:
            yield _Flaw(f"{what} earns {earned[0]}")
