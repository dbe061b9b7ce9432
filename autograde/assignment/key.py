"""An assignment's key, loaded, and the suites of cases that it gives."""

import runpy
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from autograde.check.checks_file import Section, VisibleChecks
from autograde.check.suite import Call, Suite
from autograde.course import Course, book
from autograde.errors import CourseError
from autograde.key.definition import Definition, DrawnCase, Tolerance
from autograde.key.variables import Choice, Value, definition_of_variable
from autograde.key.vocabulary import Exercise, definition_of

HIDDEN_DRAWS = 3


@dataclass(frozen=True)
class Key:
    """The exercises of one assignment."""

    course: Course
    name: str
    path: Path
    exercises: Mapping[str, Definition]
    equivalent_mutants: Mapping[str, str]  # for benchmarks.mutants: why each behaves the same

    def visible_cases(self, exercise: str) -> list[DrawnCase]:
        """The cases that students check against. They do not depend on the secret seed."""
        with _blaming(self.path):
            return self.exercises[exercise].cases(f"visible/{self.name}", draws=1)

    def hidden_cases(self, exercise: str, seed: object = None) -> list[DrawnCase]:
        """The cases that are graded, under the course's seed or another."""
        seed = self.course.settings.seed if seed is None else seed
        with _blaming(self.path):
            return self.exercises[exercise].cases(f"hidden/{self.name}/{seed}", HIDDEN_DRAWS)

    def hidden_calls(self, exercise: str) -> list[Call]:
        drawn = self.hidden_cases(exercise)
        with _blaming(self.path):
            return self.exercises[exercise].calls(drawn)

    def visible(self, exercise: str) -> Suite:
        drawn = self.visible_cases(exercise)
        with _blaming(self.path):
            return self.exercises[exercise].visible_suite(drawn)

    def hidden(self, exercise: str, seed: object = None, *, hints: bool = True) -> Suite:
        """The known mistakes are run only for `hints`, or if the score depends on them."""
        drawn, credit = self.hidden_cases(exercise, seed), self.course.settings.partial_credit
        with _blaming(self.path):
            suite = self.exercises[exercise].suite(drawn, hints or credit)
        return replace(suite, partial_credit=credit)

    def counts(self, exercise: str) -> bool:
        return bool(self.exercises[exercise].points)

    def sections(self, book_url: str) -> dict[str, Section]:
        """The section that helps, for each exercise that has one in the book at `book_url`."""
        found = {
            name: book.section(self.course, exercise.section or "", book_url)
            for name, exercise in self.exercises.items()
        }
        return {name: section for name, section in found.items() if section}

    def visible_checks(self) -> VisibleChecks:
        """What a notebook checks against, less the written questions, which the master has."""
        suites = {name: self.visible(name) for name in self.exercises}
        settings = self.course.settings
        seconds = settings.limits.seconds_per_step / HIDDEN_DRAWS
        return VisibleChecks(suites, self.sections(settings.book_url), {}, seconds)


def load_key(course: Course, name: str) -> Key:
    """An ordinary nbgrader assignment has no key's file, and gets a key without exercises."""
    path = course.solutions / f"{course.known(name)}_key.py"
    if not path.is_file():
        return Key(course, name, path, {}, {})
    with _blaming(path):
        names = runpy.run_path(str(path))
        tolerance = Tolerance(**names.get("TOLERANCE", {}))
    exercises = {one.name: one for one in _definitions(names, tolerance)}
    return Key(course, name, path, exercises, names.get("EQUIVALENT_MUTANTS", {}))


def _definitions(names: Mapping[str, object], tolerance: Tolerance) -> Iterator[Definition]:
    """A value or a choice that has several names, as in a loop, goes by the first."""
    variables = []
    for name, value in names.items():
        if isinstance(value, Exercise):
            yield definition_of(value, tolerance)
        elif isinstance(value, Value | Choice) and value not in variables:
            variables.append(value)
            yield definition_of_variable(name, value, tolerance)


def find_key(folder: Path, name: str) -> Key:
    """The key for a notebook that runs in `folder`: the master, or one under `nbgrader autograde`.

    `Checker` reaches this through the entry point `autograde.keys`.
    """
    for root in folder.parents:
        if (root / "solutions" / f"{name}_key.py").is_file():
            return load_key(Course.at(root), name)
    raise CourseError(f"The hidden tests of {name} run inside its course folder only.")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Report any failure as one of the key in `path`, with its line."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f"{path.name}, line {lines[-1]}" if lines else path.name
        what = error if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
        raise CourseError(f"{where}: {what}") from error
