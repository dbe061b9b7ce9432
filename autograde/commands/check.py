"""`course check`."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from autograde.assignment.load import Assignment, load_assignment
from autograde.assignment.release import student_files
from autograde.authoring import leaks, simulate, verify
from autograde.commands.grade import Options, grade, mode_for_own_code
from autograde.commands.terminal import console, progress, say, warn
from autograde.course import Course
from autograde.errors import CourseError
from autograde.publish.feedback import feedback_path
from autograde.wording import counted

_SEEDS = 3


@dataclass(frozen=True)
class Review:
    problems: list[str]  # each is a reason not to release the assignment
    warnings: list[str]


def check(course: Course, name: str | None) -> None:
    """Check one assignment, or all of them."""
    names = [course.known(name)] if name else course.names()
    failed = [each for each in names if not _is_sound(course, each)]
    if failed:
        raise CourseError(f"The check failed for {', '.join(failed)}.")


def review(assignment: Assignment, seeds: int) -> Review:
    """Under the course's seed, and under others if `seeds` is above 1."""
    master = assignment.master
    names = progress(master.tests, assignment.name)
    problems = [found for name in names for found in verify.problems(assignment, name, seeds)]
    if problems:
        return Review(problems, master.warnings)
    of_grading, leaked = _end_to_end(assignment)
    if any(notebook.is_ordinary for notebook in master.notebooks):
        return Review(leaked, [*master.warnings, *of_grading, *leaks.suspicions(master)])
    return Review(of_grading + leaked, master.warnings)


def _is_sound(course: Course, name: str) -> bool:
    try:
        assignment = load_assignment(course, name)
        found = review(assignment, _SEEDS)
    except CourseError as error:
        warn(str(error))
        return False
    for text in found.problems + found.warnings:
        warn(text)
    if not found.problems:
        say(_summary(assignment, found), "green")
    return not found.problems


def _summary(assignment: Assignment, found: Review) -> str:
    master = assignment.master
    if found.warnings:
        return f"{master.name} can be released, with {counted(len(found.warnings), 'warning')}."
    if not master.tests:
        return f"{master.name} is sound: the model solution gets full marks, and the blank none."
    exercises = [assignment.key.exercises[name] for name in master.tests]
    mistakes = sum(len(exercise.mistakes) for exercise in exercises)
    alternatives = sum(len(exercise.alternatives) for exercise in exercises)
    return (
        f"{master.name} is sound: the model solution and {alternatives} other solutions get full "
        f"marks, the blank gets none, {mistakes} known mistakes each get their hint, and nothing "
        "leaks."
    )


def _end_to_end(real: Assignment) -> tuple[list[str], list[str]]:
    """Grade the model and the blank in a classroom that is then thrown away.

    Returns what is amiss with their grades, and what leaks.
    """
    master = real.master
    hand_ins = {
        "blank": simulate.hand_in_of(master, {}, ""),
        "model": simulate.hand_in_of(master, simulate.model_code(master)),
    }
    with tempfile.TemporaryDirectory() as folder, console.capture():
        assignment = simulate.simulated_class(real, Path(folder), hand_ins)
        grades = grade(assignment, None, Options(mode=mode_for_own_code()))
        feedback = feedback_path(assignment, "blank").read_bytes()
    of_blank, of_model = grades.rows
    if of_model.status != "graded":
        notes = " ".join(note.text for note in of_model.notes)
        raise CourseError(f"The model solution of {master.name} could not be graded. {notes}")
    earned = [cell for cell, mark in of_blank.marks.items() if mark.score]
    amiss = [f"The blank earns points in {', '.join(earned)}."] if earned else []
    amiss += [*grades.warnings, *(f"With the model solution: {n.text}" for n in of_model.notes)]
    seen = {**student_files(real), "the feedback.html": feedback}
    return amiss, list(leaks.find(leaks.secrets(real), seen.items()))
