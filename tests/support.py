"""What several test modules share."""

import contextlib
import csv
import html
import io
import json
import re
import shutil
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
from nbgrader.api import Gradebook

from autograde import cli, files
from autograde.assignment.load import load_assignment
from autograde.assignment.release import student_files
from autograde.authoring import simulate
from autograde.commands.grade import Options, grade
from autograde.course import Course
from autograde.errors import CourseError
from autograde.record.database import empty_gradebook
from autograde.run import client

ROOT = Path(__file__).parent.parent
COURSE = Course.at(ROOT)
PS4 = "ps4_logistic"
FULL = 31


@cache
def assignment_of(name=PS4):
    return load_assignment(COURSE, name)


def master_of(name=PS4):
    return assignment_of(name).master


@cache
def released(name=PS4):
    return student_files(assignment_of(name))


def blank(name=PS4):
    return json.loads(released(name)[f"{name}.ipynb"])


def solved(name=PS4, /, **code):
    """The notebook of a student with every answer right, except for those given here."""
    master = master_of(name)
    notebook = simulate.answered(master, blank(name), simulate.model_code(master) | code)
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def cell_of(notebook, name):
    return next(cell for cell in notebook["cells"] if cell.get("id") == name)


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}


def add_cell(notebook, source, above="balanced_loss"):
    notebook["cells"].insert(notebook["cells"].index(cell_of(notebook, above)), code_cell(source))
    return notebook


def dump(notebook):
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


@cache
def available_mode():
    """The tests run only our own code, so they do without confinement where there is none."""
    try:
        return client.best_mode()
    except CourseError:
        return "none"


class Classroom:
    """A course in a folder of its own."""

    def __init__(self, root, settings="", names=(PS4,)):
        self.root, self.inbox = root, root / "inbox"
        for name in names:
            shutil.copytree(ROOT / "solutions" / name, root / "solutions" / name)
            shutil.copy(ROOT / "solutions" / f"{name}_key.py", root / "solutions")
        (root / "chapters").symlink_to(ROOT / "chapters")
        shutil.copy(ROOT / "nbgrader_config.py", root)
        self.configure(settings)

    def configure(self, settings):
        (self.root / "course.toml").write_text(settings, encoding="utf-8")

    @property
    def course(self):
        return Course.at(self.root)

    def assignment(self, name=PS4):
        return load_assignment(self.course, name)

    def hand_in(self, student, work, name=PS4):
        """`work` is a notebook, or the contents of files by their paths."""
        shutil.rmtree(self.inbox / student, ignore_errors=True)
        (self.inbox / student).mkdir(parents=True)
        for path, content in ({f"{name}.ipynb": work} if "cells" in work else work).items():
            files.write(
                self.inbox / student / path, dump(content) if isinstance(content, dict) else content
            )

    def grade(self, path=None, name=PS4, **options):
        if not self.course.gradebook.exists():
            files.write(self.course.gradebook, empty_gradebook())
        options = Options(**({"mode": available_mode()} | options))
        grade(self.assignment(name), path or self.inbox, options)
        return self.grades(name)

    def grades(self, name=PS4):
        with (self.root / f"classroom/grades/{name}.csv").open(
            encoding="utf-8", newline=""
        ) as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def feedback(self, student, name=PS4):
        return (self.root / f"classroom/feedback/{student}/{name}/{name}.html").read_text("utf-8")

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.course.gradebook}")

    def mark(self, student, comment=None, **points):
        """Enter marks as formgrader does."""
        with self.gradebook() as book:
            for cell, score in points.items():
                entry = book.find_grade(cell, PS4, PS4, student)
                entry.manual_score, entry.needs_manual_grade = score, False
                if comment:
                    book.find_comment(
                        cell.removesuffix("_check"), PS4, PS4, student
                    ).manual_comment = comment
            book.db.commit()

    def command(self, *arguments, program="course", **options):
        return command(*arguments, program=program, cwd=self.root, **options)


def command(*arguments, program="course", check=True, **options):
    """Run an installed program, as from an environment that is not activated."""
    line = [Path(sysconfig.get_path("scripts"), program), *map(str, arguments)]
    done = subprocess.run(
        line, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    )
    assert not check or done.returncode == 0, done.stdout
    return done


def sandbox_flags():
    return ["--no-sandbox"] * (available_mode() == "none")


def words(page):
    """The text of an HTML page."""
    return html.unescape(re.sub(r"<[^>]+>", "", page))


def course(folder, *arguments, fails=False):
    """What `course ARGUMENTS` prints when it is run in `folder`, in this process."""
    with (
        contextlib.chdir(folder),
        mock.patch.object(sys, "argv", ["course", *map(str, arguments)]),
        contextlib.redirect_stdout(io.StringIO()) as output,
        contextlib.redirect_stderr(output),
        pytest.raises(SystemExit) as ended,
    ):
        cli.main()
    assert bool(ended.value.code) == fails, output.getvalue()
    return output.getvalue()
