from unittest import mock

import pytest

from autograde.assignment import release
from autograde.site.released import released, student_files
from tests.support import Classroom, course


def test_an_assignment_is_generated_again_only_when_a_source_changes(tmp_path):
    classroom = Classroom(tmp_path)
    course(tmp_path, "new", "mine")

    def build():
        with mock.patch.object(release, "student_files", wraps=release.student_files) as spy:
            return student_files(classroom.course, "mine"), spy.call_count

    first, generated = build()
    assert generated == 1 and build() == (first, 0)

    classroom.configure('book_url = "https://example.org/book"')
    assert b"https://example.org/book" in build()[0]["mine.checks.json"]
    key = tmp_path / "solutions" / "mine_key.py"
    key.write_text(key.read_text().replace("This is the sum", "That is the sum"))
    assert b"That is the sum" in build()[0]["mine.checks.json"]
    (tmp_path / "solutions" / "mine" / "data.csv").write_text("1,2")
    assert build()[0]["data.csv"] == b"1,2"


@pytest.mark.parametrize("file", ["course.toml", "nbgrader_config.py", "autotests.yml", "_toc.yml"])
def test_any_change_to_the_settings_generates_it_again(tmp_path, file):
    classroom = Classroom(tmp_path)
    course(tmp_path, "new", "mine")
    with mock.patch.object(release, "student_files", side_effect=[{"a": b"1"}, {"a": b"2"}]):
        student_files(classroom.course, "mine")
        (tmp_path / file).write_text("# changed")
        assert student_files(classroom.course, "mine") == {"a": b"2"}


@pytest.mark.parametrize("file", ["half_key.py", "half/half.ipynb"])
def test_a_half_written_assignment_stops_the_site_only_if_it_is_listed(tmp_path, file):
    classroom = Classroom(tmp_path, names=[])
    (tmp_path / "solutions").mkdir()
    course(tmp_path, "new", "half")
    (tmp_path / "solutions" / file).write_text("{ (")
    site = released(classroom.course)
    assert site.contents == {} and file.rpartition("/")[2] in site.unfinished["half"]

    classroom.configure('published = ["half"]')
    (tmp_path / "_toc.yml").write_text("root: chapters/index")
    assert "take it out of the list `published`" in course(tmp_path, "book", fails=True)
