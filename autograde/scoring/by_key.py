"""One assignment, ready to grade: it makes the job for a notebook and judges the report."""

import base64
import hashlib
import json
from dataclasses import replace
from typing import Any

from autograde.assignment.master import Master
from autograde.check.borrowed import Code
from autograde.check.judge import Verdict, judge
from autograde.intake.statements import split
from autograde.intake.work import Note
from autograde.repair import Repaired
from autograde.run.job import Calls, Job, Report, Sandbox
from autograde.scoring.plan import plan

# Raise this when the same work, key and limits can get another score. Stored results then go stale.
SCORING_VERSION = 1

_MAX_STATEMENT_NOTES = 5


class Assessor:
    """Holds the reference's results. It lives in the grader's process only."""

    def __init__(self, master: Master) -> None:
        self.master, self.limits = master, master.key.course.settings.limits
        self.hidden = {name: master.key.hidden(name) for name in master.tests}
        self.visible = {name: master.key.visible(name) for name in master.tests}
        self.files = {n: base64.b64encode(data).decode() for n, data in master.side_files().items()}
        self._calls = _calls(self.hidden), _calls(self.visible)

    def digest(self) -> str:
        """Changes whenever something changes that could alter a score or a hint."""
        exercises = self.master.key.exercises.values()
        facts = [
            self._calls,
            [[e.aspects, e.forbidden, e._reference, e._mistakes] for e in exercises],
            [
                [
                    [c["aspect"], c["label"], c["rtol"], c["atol"], c["measure"]]
                    for c in sheet["cases"]
                ]
                for sheet in self.hidden.values()
            ],
            [[slot.id, slot.kind, slot.points, slot.source] for slot in self.master.slots],
            self.files,
            self.limits.model_dump(),
        ]
        return f"{SCORING_VERSION}:{hashlib.sha256(json.dumps(facts).encode()).hexdigest()}"

    def job(self, repaired: Repaired, files: dict[str, str], sandbox: Sandbox) -> Job:
        hidden, visible = self._calls
        return Job(plan(repaired), hidden, visible, files | self.files, self.limits, sandbox)

    def verdicts(self, repaired: Repaired, job: Job, report: Report) -> dict[str, Verdict]:
        """Each exercise's points from the hidden cases, with advice that shows none of them."""
        code, borrowed = Code(), {}
        for step in job.steps:
            if step.kind == "statement":
                code.add(step.text)
            elif step.kind == "probe":
                borrowed[step.text] = code.borrowed(step.text, self.hidden[step.text]["forbidden"])
        for name in report.probed_last:
            borrowed[name] = code.borrowed(name, self.hidden[name]["forbidden"])
        return {name: self._verdict(name, repaired, report, borrowed[name]) for name in self.hidden}

    def _verdict(
        self, name: str, repaired: Repaired, report: Report, borrowed: str | None
    ) -> Verdict:
        hidden = judge(self.hidden[name], report.hidden[name], borrowed)
        if hidden.passed:
            return hidden
        for statement in split(repaired.code[name]):
            if statement.error and statement.function == name and not hidden.score:
                problem = f"Python cannot read this function: {statement.error}."
                return Verdict(hidden.earned, hidden.possible, problem=problem)
        visible = judge(self.visible[name], report.visible[name], borrowed)
        problem, example = visible.problem, visible.example
        if hidden.hints and not hidden.problem:
            problem = example = ""
        elif visible.passed:
            problem = "It passes the visible cases, but fails on other inputs of the same kinds."
        return replace(
            hidden, hints=hidden.hints or visible.hints, problem=problem, example=example
        )


def run_notes(repaired: Repaired, job: Job, report: Report) -> list[Note]:
    """What had to be stopped or skipped."""
    notes, skipped = [], []
    for index, why in sorted(report.stopped.items()):
        step = job.steps[index]
        if step.kind == "statement":
            skipped.append(Note(f"{_quote(step.text)} {why}. The rest was graded.", attention=True))
        else:
            what = step.text if step.kind == "probe" else "The experiment"
            notes.append(Note(f"{what} {why}.", attention=True))
    for index, error in sorted(report.errors.items()):
        if error.startswith("NotImplementedError"):
            continue
        if job.steps[index].kind == "show":
            notes.append(Note(f"The experiment stopped with an error ({error})."))
        else:
            skipped.append(
                Note(f"{_quote(job.steps[index].text)} failed and was skipped ({error}).")
            )
    for laid in repaired.cells:
        for statement in split(laid.cell.source) if laid.own and laid.cell.type == "code" else ():
            if statement.error:
                skipped.append(
                    Note(f"{_quote(statement.code)} is not valid Python and was skipped.")
                )
    if report.hurried:
        notes.append(Note("The notebook was slow, so only what its functions need was run.", True))
    if len(skipped) > _MAX_STATEMENT_NOTES:
        rest = f"{len(skipped) - _MAX_STATEMENT_NOTES} more statements were skipped."
        skipped[_MAX_STATEMENT_NOTES:] = [Note(rest)]
    return notes + skipped


def answers(repaired: Repaired) -> dict[str, str]:
    """The student's text for each cell that carries points. An untouched manual answer is empty."""
    texts = {}
    for laid in repaired.cells:
        if laid.slot and laid.slot.kind == "test":
            texts[laid.slot.id] = repaired.code[laid.slot.exercises[0]]
        elif laid.slot and laid.slot.manual:
            untouched = laid.cell.source.strip() == laid.slot.released.strip()
            pictures = json.dumps(laid.cell.pictures).encode()
            suffix = f"\n[picture {hashlib.sha256(pictures).hexdigest()[:8]}]" * bool(
                laid.cell.pictures
            )
            texts[laid.slot.id] = "" if untouched else laid.cell.source.strip() + suffix
    return texts


def _quote(code: str) -> str:
    line = code.strip().partition("\n")[0].replace("`", "'")
    return f"The statement `{line[:50]}{'...' * (len(line) > 50)}`"


def _calls(sheets: dict[str, dict[str, Any]]) -> Calls:
    """The inputs of the cases, and nothing that tells what should come back."""
    return {
        name: [{key: case[key] for key in ("arguments", "keywords", "via")} for case in s["cases"]]
        for name, s in sheets.items()
    }
