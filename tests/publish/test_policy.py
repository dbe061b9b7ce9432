"""Settings, deadlines and the term's totals."""

import pytest

from autograde.course import settings
from autograde.errors import CourseError
from tests.support import PS4, ROOT, Classroom, blank, solved

POLICY = f"""
timezone = "America/Los_Angeles"
[late]
percent_per_day = 10
grace_minutes = 15
[deadlines.{PS4}]
due = 2027-01-15T23:59:00
"""
STAMPS = {  # the deadline is 07:59 UTC
    "on_time": "2027-01-16 07:59:00.000000 UTC",
    "in_grace": "2027-01-16 00:14:00 -0800",
    "one_day": "2027-01-16 08:15:00",
    "two_days": "2027-01-17T09:00:00+01:00",
    "a_month": "2027-02-16 00:00:00 UTC",
    "garbled": "yesterday",
}


def test_late_penalties_change_without_running_any_code(tmp_path, capsys):
    classroom = Classroom(tmp_path, POLICY)
    for student, stamp in STAMPS.items():
        classroom.hand_in(student, {f"{PS4}.ipynb": solved(), "timestamp.txt": stamp})
    grades = classroom.grade()
    assert [grades[s]["score"] for s in STAMPS] == ["31", "31", "27.3", "23.6", "0", "31"]
    assert "unreadable" in grades["garbled"]["note"] and "2 days late" in classroom.feedback(
        "two_days"
    )
    with classroom.gradebook() as book:
        assert book.find_submission(PS4, "one_day").late_submission_penalty == 3.7

    capsys.readouterr()
    classroom.mark("a_month", question_1=3)
    extensions = "extensions = { two_days = 2027-01-16T12:00:00, nobody = 2027-01-20T00:00:00Z }"
    classroom.configure(POLICY.replace("= 10", "= 20") + extensions)
    grades = classroom.grade()
    assert [grades[s]["score"] for s in STAMPS] == ["31", "31", "23.6", "23.6", "0", "31"]
    said = capsys.readouterr().out
    assert "0 run this time" in said and "extension for nobody" in said


def test_times_from_a_moodle_worksheet(tmp_path):
    classroom = Classroom(tmp_path, POLICY)
    for folder in ("Jo Doe_1", "Jo Doe_2"):
        classroom.hand_in(f"{folder}_assignsubmission_file", solved())
    sheet = tmp_path / "worksheet.csv"
    sheet.write_text(
        'Identifier,Full name,Email address,"Last modified (submission)"\n'
        'Participant 1,Jo Doe,a@example.org,"Friday, 15 January 2027, 11:58 PM"\n'
        'Participant 2,Jo Doe,b@example.org,"Samstag, 16. Januar 2027, 09:00"\n'
    )
    assert classroom.grade()["Jo Doe_2"]["score"] == "31"
    for options in ({"times_sheet": sheet}, {"force": True}):
        assert [row["score"] for row in classroom.grade(**options).values()] == ["31", "27.3"]
    classroom.configure(POLICY + 'extensions = { "Jo Doe" = 2027-01-20T00:00:00 }')
    with pytest.raises(CourseError, match="fits Jo Doe_1 and Jo Doe_2"):
        classroom.grade()
    classroom.configure(POLICY + 'extensions = { "b@example.org" = 2027-01-20T00:00:00 }')
    assert classroom.grade()["Jo Doe_2"]["score"] == "31"


def test_an_extension_by_an_email_from_a_plain_sheet(tmp_path):
    classroom = Classroom(tmp_path, POLICY + 'extensions = { "b@x.org" = 2027-01-20T00:00:00 }')
    classroom.hand_in("bob", solved())
    (tmp_path / "times.csv").write_text("student,email,submitted\nbob,b@x.org,2027-01-17 10:00\n")
    assert classroom.grade(times_sheet=tmp_path / "times.csv")["bob"]["score"] == "31"


def test_a_student_of_an_earlier_assignment_is_missing_and_not_zero(tmp_path):
    classroom = Classroom(tmp_path, names=["ps2_mle", PS4])
    classroom.hand_in("ada", blank("ps2_mle"), "ps2_mle")
    classroom.grade(name="ps2_mle")
    (classroom.inbox / "ada").rename(tmp_path / "ada")
    classroom.hand_in("bob", solved())
    assert (classroom.grade()["ada"]["status"], classroom.grades()["ada"]["score"]) == (
        "missing",
        "",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "[late]\npercent_per_dya = 5",
            "late: .* percent_per_dya here. Did you mean percent_per_day",
        ),
        ("[limits]\nseed = 'x'", "no setting called seed"),
        ("[limits]\nmemory_mb = 'a lot'", "limits.memory_mb"),
        ("[late]\npercent_per_day = 200", "late.percent_per_day"),
        ("timezone = 'Berlin'", "not a time zone"),
        (f"[deadlines.{PS4}]\ndue = 2027-01-15", f"deadlines.{PS4}.due.*such as"),
        ("[deadlines.ps9]\ndue = 2027-01-15T10:00:00", "no assignment called ps9"),
        ("published = ['ps9']", "no assignment called ps9"),
        ("seed = ", "line 1|end of document"),
        ('seed = ""', "seed: it is empty"),
        ("[excused]\nps9 = ['ada']", "excused: There is no assignment called ps9"),
        ("[totals]\nweights = { ps9 = 1 }", "totals.weights: There is no assignment called ps9"),
        (f"[totals]\nweights = {{ {PS4} = -1 }}", "totals.weights"),
        ("format = 2", "newer version"),
    ],
)
def test_a_mistyped_setting_is_named(tmp_path, text, message):
    with pytest.raises(CourseError, match=message):
        Classroom(tmp_path, text).course.published()


def test_the_shipped_settings_are_the_defaults():
    assert settings.load(ROOT / "course.toml").limits == settings.Limits()
