"""Result files of format 1, which held one hand-in with its work and its run."""

from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import TypeAdapter

from autograde.check.verdict import Verdict
from autograde.intake.work import Note, Work
from autograde.lms import exchange
from autograde.lms.origin import Origin
from autograde.record.results import HandIn, Result, Run, SheetTime


@dataclass(frozen=True)
class _Result:
    student: str
    status: Literal["graded", "unreadable", "missing"]
    origin: Origin = Origin()
    submission: str = ""
    key: str = ""  # empty while the result was being replaced
    notes: list[Note] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    work: Work | None = None


def migrate(data: object) -> tuple[Result, Work | None]:
    """The run's digests and its scores by cell are left for `Record` to fill in."""
    old = TypeAdapter(_Result).validate_python(data)
    if old.status == "missing":
        return Result(old.student), None
    of_reading = old.work.notes if old.work else old.notes
    run = None
    if old.work and old.key:
        of_run = old.notes[len(of_reading) :]
        run = Run(old.submission, "", "", old.verdicts, old.answers, {}, of_run)
    return Result(old.student, [_hand_in(old, of_reading)], run), old.work


def _hand_in(old: _Result, notes: list[Note]) -> HandIn:
    """Format 1 kept times in UTC, and a system's number only at the end of the student's id."""
    origin, in_sheet = old.origin, None
    if origin.system:
        origin = replace(origin, number=old.student.rpartition("_")[2])
    if exchange.TIMESTAMP in origin.receipt and origin.time is None:
        notes = [Note(exchange.DAMAGED_TIMESTAMP, attention=True), *notes]
    elif exchange.TIMESTAMP not in origin.receipt and origin.time:
        in_sheet = SheetTime(origin.time, None)
        origin = replace(origin, time=None)
    return HandIn(old.submission, origin, old.work is not None, notes, in_sheet, not origin.system)
