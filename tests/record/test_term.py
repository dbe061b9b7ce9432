"""What a term brings: resubmissions, old and wrong downloads, changed keys, failures of ours."""

import json

import pytest

from autograde import pipeline
from autograde.intake import arrivals
from autograde.record.record import Record
from autograde.run import driver
from autograde.run.failures import Spoiled
from tests.small_course import TEST, SmallCourse

POLICY = "[late]\npercent_per_day = 10\n[deadlines.hw1]\ndue = 2027-01-15T23:59:00\n"
EARLY, LATE = "2027-01-15 23:58", "2027-01-16 09:00"


@pytest.fixture
def small(tmp_path):
    return SmallCourse(tmp_path, POLICY)


def test_setting_the_time_zone_moves_the_times_with_the_deadline(small):
    sheet = small.worksheet({"Al_1": EARLY, "Bo_2": LATE})
    download = small.from_moodle({"Al_1": small.notebook(), "Bo_2": small.notebook()})
    small.grade(download, "--times", sheet)
    for zone in ("Europe/Berlin", "America/Los_Angeles"):
        small.configure(f'timezone = "{zone}"\n{POLICY}')
        small.export(sheet)
        assert small.grades("score") == {"Al_1": "3", "Bo_2": "2.5"}


@pytest.mark.parametrize("folder", ["Bo_2", "s2@example.org", "Bo Renamed_2_assignsubmission_file"])
def test_mended_work_keeps_its_time_and_outlasts_the_old_download(small, folder):
    sheet = small.worksheet({"Bo_2": LATE})
    download = small.from_moodle({"Bo_2": small.notebook("sum")})
    assert "Found 1 submission in" in small.grade(download, "--times", sheet)
    said = small.grade(small.in_folders({folder: small.notebook()}))
    assert "Replaced (1): Bo_2" in said and "(automatic score 1 to 3)" in said
    assert small.grades("score") == {"Bo_2": "2.5"}
    assert "Not taken, since it is older or was replaced" in small.grade(download)
    small.export(sheet)
    assert small.table("filled.csv", "Grade") == {"Participant 2": "50.00"}
    assert all("_2_assignsubmission_file/" in name for name in small.feedback_zip())
    assert "Replaced (1)" in small.grade(download, "--replace")
    assert small.grades("score") == {"Bo_2": "0.5"}


def test_exports_sheet_gives_times_and_moves_them_forward_only(small):
    download = small.from_moodle({"Al_1": small.notebook(), "Bo_2": small.notebook()})
    assert "no late penalty applies, for: Al_1; Bo_2" in small.grade(download)
    older = small.worksheet({"Al_1": EARLY, "Bo_2": EARLY}, drafts=["Al_1"])
    assert "no late penalty" not in small.export(older)
    newer = small.worksheet({"Al_1": LATE, "Bo_2": EARLY})
    assert "which now counts, for: Al_1." in small.export(newer)
    assert "which stays, for: Al_1." in small.export(older)
    assert list(small.table("filled.csv", "Grade").values()) == ["50.00", "60.00"]

    typed = small.file(f"student,submitted\nAl_1,{EARLY}\n", ".csv")
    assert f"Given another time (1): Al_1 ({LATE} to {EARLY})" in small.grade("--times", typed)
    assert "which stays, for: Al_1." in small.export(newer)
    assert small.grades("score") == {"Al_1": "3", "Bo_2": "3"}


def test_an_older_moodle_download_is_given_away_by_the_sheet(small):
    sheet, newer = small.worksheet({"Al_1": EARLY}), small.from_moodle({"Al_1": small.notebook()})
    small.grade(newer)
    small.export(sheet)
    small.grade(small.from_moodle({"Al_1": small.notebook("sum")}))
    assert "its time in the sheet is the same, for: Al_1" in small.export(sheet)
    small.grade(newer, "--replace")
    assert "is the same" not in small.export(sheet) and small.grades("score") == {"Al_1": "3"}


def test_what_the_sheet_says_concerns_the_download_and_not_mailed_work(small):
    everyone = ["Al_1", "Bo_2", "Cy_3"]
    small.grade(small.from_moodle({who: small.notebook() for who in everyone}))
    small.grade(small.in_folders({"Bo_2": small.notebook()}))
    text = small.worksheet(dict.fromkeys(everyone), drafts=everyone[:2]).read_text()
    said = small.export(small.file(text.replace("Submitted for grading", "No submission"), ".csv"))
    assert list(small.grades("status").values()) == ["draft", "graded", "graded"]
    assert "Cy (s3@example.org): The LMS's sheet says that there is no submission" in said


def test_an_older_canvas_download_that_was_never_graded_displaces_nothing(small):
    small.grade(small.download({"al_21_950_hw1.ipynb": small.notebook()}))
    assert "Not taken" in small.grade(
        small.download({"al_21_900_hw1.ipynb": small.notebook("sum")})
    )
    assert small.grades("score") == {"al_21": "3"}


@pytest.mark.parametrize("layout", ["from_moodle", "in_folders"])
def test_another_assignments_download_is_refused_and_nothing_is_stored(small, layout):
    download = getattr(small, layout)
    small.grade(download({"Al_1": small.notebook()}))
    before = small.stored()
    wrong = {who: small.notebook(name="hw2") for who in ("Al_1", "Bo_2")}
    said = small.grade(download(wrong | {"Cy_3": small.notebook()}), fails=True)
    assert "This download is of hw2, not of hw1" in said and small.stored() == before


def test_one_notebook_of_another_assignment_is_unreadable(small):
    small.grade(small.in_folders({"al": small.notebook(), "bo": small.notebook(name="hw2")}))
    assert small.grades("status") == {"al": "graded", "bo": "unreadable"}


def test_those_whom_a_killed_run_did_not_reach_are_pending(small, monkeypatch):
    def complete(record, result, scored, real=Record.complete):
        real(record, result, scored)
        raise KeyboardInterrupt

    everyone = ["Al_1", "Bo_2", "Cy_3"]
    with monkeypatch.context() as patched:
        patched.setattr(Record, "complete", complete)
        small.grade(small.from_moodle({who: small.notebook() for who in everyone}), fails=True)
    sheet = small.worksheet(dict.fromkeys(everyone, EARLY))
    assert "2 submissions pending" in small.export(sheet, fails=True)
    said = small.export(sheet, "--partial")
    assert "still pending (run course grade) (2)" in said and "no submission" not in said
    assert "Next: course grade hw1\n" in small.run("status")
    assert "4 graded; 3 run" in small.grade(small.from_moodle({"Di_4": small.notebook()}))


def test_a_mark_counts_for_the_maximum_and_the_automatic_score_that_it_was_given_under(small):
    small.grade(small.in_folders({"al": small.notebook("sum", "Because.")}))
    small.mark("al", 2)
    small.mark("al", 1.75, cell=TEST)
    small.edit("hw1/hw1.ipynb", '"points": 2,', '"points": 1,')
    assert "The maximum changed after it was marked: question_1" in small.report()
    assert [small.grades(c)["al"] for c in ("score", "max_score", "unmarked")] == ["1.75", "4", "1"]
    small.mark("al", 1)
    small.edit("hw1_key.py", '"values": 2, "edge cases": 0.5', '"values": 1, "edge cases": 1.5')
    small.grade()
    assert small.grades("note")["al"] == f"The automatic score changed after it was marked: {TEST}."
    assert (small.grades("score")["al"], small.grades("unmarked")["al"]) == ("3", "1")


def test_a_mark_and_its_comment_belong_to_one_text(small):
    small.grade(small.in_folders({"al": small.notebook(text="Because.")}))
    small.mark("al", 2, comment="Well put.")
    small.grade(small.in_folders({"al": small.notebook(text="")}))
    assert small.grades("score")["al"] == "3" and "Well put" not in small.feedback("al")
    small.grade(small.in_folders({"al": small.notebook(text="Because.")}))
    assert (small.grades("score")["al"], small.grades("unmarked")["al"]) == ("5", "0")
    assert "Well put" in small.feedback("al")


def test_prose_in_the_master_and_comments_in_the_key_make_nothing_stale(small):
    small.grade(small.in_folders({"al": small.notebook()}))
    small.edit("hw1/hw1.ipynb", "Brier score", "Brier (1950) score")
    small.edit("hw1_key.py", "@brier_score.cases", "# A comment.\n@brier_score.cases")
    assert "1 graded" in small.report()


@pytest.mark.parametrize("stamp", [b"\xff\xfe\x00", b"0001-01-01 00:00 +0900", b"2027-01-01" * 200])
def test_a_damaged_timestamp_flags_one_student(small, stamp):
    work = {f"{who}/hw1.ipynb": small.notebook() for who in ("al", "bo")}
    small.grade(small.download(work | {"bo/timestamp.txt": stamp}))
    assert small.grades("score") == {"al": "3", "bo": "3"}
    assert "bo: timestamp.txt is unreadable" in small.report()


@pytest.mark.parametrize(
    ("owner", "name", "error", "status"),
    [
        (arrivals, "choose", KeyError("ours"), "unreadable"),
        (pipeline, "repair", KeyError("ours"), "pending"),
        (driver, "run", Spoiled("ours"), "pending"),
        (driver, "run", OSError("ours"), "pending"),
    ],
)
def test_a_failure_of_ours_leaves_one_unscored(small, monkeypatch, owner, name, error, status):
    real = getattr(owner, name)

    def failing(*arguments):
        if "unlucky" in repr(arguments[1:2] or arguments):
            raise error
        return real(*arguments)

    unlucky = small.notebook(
        "def brier_score(p, y):\n    return np.mean((p - y) ** 2)\nunlucky = 1"
    )
    download = small.download({"al/unlucky.ipynb": unlucky, "bo/hw1.ipynb": small.notebook()})
    with monkeypatch.context() as patched:
        patched.setattr(owner, name, failing)
        small.grade(download)
    assert small.grades("status") == {"al": status, "bo": "graded"}
    assert small.grades("score")["al"] == "" and "al: The grader failed" in small.report()
    small.grade(download)
    assert small.grades("score") == {"al": "3", "bo": "3"}


def test_work_from_another_account_than_its_name_says_is_flagged(small, tmp_path):
    me = tmp_path.owner()
    for who in (me, "someone-else"):
        folder = tmp_path / "inbound" / f"{who}+hw1+2027-01-15 10:00:00.0 UTC+r"
        folder.mkdir(parents=True)
        (folder / "hw1.ipynb").write_text(json.dumps(small.notebook()))
    small.grade("inbound")
    flagged = f"This was handed in under the name someone-else, but from the account {me}."
    assert small.grades("note") == {me: "", "someone-else": flagged}
