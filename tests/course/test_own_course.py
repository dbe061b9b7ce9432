"""The settings that make a course one's own."""

import io
import tomllib
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from autograde import files
from autograde.assignment.pack import PACK, pack
from autograde.course import Course
from autograde.errors import CourseError


def configured(root, settings):
    for name in ("a", "b"):
        files.write(root / "solutions" / name / f"{name}.ipynb", "{}")
    files.write(root / "course.toml", settings)
    return Course.at(root)


def packed(root, path):
    return zipfile.ZipFile(io.BytesIO(pack({}, root))).read(f"{PACK}/{path}").decode()


def test_the_pack_has_the_title_of_the_settings_or_else_of_the_book(tmp_path):
    (tmp_path / "_config.yml").write_text("title: The book\nauthor: Bob")
    assert packed(tmp_path, "README.md").startswith("# The book: the student pack\n\nBy Bob\n")
    configured(tmp_path, "title = 'Über \"$x\" \\ 1'\nauthor = 'Ada'")
    project = tomllib.loads(packed(tmp_path, "pyproject.toml"))["project"]
    assert project["description"].endswith('Über "$x" \\ 1')
    assert project["authors"] == [{"name": "Ada"}]


def test_the_pack_has_the_courses_own_figures(tmp_path):
    files.write(tmp_path / "chapters/figures/own.js", "// mine")
    assert packed(tmp_path, "support/lib/page/figures/own.js") == "// mine"


@pytest.mark.parametrize(("zone", "out"), [("Asia/Tokyo", ["a", "b"]), ("UTC", ["b"])])
def test_a_release_date_is_read_in_the_courses_zone(tmp_path, zone, out):
    soon = datetime.now(UTC) + timedelta(hours=2)
    course = configured(tmp_path, f'timezone = "{zone}"\ndeadlines.a.release = {soon:%FT%T}')
    assert (course.published(), course.planned()) == (out, ["a", "b"])


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('title = " "', "title: it is empty"),
        ('omit_chapters = ["06_generative"]', "06_generative is not.*06_generative_discrim"),
        ('omit_chapters = ["index"]', "index is not a chapter that can be left out"),
        ("[deadlines.a]", "deadlines.a: due is missing"),
        ('[deadlines.a]\nrelease = 2027-01-01T09:00:00\nwaived = ["x"]', "due is missing"),
        (
            "[deadlines.a]\nrelease = 2027-01-02T09:00:00\ndue = 2027-01-01T09:00:00Z",
            "deadlines.a has its release after it is due",
        ),
    ],
)
def test_a_mistake_is_named(tmp_path, settings, said):
    with pytest.raises(CourseError, match=said):
        configured(tmp_path, settings)
