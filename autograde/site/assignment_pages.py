"""The Sphinx extension that gives each published assignment a page, and builds the student pack.

The pages are written to `assignments/`, which git ignores. They are made from the student version,
so the site never reads a solution.
"""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError
from sphinx.util import logging

from autograde import files
from autograde.assignment.pack import PACK, pack
from autograde.course import Course
from autograde.errors import CourseError
from autograde.site.pages import page_of
from autograde.site.preview import preview
from autograde.site.released import released


def write_pages(app: Sphinx, config: Config) -> None:
    try:
        course = Course.at(Path(app.srcdir))
        assignments = released(course)
        archive = pack(assignments.contents, course.root)
    except CourseError as error:
        raise ExtensionError(str(error)) from None
    for name, problem in assignments.unfinished.items():
        logging.getLogger(__name__).info("%s is left off the site: %s", name, problem)
    pages = {
        course.root / f"{page_of(name)}.md": preview(name, contents)
        for name, contents in assignments.contents.items()
    }
    for withdrawn in set(course.root.glob("assignments/*.md")) - pages.keys():
        withdrawn.unlink()
    for path, text in pages.items():
        files.write(path, text)
    files.write(course.root / "assignments" / f"{PACK}.zip", archive)


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("autograde.site.own_course")
    app.setup_extension("autograde.site.live.extension")
    app.connect("config-inited", write_pages, priority=100)  # before the table of contents is read
    return {"parallel_read_safe": True, "parallel_write_safe": True}
