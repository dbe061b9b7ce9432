from unittest import mock

from autograde.assignment import release
from autograde.site.released import student_files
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
