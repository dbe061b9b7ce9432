"""An assignment's key, loaded, and the sheets of cases that it gives."""

import json
import re
import runpy
import traceback
from functools import cache
from pathlib import Path
from typing import Any

from autograde.course import Course
from autograde.errors import CourseError
from autograde.key import Exercise

HIDDEN_DRAWS = 3


class Key:
    """The exercises of one assignment."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, course.known(name)
        self.path = course.solutions / f"{name}_key.py"
        if not self.path.is_file():
            raise CourseError(f"{name} has no key. It belongs in solutions/{self.path.name}.")
        try:
            self.names = runpy.run_path(str(self.path))
        except Exception as error:
            raise self._broken(error) from error
        self.exercises = {v.name: v for v in self.names.values() if isinstance(v, Exercise)}

    def visible(self, exercise: str) -> dict[str, Any]:
        """The sheet that students check against. It does not depend on the secret seed."""
        sheet = self._sheet(exercise, f"visible/{self.name}", 1)
        return sheet | {"section": self.section(exercise, self.course.settings.book_url)}

    def hidden(self, exercise: str, seed: object = None, hints: bool = True) -> dict[str, Any]:
        """The sheet that is graded. The known mistakes are needed for `hints` only."""
        seed = self.course.settings.seed if seed is None else seed
        return self._sheet(exercise, f"hidden/{self.name}/{seed}", HIDDEN_DRAWS, hints)

    def section(self, exercise: str, book_url: str) -> dict[str, str]:
        """The title of the section that helps, and its address if the book has one."""
        target = self.exercises[exercise].section
        chapter, _, anchor = target.partition("#")
        headings = _headings(self.course.root / "chapters" / f"{chapter}.ipynb")
        if anchor not in headings:
            raise CourseError(f"{self.path.name}: {exercise} points to {target}, not in the book.")
        title = f"{headings['']}: {headings[anchor]}" if anchor else headings[""]
        url = f"{book_url.rstrip('/')}/chapters/{chapter}.html#{anchor}" if book_url else ""
        return {"title": title, "url": url}

    def _sheet(self, exercise: str, seed: str, draws: int, hints: bool = True) -> dict[str, Any]:
        try:
            return self.exercises[exercise]._sheet(seed, draws, hints)
        except Exception as error:
            raise self._broken(error) from error

    def _broken(self, error: Exception) -> CourseError:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(self.path)]
        what = error if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
        return CourseError(f"{self.path.name}{lines[-1] if lines else ''}: {what}")


@cache
def _headings(chapter: Path) -> dict[str, str]:
    """Each heading by its anchor on the site. The chapter's title has the empty anchor."""
    if not chapter.is_file():
        return {}
    cells = json.loads(chapter.read_bytes())["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    titles = re.findall(r"^#{1,3} (.+)$", text, flags=re.M)
    anchors = [re.sub(r"^[^a-z]+|-+$", "", re.sub("[^a-z0-9]+", "-", t.lower())) for t in titles]
    return dict(zip(["", *anchors[1:]], titles, strict=False))
