"""`course forget`. The students are simulated."""

import json
import sys

import pytest
import typer

from tests.lms.support import table
from tests.small_course import SmallCourse


@pytest.fixture
def small(tmp_path):
    small = SmallCourse(tmp_path)
    for name, tens in (("hw1", 10), ("hw2", 20)):
        zelda, bo = f"Zelda Quux_{tens + 1}", f"Bo_{tens + 2}"
        work = {
            zelda: small.notebook(text="Zelda's reason.", name=name),
            bo: small.notebook(name=name),
        }
        small.grade(small.from_moodle(work, name), name=name)
        small.mark(zelda, 2, comment="Well put, Zelda.", name=name)
        small.export(small.worksheet(dict.fromkeys(work)), name=name)
        small.report(name)
    small.run("totals")
    return small


def test_a_withdrawn_submission_leaves_no_mark_behind(small):
    said = small.run("forget", "s1@example.org", "hw1")
    assert said.index("in hw1, as Zelda Quux_11: 1 hand-in") < said.index("Removed.")
    assert small.grades("status") == {"Bo_12": "graded", "Zelda Quux_11": "missing"}
    assert small.grades("score", "hw2")["Zelda Quux_21"] == "5"
    assert not any("Zelda Quux_11" in str(path) for path in small.stored())
    small.grade(small.from_moodle({"Zelda Quux_11": small.notebook(text="Zelda's reason.")}))
    assert (small.grades("score")["Zelda Quux_11"], small.grades("unmarked")["Zelda Quux_11"]) == (
        "3",
        "1",
    )


@pytest.mark.parametrize("who", ["Zelda Quux_11", "s1@example.org"])
def test_an_erased_person_is_in_no_file(small, who):
    small.run("forget", who)
    small.run("totals")
    for path, content in small.stored().items():
        assert b"Zelda" not in content + bytes(path) and b"s1@example" not in content, path
    assert small.table("classroom/totals.csv", "total") == {"s2@example.org": "6"}
    assert "1 graded" in (small.root / "classroom/reports/hw2.html").read_text()


def test_nothing_is_removed_on_a_dry_run_a_refusal_or_a_doubt(small, monkeypatch):
    small.grade(small.from_moodle({"Zelda Quux_13": small.notebook()}))
    before = small.stored()
    assert "Nothing was removed" in small.run("forget", "Bo", "--dry-run")
    assert "fits several students" in small.run("forget", "Zelda Quux", fails=True)
    assert "There is no student ../hw1" in small.run("forget", "../hw1", fails=True)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(typer, "confirm", lambda _: False)
    assert "Nothing was removed" in small.run("forget", "Bo")
    assert small.stored() == before


def test_an_exact_id_comes_before_somebody_elses_name(small):
    said = small.grade(small.in_folders({"Zelda Quux": small.notebook()}))
    assert "The folder Zelda Quux is perhaps also s1@example.org" in said
    small.run("forget", "Zelda Quux", "hw1")
    small.run("forget", "Zelda Quux")
    assert small.grades("score") == {"Bo_12": "3", "Zelda Quux_11": "5"}


def test_collected_work_does_not_come_back(tmp_path):
    small = SmallCourse(tmp_path)
    for who in ("al", "bo"):
        folder = tmp_path / "classroom" / "submitted" / who / "hw1"
        folder.mkdir(parents=True)
        (folder / "hw1.ipynb").write_text(json.dumps(small.notebook()))
    small.grade()
    assert "classroom/submitted/al/hw1" in small.run("forget", "al")
    small.grade()
    assert list(small.grades()) == ["bo"]


def test_erasing_a_member_leaves_the_team_its_grade(tmp_path):
    small, work = SmallCourse(tmp_path), "Multi_Feedback_B_7/Team_5/{}/hw1.ipynb"
    notebook = small.notebook()
    small.grade(small.download({work.format(who): notebook for who in ("A_Al_aa_1", "B_Bo_bb_2")}))
    rows = [["update", "team_id", "logins", "mark"], ["0", "5", "aa, bb", ""]]
    small.export(small.file(table(rows), ".csv"))
    assert "name the team: Team 5" in small.run("forget", "bb", "hw1", fails=True)
    small.run("forget", "bb")
    small.run("totals")
    assert small.table("classroom/totals.csv", "total") == {"ilias_1": "3"}
    small.run("forget", "Team 5", "hw1")
    assert "hw1: nothing graded" in small.run("status")
