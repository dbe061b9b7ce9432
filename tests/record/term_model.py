"""The rules of a term in plain Python, sharing no code with the grader. Times are naive."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta

DUE = datetime(2027, 1, 15, 12)
SCORES = {"right": (3, 3), "sum": (1, 2), "blank": (0, 0)}  # under each of two keys


@dataclass(frozen=True)
class Work:
    serial: int
    code: str  # a key of SCORES, or "unreadable"
    text: str


@dataclass
class Student:
    history: list = field(default_factory=list)  # [work, its own time], from first to last
    ran: tuple = ()  # the work and the key of the last run
    marks: dict = field(default_factory=dict)  # by cell: the points, and what they were given for

    def time_at(self, index):
        times = [time for _, time in self.history[: index + 1] if time]
        return times[-1] if times else None

    def hand_in(self, work, time):
        works = [old for old, _ in self.history]
        if works[-1:] == [work]:
            self.history[-1][1] = time or self.history[-1][1]
        elif work not in works:
            times = [self.time_at(index) for index in range(len(works))]
            not_later = [i for i, old in enumerate(times) if not (time and old and old > time)]
            self.history.insert(max(not_later, default=-1) + 1, [work, time])

    @property
    def counted(self):
        """The work and its time, or None."""
        readable = [i for i, (work, _) in enumerate(self.history) if work.code != "unreadable"]
        return (self.history[readable[-1]][0], self.time_at(readable[-1])) if readable else None


@dataclass
class Term:
    students: dict
    key: int = 0
    points: int = 2  # of the written answer
    percent: int = 0
    waived: str | None = None
    extended: str | None = None  # by a day

    def status(self, who):
        student = self.students[who]
        if not student.history:
            return "missing"
        if not student.counted:
            return "unreadable"
        return "graded" if student.ran == (student.counted[0], self.key) else "pending"

    def is_stale(self):
        waiting = [self.students[who] for who in self.students if self.status(who) == "pending"]
        return any(student.ran and student.ran[1] != self.key for student in waiting)

    def run(self, who):
        if counted := self.students[who].counted:
            self.students[who].ran = counted[0], self.key

    def shown(self, who, cell):
        """The answer, the maximum and the automatic score."""
        work, _ = self.students[who].counted
        if cell == "written":
            return work.text, self.points, None if work.text else 0
        return work.code, 3, SCORES[work.code][self.key]

    def grade(self, who):
        """The status, the score, and how many answers wait for a marker."""
        if self.status(who) != "graded":
            return self.status(who), None, 0
        earned = unmarked = 0
        for cell in ("code", "written"):
            shown, mark = self.shown(who, cell), self.students[who].marks.get(cell)
            if mark and mark[1] == shown:
                earned += mark[0]
            else:
                earned += shown[2] or 0
                unmarked += mark is not None or shown[2] is None
        return "graded", round(max(earned - self.penalty(who), 0), 6), unmarked

    def penalty(self, who):
        _, time = self.students[who].counted
        due = DUE + timedelta(days=1) if who == self.extended else DUE
        if not time or time <= due or who == self.waived:
            return 0
        days = math.ceil((time - due) / timedelta(days=1))
        return min(days * self.percent, 100) / 100 * (3 + self.points)
