"""`course init` and `course new`: starting a course, and starting an assignment."""

import re
import secrets
from pathlib import Path

import autograde
from autograde import files
from autograde.commands.terminal import say, short
from autograde.course import Course
from autograde.course.settings import DEFAULT_SEED
from autograde.errors import CourseError
from autograde.upstream import receipt, source
from autograde.upstream.digest import digest

_TEMPLATES = Path(autograde.__path__[0]) / "templates"


def init(folder: Path) -> None:
    """Copy the book, the assignments and the settings into `folder`, with a seed of its own."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} already has something in it. Give a new or empty folder.")
    template = source.template()
    contents = source.contents(template)
    for path, data in contents.items():
        files.write(folder / path, data)
    settings = (template / "course.toml").read_text(encoding="utf-8")
    files.write(folder / "course.toml", settings.replace(DEFAULT_SEED, secrets.token_hex(12)))
    receipt.write(folder, {path: digest(path, data) for path, data in contents.items()})
    say(f"The course is in {folder}, with a secret seed of its own in course.toml. Next:")
    say(f"  cd {folder}\n  course demo\nThe manual starts at docs/teaching.md.")


def new(course: Course, name: str) -> None:
    """Write a small assignment that passes `course check`, to be edited."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,49}", name):
        raise CourseError(
            f"{name!r} cannot name an assignment. Use lower-case letters, digits and underscores, "
            "starting with a letter, as in ps7_trees."
        )
    notebook, key = course.solutions / name / f"{name}.ipynb", course.solutions / f"{name}_key.py"
    if notebook.parent.exists() or key.exists():
        raise CourseError(f"solutions/ already has something called {name}. Nothing was changed.")
    for template, target in (("starter_key.py", key), ("starter.ipynb", notebook)):
        text = (_TEMPLATES / template).read_text(encoding="utf-8")
        files.write(target, text.replace("NEW_ASSIGNMENT", name))
    say(f"Edit {short(notebook)} and {short(key)}. Then run: course check {name}")
    if course.settings.published == "all":
        say("To keep it off the site until it is ready, list the published ones in course.toml.")
