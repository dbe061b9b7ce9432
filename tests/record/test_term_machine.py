"""Whatever happens in a term, and in whatever order, the grades are those of a small model.

For a long run: TERMS=300 pytest tests/record/test_term_machine.py -m sweep
"""

import itertools
import os
import shutil
import tempfile
from datetime import timedelta
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from autograde import files
from autograde.assignment.load import load_assignment
from autograde.publish.grades import grades_of
from autograde.record.record import open_record
from autograde.scoring.scorer import Scorer
from tests.record.term_model import DUE, Student, Term, Work
from tests.small_course import QUESTION, TEST, SmallCourse

PEOPLE = ["Jo Doe_1", "Jo Doe_2", "Al Roe_3"]
ASPECTS = ['"values": 2, "edge cases": 0.5', '"values": 1, "edge cases": 1.5']

someone = st.sampled_from(PEOPLE)
answers = st.tuples(
    st.sampled_from(["right", "sum", "blank", "unreadable"]), st.sampled_from(["Why.", "So.", ""])
)


class TermMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.small = SmallCourse(Path(tempfile.mkdtemp()))
        self.model = Term({who: Student() for who in PEOPLE})
        self.serials, self.now = itertools.count(), DUE - timedelta(hours=25)
        self.in_lms = {}  # by student: the work, its file and its time
        self.downloads = []  # the LMS as it was after each change
        self.change_policy("UTC", 10, None, None)

    def teardown(self):
        shutil.rmtree(self.small.root)

    def write(self, answers):
        work = Work(next(self.serials), *answers)
        is_damaged = work.code == "unreadable"
        return work, b"{ %d" % work.serial if is_damaged else self.small.notebook(*answers)

    def worksheet(self, download):
        times = {who: str(time) for who, (_, _, time) in download.items()}
        return self.small.worksheet(dict.fromkeys(PEOPLE) | times)

    def actual(self):
        assignment = load_assignment(self.small.course, "hw1")
        with open_record(assignment, Scorer(assignment).digest) as record:
            found = {
                g.student: (g.status, g.score, len(g.unmarked)) for g in grades_of(record).rows
            }
        return dict.fromkeys(PEOPLE, ("missing", None, 0)) | found

    def grade_download(self, download, with_times, fails=False):
        path = self.small.from_moodle({who: file for who, (_, file, _) in download.items()})
        times = ["--times", self.worksheet(download)] if with_times else []
        self.small.grade(path, *times, fails=fails)

    def take(self, download, with_times):
        for who, (work, _, time) in download.items():
            self.model.students[who].hand_in(work, time if with_times else None)

    def run_everyone(self):
        for who in PEOPLE:
            self.model.run(who)

    @initialize(first=st.lists(answers, min_size=2, max_size=3), with_times=st.booleans())
    def begin(self, first, with_times):
        for who, own in zip(PEOPLE, first, strict=False):
            self.submit(who, own, hours=12)
        self.grade(0, with_times)

    @rule(who=someone, answers=answers, hours=st.sampled_from([1, 12, 30]))
    def submit(self, who, answers, hours):
        self.now += timedelta(hours=hours)
        self.in_lms[who] = (*self.write(answers), self.now)
        self.downloads.append(dict(self.in_lms))

    @rule(age=st.integers(0, 5), with_times=st.booleans())
    def grade(self, age, with_times):
        download = self.downloads[-1 - age % len(self.downloads)]
        self.grade_download(download, with_times)
        self.take(download, with_times)
        self.run_everyone()

    @rule(who=someone, answers=answers, with_times=st.booleans())
    def resubmit_and_grade(self, who, answers, with_times):
        self.submit(who, answers, hours=12)
        self.grade(0, with_times)

    @rule(who=someone, answers=answers, writes=st.integers(0, 7))
    def resubmit_and_get_interrupted(self, who, answers, writes):
        self.submit(who, answers, hours=12)
        written = []

        def write(path, content, real=files.write):
            if len(written) == writes or path.suffix == ".csv":
                raise KeyboardInterrupt
            written.append(path.name)
            real(path, content)

        with mock.patch.object(files, "write", write):
            self.grade_download(self.in_lms, with_times=True, fails=True)
        if ".incoming" in written:  # from then on, the whole download is stored
            self.take(self.in_lms, with_times=True)
        for reached, (status, *_) in self.actual().items():
            if status == "graded":
                self.model.run(reached)

    @rule(who=someone, answers=answers)
    def grade_mended_work(self, who, answers):
        if self.model.students[who].history:
            work, file = self.write(answers)
            self.small.grade(self.small.in_folders({who: file}))
            self.model.students[who].hand_in(work, None)
            self.run_everyone()

    @rule()
    def grade_the_wrong_download(self):
        other = {who: self.small.notebook(name="hw2") for who in [*PEOPLE, "Phantom_9"]}
        self.small.grade(self.small.from_moodle(other, "hw2"), fails=True)

    @rule(
        who=someone, cell=st.sampled_from(["written", "code"]), points=st.sampled_from([0, 0.5, 1])
    )
    def mark(self, who, cell, points):
        if self.model.status(who) == "graded":
            self.small.mark(who, points, QUESTION if cell == "written" else TEST)
            self.model.students[who].marks[cell] = points, self.model.shown(who, cell)

    @rule()
    def mark_every_written_answer(self):
        for who in PEOPLE:
            self.mark(who, "written", 1)

    @rule(
        zone=st.sampled_from(["UTC", "Europe/Berlin", "America/Los_Angeles"]),
        percent=st.sampled_from([0, 10, 40]),
        waived=st.none() | someone,
        extended=st.none() | someone,
    )
    def change_policy(self, zone, percent, waived, extended):
        self.model.percent, self.model.waived, self.model.extended = percent, waived, extended
        self.small.configure(
            f'timezone = "{zone}"\n[late]\npercent_per_day = {percent}\n[deadlines.hw1]\n'
            f'due = {DUE}\nwaived = ["{waived}"]\n'
            f'extensions = {{ "{extended}" = {DUE + timedelta(days=1)} }}'
        )

    @rule()
    def change_points(self):
        old, self.model.points = self.model.points, 3 - self.model.points
        self.small.edit("hw1/hw1.ipynb", f'"points": {old},', f'"points": {self.model.points},')

    @rule(regrade=st.booleans())
    def change_key(self, regrade):
        self.small.edit("hw1_key.py", ASPECTS[self.model.key], ASPECTS[1 - self.model.key])
        self.model.key = 1 - self.model.key
        if regrade and any(student.history for student in self.model.students.values()):
            self.small.grade()
            self.run_everyone()

    @rule(who=someone, everywhere=st.booleans())
    def forget(self, who, everywhere):
        if self.model.students[who].history:
            self.small.run("forget", who, *([] if everywhere else ["hw1"]))
            self.model.students[who] = Student()

    @rule(partial=st.booleans())
    def export(self, partial):
        statuses = {self.model.status(who) for who in PEOPLE}
        is_unfinished = self.model.is_stale() or ("pending" in statuses and not partial)
        fails = is_unfinished or statuses == {"missing"}
        flags = ["--partial"] if partial else []
        self.small.export(self.worksheet(self.in_lms), *flags, fails=fails)
        if fails:
            return
        for who, (_, _, time) in self.in_lms.items():
            for last in self.model.students[who].history[-1:]:
                last[1] = max(last[1] or time, time)
        for who, filled in zip(
            PEOPLE, self.small.table("filled.csv", "Grade").values(), strict=True
        ):
            _, score, unmarked = self.model.grade(who)
            if score is None or (unmarked and not partial):
                assert filled == ""
            else:
                assert float(filled) == pytest.approx(
                    100 * score / (3 + self.model.points), abs=0.01
                )

    @invariant()
    def the_grades_are_the_models(self):
        assert self.actual() == {who: self.model.grade(who) for who in PEOPLE}


def run_terms(count, steps, number):
    rules = settings(
        max_examples=count,
        stateful_step_count=steps,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # shrinking a term takes too long, and its steps are printed
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(number)(TermMachine), settings=rules)


def test_a_few_terms():
    run_terms(count=5, steps=25, number=1)


@pytest.mark.sweep
def test_many_terms():
    run_terms(count=int(os.environ.get("TERMS", 20)), steps=40, number=2)
