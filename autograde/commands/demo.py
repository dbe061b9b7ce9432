"""`course demo`."""

import json
import random
import shutil
from dataclasses import replace

from autograde.assignment.key import Key
from autograde.assignment.master import Master
from autograde.assignment.release import student_files
from autograde.authoring import simulate
from autograde.commands.grade import grade
from autograde.commands.outputs import report
from autograde.commands.terminal import say, short, table
from autograde.course import Course
from autograde.errors import CourseError
from autograde.record.results import Results
from autograde.run import client
from autograde.run.job import Mode

_MISTAKES = (0, 1, 1, 2, 2, 3, 4, 5)


def demo(real: Course, name: str | None) -> None:
    """Grade a simulated class in `classroom/demo`, which has a gradebook of its own."""
    settings = real.settings.model_copy(update={"deadlines": {}})
    course = replace(real, classroom=real.classroom / "demo", settings=settings)
    if not course.names():
        raise CourseError("This course has no assignment yet. Start one: course new NAME")
    name = name or course.names()[len(course.names()) // 2]
    master = Master(Key(course, name))
    release = json.loads(student_files(master)[master.path.name])

    rng = random.Random(0)
    notebooks = {"model-solution": simulate.answered(master, release, simulate.model_code(master))}
    for number, mistakes in enumerate(_MISTAKES, 1):
        code = simulate.random_code(master, rng, mistakes)
        notebooks[f"simulated-{number}"] = simulate.answered(master, release, code)
    notebooks["untouched-release"] = release
    shutil.rmtree(course.classroom, ignore_errors=True)
    for student, notebook in notebooks.items():
        simulate.hand_in(course.classroom / "submitted", student, name, notebook)

    mode: Mode
    try:
        mode = client.best_mode()
    except CourseError:
        mode = "none"  # the demo runs the course's own code only
    rows = grade(course, name, mode=mode)
    report(course, name)
    say(f"Feedback: {short(course.folder('feedback', 'STUDENT', name))}")
    site = course.root / "_build" / "html" / "index.html"
    say(f"Site:     {short(site) if site.exists() else 'not built yet. Run: course book'}")

    hints = {
        result.student: [f"{ex}: {hint}" for ex, v in result.verdicts.items() for hint in v.hints]
        for result in Results(course, name)
    }
    say(f"\nThe simulated class in {name}:", "bold")
    table(
        ["student", "automatic points", "first mistake named in the feedback"],
        (
            {
                "student": row["student"],
                "automatic points": f"{row['auto_score']:g} / {row['auto_max']:g}",
                "first mistake named in the feedback": "".join(hints[str(row["student"])][:1]),
            }
            for row in rows
        ),
    )
