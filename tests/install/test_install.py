"""Installing into new environments, as instructors and students do. Run by `make test-install`."""

import json
import sys
import zipfile
from unittest import mock

from autograde.commands import release
from autograde.commands.check import Review
from tests.install.student import environment_with, run
from tests.support import PS4, ROOT, Classroom, dump, solved


def wheel_of(source, folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, source, cwd=folder.parent)
    [wheel] = folder.glob("*.whl")
    return wheel


def checksums(wheel):
    with zipfile.ZipFile(wheel) as contents:
        return {entry.filename: entry.CRC for entry in contents.infolist()}


def test_a_git_url_installs_the_same_files_as_a_wheel(tmp_path):
    # A repository of the files as they are, so that uncommitted edits are on both sides.
    repository = tmp_path / "repository.git"
    run("git", "init", "--bare", repository, cwd=tmp_path)
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}"]
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, *author, "commit", "--no-gpg-sign", "--message=Snapshot", cwd=ROOT)
    from_git = wheel_of(f"git+{repository.as_uri()}", tmp_path / "git")
    assert checksums(from_git) == checksums(wheel_of(ROOT, tmp_path / "wheel"))

    needed = run(*git, "ls-files", "-z", "autograde", "chapters", "lib", "solutions", cwd=ROOT)
    shipped = {name.split("/share/probability-to-classifiers/")[-1] for name in checksums(from_git)}
    assert set(needed.strip("\0").split("\0")) - shipped == set()


def test_a_new_course_builds_and_grades(tmp_path):
    scripts = environment_with(tmp_path, wheel_of(ROOT, tmp_path / "wheel"))
    course = tmp_path / "my course"
    run(scripts / "course", "init", course, cwd=tmp_path)
    settings = (course / "course.toml").read_text()
    assert '"change me"' not in settings
    # tests/browser builds every chapter. This one alone imports a package that `lib` does not.
    kept = "13_project"
    others = [path.stem for path in course.glob("chapters/*.ipynb") if path.stem != kept]
    (course / "course.toml").write_text(f"omit_chapters = {json.dumps(others)}\n{settings}")
    run(scripts / "course", "book", cwd=course)
    for folder in ("chapters", "slides"):
        page = course / "_build" / "html" / folder / f"{kept}.html"
        assert "fp-interactive" in page.read_text("utf-8")
    assert (course / "_build" / "html" / "assignments" / f"{PS4}.html").exists()
    output = run(scripts / "course", "demo", cwd=course)
    assert "31 / 31" in output and " 0 / 31" in output

    if "Linux namespaces" in output or "Landlock" in output:
        [key] = (tmp_path / "env").rglob(f"{PS4}_key.py")  # the copy that `course init` works from
        notebook = solved(predict=f"open({str(key)!r})")
        (course / "inbox" / "ada").mkdir(parents=True)
        (course / "inbox" / "ada" / f"{PS4}.ipynb").write_bytes(dump(notebook))
        run(scripts / "course", "grade", PS4, "inbox", cwd=course)
        note = (course / "classroom" / "grades" / f"{PS4}.csv").read_text()
        assert "(FileNotFoundError" in note or "(PermissionError" in note


def test_the_student_pack_works_by_itself(tmp_path):
    with mock.patch.object(release, "review", return_value=Review([], [])):  # test_keys has that
        release.release(Classroom(tmp_path).course, None)
    script, pack = ROOT / "tests/install/student.py", tmp_path / "classroom/student-pack.zip"
    assert f"{PS4}: Ready to hand in" in run(sys.executable, script, pack, cwd=tmp_path)
