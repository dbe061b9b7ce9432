"""Times as sheets state them."""

from datetime import UTC, datetime

import pytest

from autograde import lms
from autograde.errors import CourseError

STATED = datetime(2027, 3, 2, 10, 0)


def times_in(tmp_path, text):
    sheet = tmp_path / "times.csv"
    sheet.write_text(f'student;submitted\nada;"{text}"\n', encoding="utf-8")
    return list(lms.read_sheet(sheet).times().values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2027-03-02 10:00", STATED),
        ("02.03.2027 10:00", STATED),
        ("13/03/2027 10:00", STATED.replace(day=13)),
        ("Dienstag, 2. März 2027, 10:00 Uhr", STATED),
        ("2027-03-02T10:00:00-08:00", STATED.replace(hour=18, tzinfo=UTC)),
        ("2027-03-02 10:00 GMT-08:00", STATED.replace(hour=18, tzinfo=UTC)),
        ("2 MAR 2027 10:00 UTC", STATED.replace(tzinfo=UTC)),
    ],
)
def test_a_time_is_read_as_stated(tmp_path, text, expected):
    assert times_in(tmp_path, text) == [expected]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Tue Mar 2 10:00:00 PST 2027", "abbreviation"),
        ("02/03/2027 10:00", "either way round"),
        ("2027-03-02", "time of day"),
        ("2027-03-02 10:00 CST", "abbreviation"),
    ],
)
def test_an_unclear_time_is_never_guessed(tmp_path, text, cause):
    with pytest.raises(CourseError, match=f"row 2, column submitted.*{cause}"):
        times_in(tmp_path, text)
