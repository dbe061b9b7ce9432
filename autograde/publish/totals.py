"""Each student's scores over all assignments."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograde.lms.origin import Person
from autograde.lms.people import fold
from autograde.publish.grades import Grade

Row = dict[str, str | float | None]


@dataclass(frozen=True)
class Line:
    """One person's part in one assignment."""

    student: str
    system: str
    person: Person
    score: float | None
    maximum: float
    remark: str


def lines(standing: Grade) -> list[Line]:
    """One for each member of the team."""
    result, origin = standing.result, standing.result.origin
    if result.status == "missing" and origin.system == "" and not result.submission:
        return []  # on the roster only, perhaps under another id than in this assignment
    remark = "unmarked" if standing.unmarked else "" if result.status == "graded" else result.status
    people = origin.people or (Person(origin.name),)
    return [
        Line(result.student, origin.system, p, standing.score, standing.max_score, remark)
        for p in people
    ]


def totals(assignments: Mapping[str, Sequence[Line]]) -> list[Row]:
    """A row a person. Moodle's numbers keep changing, so there the email or the name links."""
    moodle = {
        name: [line for line in found if line.system == "moodle"]
        for name, found in assignments.items()
    }
    emails: dict[str, set[str]] = {}
    shared = set()
    for found in moodle.values():
        counts = Counter(fold(line.person.name) for line in found)
        shared |= {name for name, count in counts.items() if count > 1}
        for line in found:
            emails.setdefault(fold(line.person.name), set()).update(
                filter(None, [line.person.email])
            )

    def identity(line: Line, assignment: str) -> tuple[str, str]:
        name = fold(line.person.name)
        if line.system != "moodle":
            return f"{line.system}_{line.person.lms_id}" if line.system else line.student, ""
        if line.person.email:
            return line.person.email, ""
        if name in shared or len(emails[name]) > 1:
            return (
                f"{line.student} ({assignment})",
                "a namesake: export with the sheet to link them",
            )
        return next(iter(emails[name]), line.person.name), ""

    rows: dict[str, Row] = {}
    for assignment in assignments:
        for line in assignments[assignment]:
            who, doubt = identity(line, assignment)
            row = rows.setdefault(who, {"student": who, "name": line.person.name, "note": doubt})
            row[assignment] = line.score
            if line.remark:
                row["note"] = "; ".join(
                    filter(None, [str(row["note"]), f"{assignment} {line.remark}"])
                )
    maximum = sum(found[0].maximum for found in assignments.values() if found)
    for row in rows.values():
        scores = [float(score) for name in assignments if (score := row.get(name)) is not None]
        row |= {"total": round(sum(scores), 6) if scores else None, "max_total": maximum}
    return [rows[who] for who in sorted(rows)]
