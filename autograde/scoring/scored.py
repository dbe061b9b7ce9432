"""One notebook on its way through repair, run and scoring."""

import hashlib
import json
from dataclasses import dataclass

from autograde.assignment.master import Master, Slot
from autograde.check.verdict import Verdict
from autograde.errors import CourseError
from autograde.intake.work import Cell, Note, Work
from autograde.repair import Repaired, repair
from autograde.run.executors import Executor
from autograde.run.job import Job, Sandbox, Transcript
from autograde.scoring.notes import run_notes
from autograde.scoring.scheme import Scheme


@dataclass(frozen=True)
class Scored:
    """A notebook that has been run and judged."""

    repaired: Repaired
    job: Job
    transcript: Transcript
    verdicts: dict[str, Verdict]

    @property
    def notes(self) -> list[Note]:
        return [*self.repaired.notes, *run_notes(self.repaired, self.job, self.transcript)]

    @property
    def answers(self) -> dict[str, str]:
        """The student's text for each cell that carries points, by the cell's id."""
        texts = {}
        for laid in self.repaired.cells:
            if laid.slot and laid.slot.kind == "test":
                texts[laid.slot.id] = self.repaired.code[laid.slot.exercises[0]]
            elif laid.slot and laid.slot.manual:
                texts[laid.slot.id] = _manual_answer(laid.slot, laid.cell)
        return texts

    @property
    def auto_scores(self) -> dict[str, float | None]:
        """The points for each of those cells, or None where a marker has to give them."""
        scores: dict[str, float | None] = {}
        answers = self.answers
        for slot in (laid.slot for laid in self.repaired.cells if laid.slot):
            if slot.kind == "test":
                scores[slot.id] = self.verdicts[slot.exercises[0]].score
            elif slot.manual:
                # A blank answer is worth 0, unless the student's words may be elsewhere.
                is_blank = not answers[slot.id] and not self.repaired.has_stray_text
                scores[slot.id] = 0.0 if is_blank else None
        return scores


def try_model_solution(
    master: Master, scheme: Scheme, executor: Executor, sandbox: Sandbox
) -> None:
    """If the model solution loses points on this machine, so would the students, and unfairly."""
    work = Work([Cell(slot.cell_type, slot.model_solution, (slot.id,)) for slot in master.slots])
    repaired = repair(master, work.cells)
    job = scheme.job(repaired, work.files, sandbox)
    for name, verdict in scheme.verdicts(repaired, job, executor.submit(job).result()).items():
        if not verdict.passed:
            raise CourseError(
                f"The model solution of {name} loses points on this machine, so no notebook "
                f"was run. {' '.join([*verdict.advice, verdict.example])}\n"
                f"Run `course check {master.name}`, and look at the limits in course.toml."
            )


def _manual_answer(slot: Slot, cell: Cell) -> str:
    """Empty if the cell is untouched. Pictures stand in it by their digest."""
    text = cell.source.strip()
    if text == slot.released.strip():
        return ""
    if not cell.pictures:
        return text
    digest = hashlib.sha256(json.dumps(cell.pictures).encode()).hexdigest()
    return f"{text}\n[picture {digest[:8]}]"
