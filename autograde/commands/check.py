"""`course check`."""

import json
import tempfile
from pathlib import Path

from autograde.assignment.load import Assignment, load_assignment
from autograde.assignment.release import student_files
from autograde.authoring import leaks, simulate, verify
from autograde.commands.grade import Options, grade
from autograde.commands.terminal import console, progress, say, warn
from autograde.course import Course
from autograde.errors import CourseError
from autograde.publish.feedback import feedback_path


def check(course: Course, name: str | None) -> None:
    """Check one assignment, or all of them."""
    names = [name] if name else course.names()
    failed = [each for each in names if not _is_sound(load_assignment(course, each))]
    if failed:
        raise CourseError(f"The check failed for {', '.join(failed)}.")


def _is_sound(assignment: Assignment) -> bool:
    names = progress(assignment.master.tests, assignment.name)
    found = [problem for name in names for problem in verify.problems(assignment, name)]
    found = found or _end_to_end(assignment)
    for problem in found:
        warn(problem)
    if not found:
        exercises = assignment.key.exercises.values()
        mistakes = sum(len(exercise.mistakes) for exercise in exercises)
        alternatives = sum(len(exercise.alternatives) for exercise in exercises)
        say(
            f"{assignment.name} is sound: the model solution and {alternatives} other solutions "
            f"get full marks, the blank gets none, {mistakes} known mistakes each get their hint, "
            "and nothing leaks.",
            "green",
        )
    return not found


def _end_to_end(real: Assignment) -> list[str]:
    """Grade the model and the blank for real, in a classroom that is then thrown away."""
    master, released = real.master, student_files(real)
    blank = json.loads(released[master.path.name])
    model = simulate.answered(master, blank, simulate.model_code(master))
    with tempfile.TemporaryDirectory() as folder, console.capture():
        assignment = simulate.simulated_class(real, Path(folder), {"blank": blank, "model": model})
        of_blank, of_model = grade(assignment, None, Options(mode="none")).rows  # our own code
        seen = {**released, "the feedback.html": feedback_path(assignment, "blank").read_bytes()}
    found = [f"The blank earns {of_blank.score} points."] if of_blank.score else []
    found += [f"With the model solution: {note.text}" for note in of_model.notes]
    return found + list(leaks.find(leaks.secrets(real), seen.items()))
