"""`course check`."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

from autograde.assignment.key import Key
from autograde.assignment.master import Master
from autograde.assignment.release import student_files
from autograde.authoring import leaks, simulate, verify
from autograde.commands.grade import grade
from autograde.commands.terminal import console, progress, say, warn
from autograde.course import Course
from autograde.errors import CourseError
from autograde.publish.feedback import feedback_path


def check(course: Course, name: str | None) -> None:
    """Check one assignment, or all of them."""
    failed = []
    for each in [course.known(name)] if name else course.names():
        master = Master(Key(course, each))
        found = [p for ex in progress(master.tests, each) for p in verify.problems(master, ex)]
        found = found or _end_to_end(course, each)
        for problem in found:
            warn(problem)
        if found:
            failed.append(each)
            continue
        exercises = master.key.exercises.values()
        mistakes = sum(len(exercise._mistakes) for exercise in exercises)
        alternatives = sum(len(exercise._alternatives) for exercise in exercises)
        say(
            f"{each} is sound: the model solution and {alternatives} other solutions get full "
            f"marks, the blank gets none, {mistakes} known mistakes each get their hint, and "
            "nothing leaks.",
            "green",
        )
    if failed:
        raise CourseError(f"The check failed for {', '.join(failed)}.")


def _end_to_end(real: Course, name: str) -> list[str]:
    """Grade the model and the blank for real, in a classroom that is then thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        settings = real.settings.model_copy(update={"deadlines": {}})
        course = replace(real, classroom=Path(folder), settings=settings)
        master = Master(Key(course, name))
        released = student_files(master)
        blank = json.loads(released[master.path.name])
        model = simulate.answered(master, blank, simulate.model_code(master))
        for student, notebook in (("model", model), ("blank", blank)):
            simulate.hand_in(course.classroom / "submitted", student, name, notebook)
        with console.capture():
            blank_row, model_row = grade(course, name, mode="none")  # our own code only

        found = [f"The blank earns {blank_row['score']} points."] if blank_row["score"] else []
        found += [f"With the model solution: {model_row['note']}"] if model_row["note"] else []
        seen = {**released, "the feedback.html": feedback_path(master, "blank").read_bytes()}
        return found + list(leaks.find(leaks.secrets(master), seen.items()))
