"""Which answer each mark was given to. This is a table of our own in nbgrader's gradebook.

A mark is entered against whatever formgrader shows, so each grade has a row for what is *shown*.
When that changes under a mark, a second row keeps what was *marked*, and nbgrader's flag
`needs_manual_grade` is raised. A marker who enters the mark again lowers that flag.
"""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Column, Float, MetaData, String, Table, delete, insert, select, text
from sqlalchemy.orm import Session

UNKNOWN = ""  # the answer of a grade that was there before this table

_SEEN = Table(
    "course_seen",
    MetaData(),
    Column("grade_id", String, primary_key=True),
    Column("role", String, primary_key=True),  # "shown" or "marked"
    Column("answer", String),
    Column("maximum", Float),
    Column("auto", Float),
)


class Seen(NamedTuple):
    """What a marker has before them."""

    answer: str  # a digest
    maximum: float
    auto: float | None


@dataclass(frozen=True)
class Mark:
    """One student's entry for one cell that carries points, as far as it counts."""

    auto: float | None = None
    manual: float | None = None
    extra: float = 0.0
    needs_marker: bool = False
    comment: str = ""
    changed: str = ""  # what has changed since it was marked, in words

    @property
    def score(self) -> float | None:
        given = self.auto if self.manual is None else self.manual
        return None if given is None else given + self.extra


def seen(answer: str, maximum: float, auto: float | None) -> Seen:
    return Seen(hashlib.sha256(answer.encode()).hexdigest(), maximum, auto)


def difference(marked: Seen, shown: Seen) -> str:
    if marked.answer != shown.answer:
        return "answer"
    if marked.maximum != shown.maximum:
        return "maximum"
    return "automatic score" if marked.auto != shown.auto else ""


def prepare(db: Session) -> None:
    """Make the table, and note what is shown for each grade that it does not know yet."""
    _SEEN.create(db.connection(), checkfirst=True)
    unknown = """
        SELECT grade.id, 'shown', :unknown, max_score, auto_score
        FROM grade JOIN grade_cells ON grade_cells.id = cell_id
        WHERE grade.id NOT IN (SELECT grade_id FROM course_seen)"""
    if db.execute(text(unknown), {"unknown": UNKNOWN}).first():
        db.execute(text(f"INSERT INTO course_seen {unknown}"), {"unknown": UNKNOWN})
    db.commit()


def load(db: Session, grades: list[str]) -> dict[tuple[str, str], Seen]:
    """By grade and role."""
    rows = db.execute(select(_SEEN).where(_SEEN.c.grade_id.in_(grades)))
    return {(grade, role): Seen(*values) for grade, role, *values in rows}


def store(db: Session, grade: str, shown: Seen, marked: Seen | None) -> None:
    db.execute(delete(_SEEN).where(_SEEN.c.grade_id == grade))
    roles = {"shown": shown, "marked": marked}
    rows = [{"grade_id": grade, "role": role} | it._asdict() for role, it in roles.items() if it]
    db.execute(insert(_SEEN), rows)


def drop_orphans(db: Session) -> None:
    db.execute(text("DELETE FROM course_seen WHERE grade_id NOT IN (SELECT id FROM grade)"))
