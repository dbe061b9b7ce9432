"""`course update`, from a small made-up release to the next."""

import json
import shutil

import pytest

import autograde
from autograde import files
from autograde.upstream import history, receipt, source
from tests.site.samples import cell, notebook
from tests.support import ROOT, course

CHAPTER, MASTER, KEY = "chapters/01.ipynb", "solutions/a/a.ipynb", "solutions/a_key.py"
ANSWER = {"nbgrader": {"points": 2.0}}


def publish(template, version):
    code = cell("code", ["x = 1\n", "x"], metadata=ANSWER, outputs=[], execution_count=None)
    for path in (CHAPTER, MASTER):
        files.write(template / path, notebook(f"# Version {version}", code))
    for path in (KEY, "_toc.yml", "docs/page.md", "course.toml"):
        files.write(template / path, f"# Version {version}\n# of {path}\n")


@pytest.fixture
def template(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "template", lambda: tmp_path / "template")
    return tmp_path / "template"


@pytest.fixture
def mine(tmp_path, template):
    """A folder of version 1, with version 2 installed."""
    publish(template, 1)
    course(tmp_path, "init", "mine")
    publish(template, 2)
    return tmp_path / "mine"


def everything(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def updated(folder):
    return {path for path, data in everything(folder).items() if b"Version 2" in data}


def test_it_replaces_and_adds_and_leaves_the_instructors_files(mine, template):
    files.write(template / "docs/new.md", "Version 2")
    files.write(mine / "solutions/own/own.ipynb", "own")
    before = everything(mine)
    assert "Would add (1):\n  docs/new.md" in course(mine, "update", "--dry-run")
    assert everything(mine) == before

    course(mine, "update")
    assert updated(mine) == {CHAPTER, MASTER, KEY, "_toc.yml", "docs/page.md", "docs/new.md"}
    assert everything(mine).keys() - before.keys() == {"docs/new.md"}
    assert "nothing to bring in" in course(mine, "update")
    publish(template, 3)
    course(mine, "update")
    assert updated(mine) == {"docs/new.md"}


def test_what_was_edited_or_deleted_stays_so(mine, template):
    original = (mine / "docs/page.md").read_bytes()
    (mine / "docs/page.md").write_text("my words")
    (mine / CHAPTER).unlink()
    for _ in range(2):
        said = course(mine, "update")
        assert f"compare with {template / 'docs/page.md'}" in said and CHAPTER in said
        assert (mine / "docs/page.md").read_text() == "my words" and not (mine / CHAPTER).exists()
    (mine / "docs/page.md").write_bytes(original)
    course(mine, "update")
    assert "docs/page.md" in updated(mine)


@pytest.mark.parametrize("path", [MASTER, KEY])
@pytest.mark.parametrize("change", [lambda file: file.write_text("{}"), lambda file: file.unlink()])
def test_a_master_and_its_key_change_together_or_not_at_all(mine, template, path, change):
    files.write(template / "solutions/a/data.csv", "Version 2")
    change(mine / path)
    said = course(mine, "update")
    assert updated(mine) == {CHAPTER, "_toc.yml", "docs/page.md"}
    assert MASTER in said and KEY in said


@pytest.mark.parametrize("own", ["solutions/b/sheet.ipynb", "solutions/b_key.py"])
def test_a_new_assignment_does_not_mix_with_an_own_of_its_name(mine, template, own):
    for path in ("b/b.ipynb", "b_key.py", "c/c.ipynb", "c_key.py"):
        files.write(template / "solutions" / path, "new")
    files.write(mine / own, "own")
    assert "c is new, and course.toml publishes all" in course(mine, "update")
    added = {path for path, data in everything(mine).items() if data == b"new"}
    assert added == {"solutions/c/c.ipynb", "solutions/c_key.py"}


def test_running_and_saving_is_no_edit(mine):
    saved = json.loads((mine / MASTER).read_bytes())
    saved["metadata"] = {"kernelspec": {"name": "mine"}, "language_info": {"version": "3.13"}}
    added = {"tags": [], "editable": True, "scrolled": True, "slideshow": {"slide_type": ""}}
    saved["cells"][1] |= {"source": "x = 1\nx", "execution_count": 4, "outputs": [{}], "id": "q"}
    saved["cells"][1]["metadata"] = {"nbgrader": {"points": 2}, **added}
    saved["cells"].append(cell("code", ""))
    (mine / MASTER).write_text(json.dumps(saved, indent=2))
    (mine / KEY).write_bytes((mine / KEY).read_bytes().replace(b"\n", b"\r\n"))
    course(mine, "update")
    assert {MASTER, KEY} <= updated(mine)


@pytest.mark.parametrize(
    ("old", "new"), [("2.0", "3"), ("x = 1", "x = 2"), ('"nbgrader"', '"tags": ["t"], "nbgrader"')]
)
def test_points_code_and_tags_are_edits(mine, old, new):
    (mine / MASTER).write_text((mine / MASTER).read_text().replace(old, new))
    course(mine, "update")
    assert MASTER not in updated(mine)


@pytest.mark.parametrize("writes", range(6))
def test_a_second_run_finishes_a_killed_one(mine, tmp_path, monkeypatch, writes):
    whole = shutil.copytree(mine, tmp_path / "whole")
    course(whole, "update")
    write, allowed = files.write, list(range(writes))

    def dying(path, content):
        if not allowed:
            raise KeyboardInterrupt
        allowed.pop()
        write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(files, "write", dying)
        course(mine, "update", fails=True)
    course(mine, "update")
    assert everything(mine) == everything(whole)


def test_it_warns_of_grades_and_leaves_them(mine):
    files.write(mine / "classroom/results/a/ada.json", "{}")
    assert "run: course grade a" in course(mine, "update")
    assert everything(mine / "classroom") == {"results/a/ada.json": b"{}"}


def test_it_does_not_write_through_a_link(mine, tmp_path):
    (mine / "docs").symlink_to((mine / "docs").rename(tmp_path / "shared"))
    course(mine, "update")
    assert updated(tmp_path / "shared") == set()


def test_a_file_that_the_release_dropped_is_listed_and_kept(mine, template):
    (template / "docs/page.md").unlink()
    assert "yours to delete (1):\n  docs/page.md" in course(mine, "update")
    assert (mine / "docs/page.md").exists()


def test_it_refuses_an_older_program_and_a_damaged_receipt(mine, monkeypatch):
    monkeypatch.setattr(autograde, "__version__", "0.1.9")
    assert "newer than this program" in course(mine, "update", fails=True)
    (mine / receipt.NAME).write_text("<<<<<<<")
    assert "is damaged" in course(mine, "update", fails=True)
    assert updated(mine) == set()


def test_it_refuses_a_checkout_of_the_project(mine):
    files.write(mine / "autograde/cli.py", "")
    assert "git pull" in course(mine, "update", fails=True)


def test_a_folder_of_the_first_release_needs_no_receipt(tmp_path):
    folder = shutil.copytree(ROOT / "tests/formats/1/course", tmp_path / "course")
    before = everything(folder)
    course(folder, "update")
    after, extension = everything(folder), "chapters/_ext/course_site.py"
    assert before[extension] != after[extension] == (ROOT / extension).read_bytes()
    assert after["_toc.yml"] == before["_toc.yml"]  # its own
    assert "docs/commands.md" in after.keys() - history.first_release().keys()
    assert "solutions/ps2_mle_key.py" not in after  # that release had it, so it was deleted
