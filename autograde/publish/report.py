"""The class report: one page for the instructor."""

import statistics
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from autograde.assignment.load import Assignment
from autograde.publish import pages
from autograde.publish.feedback import sections_for
from autograde.publish.grades import Grade

_BINS, _TOP_MISTAKES = 10, 10


def render(assignment: Assignment, grades: Iterable[Grade], folder: Path) -> str:
    """The page, to be saved in `folder`."""
    master = assignment.master
    statuses: Counter[str] = Counter()
    mistakes: Counter[tuple[str, str]] = Counter()
    outcomes = {name: Counter[str]() for name in master.tests}
    earned = dict.fromkeys(master.tests, 0.0)
    scores, attention, unmarked = [], [], 0
    for grade in grades:
        result = grade.result
        statuses[result.status] += 1
        unmarked += bool(grade.unmarked)
        if notes := [note.text for note in grade.notes if note.attention]:
            link = f"../feedback/{quote(result.student)}/{master.name}/{master.name}.html"
            attention.append({"student": result.student, "link": link, "notes": notes})
        if grade.score is not None:
            scores.append(grade.score)
        for name, verdict in result.verdicts.items():
            kind = "full" if verdict.passed else "partial" if verdict.score else "none"
            outcomes[name][kind if verdict.attempted else "blank"] += 1
            earned[name] += verdict.score / verdict.maximum
            mistakes.update((name, hint) for hint in verdict.hints)

    maximum = master.max_score
    bins = Counter(min(max(int(score / maximum * _BINS + 1e-9), 0), _BINS - 1) for score in scores)
    return pages.render(
        "report.html",
        master=master,
        statuses=statuses,
        unmarked=unmarked,
        maximum=maximum,
        graded=len(scores),
        mean=statistics.fmean(scores) if scores else 0,
        median=statistics.median(scores) if scores else 0,
        histogram=[bins[i] for i in range(_BINS)],
        outcomes=outcomes,
        earned=earned,
        mistakes=mistakes.most_common(_TOP_MISTAKES),
        sections=sections_for(assignment, folder),
        attention=attention,
    )
