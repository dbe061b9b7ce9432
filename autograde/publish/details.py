"""`classroom/grades/NAME.json`: each student's score, hints and marked lines, by exercise."""

import json
from pathlib import Path

from autograde import files
from autograde.assignment.master import Master
from autograde.publish.grades import Grade, Grades


def write_details(path: Path, grades: Grades) -> None:
    details = {row.student: _exercises(grades.master, row) for row in grades.rows if row.run}
    files.write(path, json.dumps(details, indent=1, ensure_ascii=False) + "\n")


def _exercises(master: Master, grade: Grade) -> dict[str, dict[str, object]]:
    """A score is the marker's if they gave one. Lateness is charged on the total only."""
    assert grade.run
    details: dict[str, dict[str, object]] = {}
    for slot in (slot for slot in master.slots if slot.automatic):
        verdict = grade.run.verdicts[slot.name]
        details[slot.name] = {
            "score": round(grade.marks[slot.id].score or 0, 6),
            "max_score": slot.worth,
            "hints": verdict.advice if verdict.is_borrowed else verdict.hints + verdict.clues,
            "lines": verdict.lines,
        }
    return details
