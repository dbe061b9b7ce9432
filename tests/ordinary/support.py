"""Courses of ordinary nbgrader assignments, written cell by cell. Students are simulated."""

import copy
import csv
import json
import shutil

from nbgrader.api import Gradebook

from autograde import files
from autograde.assignment.load import load_assignment
from autograde.assignment.release import student_files
from autograde.course import Course
from autograde.record.database import empty_gradebook
from tests.support import ROOT, command, course, sandbox_flags, words

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def cell(kind, source, name=None, **flags):
    made = {"cell_type": kind, "source": source, "metadata": {}}
    if kind == "code":
        made |= {"outputs": [], "execution_count": None}
    if name:
        defaults = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        made["metadata"]["nbgrader"] = defaults | flags | {"grade_id": name}
    return made


def text(source):
    return cell("markdown", source)


def code(source):
    return cell("code", source)


def given(name, source, kind="code"):
    return cell(kind, source, name, locked=True)


def answer(name, source):
    return cell("code", source, name, solution=True)


def asserts(name, points, visible, hidden=""):
    secret = f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS" if hidden else ""
    return cell("code", visible + secret, name, grade=True, locked=True, points=points)


def by_hand(name, points, source="The model answer.", kind="markdown"):
    return cell(kind, source, name, grade=True, solution=True, points=points)


def task(name, points, source):
    return cell("markdown", source, name, task=True, locked=True, points=points)


def notebook(*cells, kernel=KERNEL):
    """Of format 4.4, whose cells have no ids."""
    metadata = {"kernelspec": kernel}
    return {"cells": list(cells), "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}


def place(document, name):
    ids = [one["metadata"].get("nbgrader", {}).get("grade_id") for one in document["cells"]]
    return ids.index(name)


def filled(document, **sources):
    document = copy.deepcopy(document)
    for name, source in sources.items():
        document["cells"][place(document, name)]["source"] = source
    return document


class OwnCourse:
    """It has one assignment, called hw, unless more are written."""

    def __init__(self, root, contents, settings=""):
        self.root, self.inbox = root, root / "classroom" / "submitted"
        self.write(contents)
        self.configure(settings)
        (root / "chapters").symlink_to(ROOT / "chapters")
        shutil.copy(ROOT / "nbgrader_config.py", root)
        files.write(root / "classroom" / "gradebook.db", empty_gradebook())

    def write(self, contents, name="hw"):
        shutil.rmtree(self.root / "solutions" / name, ignore_errors=True)
        _save(self.root / "solutions" / name, contents)

    def configure(self, settings):
        files.write(self.root / "course.toml", settings)

    def assignment(self, name="hw"):
        return load_assignment(Course.at(self.root), name)

    def released(self, file="hw.ipynb", name="hw"):
        return json.loads(student_files(self.assignment(name))[file])

    def hand_in(self, student, contents, name="hw"):
        _save(self.inbox / student / name, contents)

    def run(self, *arguments, fails=False):
        return course(self.root, *arguments, fails=fails)

    def grade(self, *arguments, name="hw", fails=False):
        return self.run("grade", name, *arguments, *sandbox_flags(), fails=fails)

    def grades(self, column, name="hw"):
        with (self.root / f"classroom/grades/{name}.csv").open(encoding="utf-8") as file:
            return {row["student"]: row[column] for row in csv.DictReader(file)}

    def details(self):
        return json.loads((self.root / "classroom/grades/hw.json").read_bytes())

    def scores(self):
        found = self.details().items()
        return {who: {test: it["score"] for test, it in own.items()} for who, own in found}

    def feedback(self, student):
        return words((self.root / f"classroom/feedback/{student}/hw/hw.html").read_text("utf-8"))

    def for_marker(self, student, file="hw.ipynb"):
        return (self.root / f"classroom/autograded/{student}/hw/{file}").read_text("utf-8")

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root}/classroom/gradebook.db")

    def mark(self, student, name, points, comment=None, notebook="hw"):
        """As formgrader does."""
        with self.gradebook() as book:
            entry = book.find_grade(name, notebook, "hw", student)
            entry.manual_score, entry.needs_manual_grade = points, False
            if comment:
                book.find_comment(name, notebook, "hw", student).manual_comment = comment
            book.db.commit()

    def nbgraders_scores(self, scratch):
        """By student and test, from nbgrader's own generator and grader in a copy of the course."""
        shutil.copytree(self.root, scratch, symlinks=True)
        shutil.rmtree(scratch / "classroom" / "autograded", ignore_errors=True)
        files.write(scratch / "classroom" / "gradebook.db", empty_gradebook())
        for step in (["generate_assignment", "--force"], ["autograde"]):
            command(*step, "hw", program="nbgrader", cwd=scratch)
        with Gradebook(f"sqlite:///{scratch}/classroom/gradebook.db") as book:
            return {
                one.student_id: {
                    grade.name: grade.auto_score
                    for sheet in one.notebooks
                    for grade in sheet.grades
                }
                for one in book.assignment_submissions("hw")
            }


def _save(folder, contents):
    """`contents` is the notebook hw.ipynb, or notebooks and other files by their paths."""
    for path, content in ({"hw.ipynb": contents} if "cells" in contents else contents).items():
        files.write(folder / path, json.dumps(content) if isinstance(content, dict) else content)
