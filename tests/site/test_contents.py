"""The table of contents, and the schedule in it."""

import pytest
import yaml

from autograde.errors import CourseError
from autograde.site import contents, schedule
from autograde.site.pages import SCHEDULE
from tests.course.test_own_course import configured

TOC = """
format: jb-book
root: chapters/index
parts:
  - caption: Emptied by the setting
    chapters: [{file: chapters/01_probability.ipynb}]
  - caption: Emptied by hand
    chapters:
  - caption: Work
    chapters: [{file: chapters/assignments}, {file: assignments/a}, {file: assignments/b}]
"""
DATES = """
omit_chapters = ["01_probability"]
timezone = "Europe/Berlin"
[deadlines.a]
release = 2999-01-01T09:00:00
[deadlines.b]
due = 2020-01-15T22:59:00Z
extensions = { "zed" = 2020-01-18T23:59:00 }
waived = ["yan"]
"""


def test_what_is_left_out_goes_and_the_schedule_comes(tmp_path):
    course = configured(tmp_path, DATES)
    (tmp_path / "_toc.yml").write_text(TOC)
    schedule.write_page(course)
    [part] = yaml.safe_load(contents.write_toc(course, tmp_path / "_toc.yml").read_text())["parts"]
    pages = [entry["file"] for entry in part["chapters"]]
    assert pages == ["chapters/assignments", SCHEDULE, "assignments/b"]


@pytest.mark.parametrize("text", ["root: [", "- a list", "format: jb-book\nchapters: [oops]"])
def test_a_damaged_table_is_named(tmp_path, text):
    (tmp_path / "_toc.yml").write_text(text)
    with pytest.raises(CourseError, match="_toc.yml"):
        contents.write_toc(configured(tmp_path, ""), tmp_path / "_toc.yml")


def test_the_schedule_has_the_courses_dates_and_nobodys_own(tmp_path):
    course, page = configured(tmp_path, DATES), tmp_path / f"{SCHEDULE}.md"
    (tmp_path / "assignments").mkdir()
    (tmp_path / "assignments/b.md").touch()
    schedule.write_page(course)
    assert page.read_text("utf-8").splitlines()[2:] == [
        "Times are in the time zone Europe/Berlin.",
        "",
        "| Assignment | Released | Due |",
        "|---|---|---|",
        "| [b](</assignments/b.md>) | – | Wed 15 Jan 2020, 23:59 |",
        "| a | Tue 1 Jan 2999, 09:00 | – |",
    ]
    schedule.write_page(configured(tmp_path, "published = []" + DATES))
    assert not page.exists()
