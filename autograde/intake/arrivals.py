"""Read every submission of a download, before any of it is stored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograde.assignment.master import Master
from autograde.course import Course
from autograde.errors import CourseError, OtherAssignment, Unreadable
from autograde.intake import archive
from autograde.intake.belonging import Recogniser
from autograde.intake.choose import choose
from autograde.intake.download import Submission
from autograde.intake.work import Note, Work
from autograde.lms.origin import Origin


@dataclass(frozen=True)
class Arrival:
    """One submission, read."""

    student: str
    origin: Origin
    digest: str  # empty if there were no files
    notes: list[Note]
    in_folder: bool  # it came in a plain folder, and not in an LMS's download
    work: Work | None = None
    belongs_to: str | None = None  # another assignment, by name if that can be told


def read_all(course: Course, master: Master, submissions: Sequence[Submission]) -> list[Arrival]:
    """Refuses a download in which more notebooks are of other assignments than of this one."""
    recogniser, limit_mb = Recogniser(master, course), course.settings.limits.notebook_mb
    arrivals = [_read(recogniser, submission, limit_mb) for submission in submissions]
    others = Counter(one.belongs_to for one in arrivals if one.belongs_to is not None)
    if others.total() > sum(one.work is not None for one in arrivals):
        other = others.most_common(1)[0][0] or "another assignment"
        raise CourseError(
            f"This download is of {other}, not of {master.name}. Nothing was stored or graded."
        )
    return arrivals


def _read(recogniser: Recogniser, submission: Submission, limit_mb: int) -> Arrival:
    origin = submission.origin
    arrival = Arrival(submission.student, origin, "", submission.notes, in_folder=not origin.system)
    if not submission.files:
        return arrival
    arrival = replace(arrival, digest=submission.digest(limit_mb))
    problems: list[str] = []
    try:
        contents, problems = archive.opened(submission.files)
        work = choose(recogniser.master, contents, limit_mb, recogniser)
    except OtherAssignment as reason:
        return _flagged(replace(arrival, belongs_to=reason.name), problems or [str(reason)])
    except Unreadable as reason:
        return _flagged(arrival, problems or [str(reason)])
    except Exception as error:  # ours, and no reason to stop the class
        return _flagged(arrival, [f"The grader failed to read this ({error!r:.200})."])
    notes = arrival.notes + work.notes
    return _flagged(replace(arrival, work=replace(work, notes=[]), notes=notes), problems)


def _flagged(arrival: Arrival, problems: list[str]) -> Arrival:
    return replace(arrival, notes=arrival.notes + [Note(text, attention=True) for text in problems])
