"""Each person's scores over all assignments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograde.lms.identity import Appearance, link
from autograde.lms.origin import Person
from autograde.publish.grades import Grade


@dataclass
class TotalRow:
    """One person's term."""

    student: str
    name: str
    notes: list[str]
    scores: dict[str, float] = field(default_factory=dict)  # by assignment

    @property
    def total(self) -> float | None:
        return round(sum(self.scores.values()), 6) if self.scores else None


def totals(assignments: Mapping[str, Sequence[Grade]]) -> list[TotalRow]:
    """A row a person. Each member of a team has the team's score."""
    parts = [
        (Appearance(name, grade.student, grade.origin.system, person), grade)
        for name, grades in assignments.items()
        for grade in grades
        for person in _people(grade)
    ]
    rows: dict[str, TotalRow] = {}
    for (seen, grade), who in zip(parts, link([seen for seen, _ in parts]), strict=True):
        notes = [who.doubt] if who.doubt else []
        row = rows.setdefault(who.key, TotalRow(who.key, seen.person.name, notes))
        if grade.score is None:
            row.notes.append(f"{seen.assignment} {grade.status}")
            continue
        row.scores[seen.assignment] = grade.score
        if grade.unmarked:
            row.notes.append(f"{seen.assignment} unmarked")
    return [rows[who] for who in sorted(rows)]


def _people(grade: Grade) -> Sequence[Person]:
    if grade.status == "missing" and not grade.origin.system and not grade.result.submission:
        return []  # on the roster only, perhaps under another id than in this assignment
    return grade.origin.people or [Person(grade.origin.name)]
