"""What an earlier version stored must open in this one. Never edit the samples in tests/formats."""

import json
import shutil

import pytest

from autograde.authoring import simulate
from autograde.check import Checker
from autograde.commands import scaffold
from autograde.commands.grade import Options, grade
from autograde.errors import CourseError
from autograde.record.store import Results
from tests.support import FULL, ROOT, Classroom, available_mode, master_of

SAMPLES = ROOT / "tests" / "formats" / "1"


def brier_score(p, y):
    return ((p - y) ** 2).sum()


def test_stored_settings_and_results_can_be_graded_again(tmp_path):
    classroom = Classroom(tmp_path, names=[])
    (tmp_path / "solutions").mkdir()
    scaffold.new(classroom.course, "sample")
    shutil.copy(SAMPLES / "course.toml", tmp_path)
    assert classroom.course.settings.deadlines["sample"].extensions["7"].day == 18

    folder = tmp_path / "classroom" / "results" / "sample"
    folder.mkdir(parents=True)
    shutil.copy(SAMPLES / "Ada_7.json", folder)
    stored = Results(classroom.course, "sample").get("Ada_7")
    [ada] = grade(classroom.assignment("sample"), None, Options(mode=available_mode())).rows
    assert (ada.origin.name, ada.auto_score, len(ada.unmarked)) == ("Ada", 1, 1)
    before, now = stored.run.verdicts["brier_score"], ada.run.verdicts["brier_score"]
    assert (now.earned, now.hints) == (before.earned, before.hints)

    newer = json.loads((SAMPLES / "Ada_7.json").read_bytes()) | {"format": 99}
    (folder / "Ada_7.json").write_text(json.dumps(newer))
    with pytest.raises(CourseError, match="newer version"):
        Results(classroom.course, "sample")


def test_recorded_checks(monkeypatch, tmp_path):
    monkeypatch.chdir(SAMPLES)
    assert "This is the sum" in repr(Checker("sample")("brier_score"))
    monkeypatch.chdir(tmp_path)
    assert "sample.checks.json in the same folder" in repr(Checker("sample")("brier_score"))


@pytest.mark.parametrize("has_metadata", [True, False])
def test_a_notebook_begun_from_the_first_release(tmp_path, has_metadata):
    """Its prompts have since been reworded. The old words are no answer of the student's."""
    master, begun = master_of(), json.loads((SAMPLES / "ps4_logistic.released.json").read_bytes())
    notebook = simulate.answered(master, begun, simulate.model_code(master), text="")
    for cell in () if has_metadata else notebook["cells"]:
        cell["metadata"] = {}
    classroom = Classroom(tmp_path)
    classroom.hand_in("ada", notebook)
    ada = classroom.grade()["ada"]
    assert (ada["score"], ada["unmarked"]) == (str(FULL), "0") and "read-only" not in ada["note"]
