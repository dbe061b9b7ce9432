"""`course demo`."""

import json
import random
import shutil

from autograde.assignment.load import Assignment, load_assignment
from autograde.assignment.release import student_notebook
from autograde.authoring import simulate
from autograde.commands.grade import Options, grade
from autograde.commands.outputs import write_report
from autograde.commands.terminal import say, short, table
from autograde.course import Course
from autograde.errors import CourseError
from autograde.publish.grades import Grade
from autograde.run import client
from autograde.run.job import Mode

_MISTAKES = (0, 1, 1, 2, 2, 3, 4, 5)


def demo(course: Course, name: str | None) -> None:
    """Grade a simulated class in `classroom/demo`, which has a gradebook of its own."""
    names = course.names()
    if not names:
        raise CourseError("This course has no assignment yet. Start one: course new NAME")
    real = load_assignment(course, name or names[len(names) // 2])
    classroom = course.classroom / "demo"
    shutil.rmtree(classroom, ignore_errors=True)
    assignment = simulate.simulated_class(real, classroom, _notebooks(real))

    grades = grade(assignment, None, Options(mode=_mode()))
    say(f"Report:   {short(write_report(assignment, grades))}")
    say(f"Feedback: {short(assignment.course.folder('feedback', 'STUDENT', real.name))}")
    site = course.root / "_build" / "html" / "index.html"
    say(f"Site:     {short(site) if site.exists() else 'not built yet. Run: course book'}")
    say(f"\nThe simulated class in {real.name}:", "bold")
    table(
        ["student", "automatic points", "first mistake named in the feedback"],
        ((g.student, f"{g.auto_score:g} / {g.auto_max:g}", _first_hint(g)) for g in grades.rows),
    )


def _notebooks(assignment: Assignment) -> dict[str, simulate.Notebook]:
    master, rng = assignment.master, random.Random(0)
    release = json.loads(student_notebook(master))
    code = {"model-solution": simulate.model_code(master)}
    for number, mistakes in enumerate(_MISTAKES, 1):
        code[f"simulated-{number}"] = simulate.random_code(assignment, rng, mistakes)
    notebooks = {student: simulate.answered(master, release, code[student]) for student in code}
    return notebooks | {"untouched-release": release}


def _mode() -> Mode:
    try:
        return client.best_mode()
    except CourseError:
        return "none"  # the demo runs the course's own code only


def _first_hint(grade: Grade) -> str:
    verdicts = grade.run.verdicts.items() if grade.run else ()
    return next((f"{name}: {hint}" for name, verdict in verdicts for hint in verdict.hints), "")
