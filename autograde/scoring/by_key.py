"""Scoring by an assignment's key: call each function, and compare with the reference's results."""

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from autograde.assignment.load import Assignment
from autograde.assignment.master import Slot
from autograde.check.examine import Finding
from autograde.check.judge import borrowing, judge
from autograde.check.suite import Suite
from autograde.check.verdict import Verdict
from autograde.intake.statements import split
from autograde.repair import Repaired
from autograde.run.job import Job, Sandbox, Transcript
from autograde.scoring.lines import lines_in, unreadable_lines
from autograde.scoring.plan import plan
from autograde.scoring.scheme import SCORING_VERSION


@dataclass(frozen=True)
class ByKey:
    """A `Scheme`."""

    assignment: Assignment

    @cached_property
    def digest(self) -> str:
        master = self.assignment.master
        facts = [
            [_scored_by(self.assignment, name) for name in master.tests],
            [[slot.id, slot.kind, _code(slot)] for slot in master.slots],
            self._side_files,
            self.assignment.course.settings.limits.model_dump(),
            self.assignment.course.settings.partial_credit,
        ]
        return f"{SCORING_VERSION}:{hashlib.sha256(json.dumps(facts).encode()).hexdigest()}"

    def job(self, repaired: Repaired, files: Mapping[str, str], sandbox: Sandbox) -> Job:
        return Job(
            steps=plan(repaired),
            hidden={name: suite.calls for name, suite in self._hidden.items()},
            visible={name: suite.calls for name, suite in self._visible.items()},
            files={**files, **self._side_files},
            limits=self.assignment.course.settings.limits,
            sandbox=sandbox,
            visible_suites=self._visible,
        )

    def verdicts(self, repaired: Repaired, job: Job, transcript: Transcript) -> dict[str, Verdict]:
        return {name: self._verdict(name, repaired.code[name], transcript) for name in self._hidden}

    @cached_property
    def _hidden(self) -> dict[str, Suite]:
        return {name: self.assignment.key.hidden(name) for name in self.assignment.master.tests}

    @cached_property
    def _visible(self) -> dict[str, Suite]:
        return {name: self.assignment.key.visible(name) for name in self.assignment.master.tests}

    @cached_property
    def _side_files(self) -> dict[str, str]:
        found = self.assignment.master.side_files()
        return {path: base64.b64encode(data).decode() for path, data in found.items()}

    def _verdict(self, name: str, cell: str, transcript: Transcript) -> Verdict:
        """The points come from the hidden cases, and all that quotes a run from the visible."""
        hidden = judge(self._hidden[name], transcript.hidden[name])
        if hidden.passed:
            return hidden
        verdict = replace(hidden, problem="", example="", clues=[])
        for statement in split(cell):
            if statement.error and statement.function == name and not hidden.score:
                clue = f"Python cannot read this function: {statement.error}."
                lines = unreadable_lines(cell)
                return replace(verdict, hints=[], clues=[clue], lines=lines, attempted=True)
        visible = judge(self._visible[name], transcript.visible[name])
        if self._hidden[name].form:  # a variable, of which the visible verdict knows the form
            return replace(verdict, problem=visible.problem or "That is not the right answer.")
        if hidden.is_borrowed and not visible.is_borrowed:
            return replace(verdict, problem=borrowing("a library's function"))
        if visible.passed and not hidden.hints:
            problem = "It passes the visible cases, but fails on other inputs of the same kinds."
            return replace(verdict, problem=problem)
        if hidden.problem or hidden.clues or not hidden.hints:
            verdict = replace(
                verdict, problem=visible.problem, example=visible.example, clues=visible.clues
            )
        finding = transcript.findings.get(name, Finding())
        return replace(
            verdict,
            clues=[*verdict.clues, *finding.sentences],
            lines=lines_in(cell, finding.marks),
            suggestion=finding.suggestion,
        )


def _code(slot: Slot) -> list[str]:
    """The statements that an answer may rely on, without the comments between them."""
    is_given_code = slot.cell_type == "code" and slot.kind == "given"
    return [statement.code for statement in split(slot.released)] if is_given_code else []


def _scored_by(assignment: Assignment, name: str) -> list[object]:
    """All that the key says about one exercise's scores and hints."""
    key = assignment.key
    exercise = key.exercises[name]
    drawn = (*key.hidden_cases(name), *key.visible_cases(name))
    # What only a class or a variable has is left out of a function's, so stored results stand.
    cases = [{k: v for k, v in vars(case).items() if k != "steps" or v} for case in drawn]
    form = [vars(exercise.form)] if exercise.form else []
    mistakes = {hint: vars(mistake) for hint, mistake in exercise.mistakes.items()}
    described = [exercise.aspects, exercise.returns, exercise.forbidden, vars(exercise.tolerance)]
    return [*described, exercise.reference, mistakes, cases, *form]
