"""Scoring by an assignment's key: call each function, and compare with the reference's results."""

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from autograde.assignment.load import Assignment
from autograde.assignment.master import Slot
from autograde.check.borrowed import Code
from autograde.check.judge import Verdict, judge
from autograde.check.suite import Suite
from autograde.intake.statements import split
from autograde.repair import Repaired
from autograde.run.job import Job, Sandbox, Transcript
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
        )

    def verdicts(self, repaired: Repaired, job: Job, transcript: Transcript) -> dict[str, Verdict]:
        borrowed = self._borrowed(job, transcript)
        return {
            name: self._verdict(name, repaired, transcript, borrowed[name]) for name in self._hidden
        }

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

    def _borrowed(self, job: Job, transcript: Transcript) -> dict[str, str | None]:
        """The forbidden function that each answer called at the moment when it was probed."""
        code, borrowed = Code(), {}
        for step in job.steps:
            if step.kind == "statement":
                code.add(step.text)
            elif step.kind == "probe":
                borrowed[step.text] = code.borrowed(step.text, self._hidden[step.text].forbidden)
        for name in transcript.probed_last:
            borrowed[name] = code.borrowed(name, self._hidden[name].forbidden)
        return borrowed

    def _verdict(
        self, name: str, repaired: Repaired, transcript: Transcript, borrowed: str | None
    ) -> Verdict:
        hidden = judge(self._hidden[name], transcript.hidden[name], borrowed)
        if hidden.passed:
            return hidden
        for statement in split(repaired.code[name]):
            if statement.error and statement.function == name and not hidden.score:
                problem = f"Python cannot read this function: {statement.error}."
                return Verdict(hidden.earned, hidden.possible, problem=problem)
        visible = judge(self._visible[name], transcript.visible[name], borrowed)
        problem, example = visible.problem, visible.example
        if hidden.hints and not hidden.problem:
            problem = example = ""
        elif visible.passed:
            problem = "It passes the visible cases, but fails on other inputs of the same kinds."
        return replace(
            hidden, hints=hidden.hints or visible.hints, problem=problem, example=example
        )


def _code(slot: Slot) -> list[str]:
    """The statements that an answer may rely on, without the comments between them."""
    is_given_code = slot.cell_type == "code" and slot.kind == "given"
    return [statement.code for statement in split(slot.released)] if is_given_code else []


def _scored_by(assignment: Assignment, name: str) -> list[object]:
    """All that the key says about one exercise's scores and hints."""
    key = assignment.key
    exercise = key.exercises[name]
    cases = [vars(case) for case in (*key.hidden_cases(name), *key.visible_cases(name))]
    mistakes = {hint: vars(mistake) for hint, mistake in exercise.mistakes.items()}
    described = [exercise.aspects, exercise.returns, exercise.forbidden, vars(exercise.tolerance)]
    return [*described, exercise.reference, mistakes, cases]
