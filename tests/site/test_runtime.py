"""What stops `course book --host-python`. The browser's tests build a site with it."""

import pytest

from autograde import files
from autograde.errors import CourseError
from autograde.site.live import runtime


def test_a_missing_npm_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CourseError, match="needs npm.*download that file elsewhere"):
        runtime.host(tmp_path / "site", tmp_path / "cache")


def test_a_failed_download_is_explained(tmp_path, monkeypatch):
    files.write(tmp_path / "npm", "#!/bin/sh\necho 'no route' >&2\nexit 1\n", mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CourseError, match="could not be downloaded:\nno route"):
        runtime.host(tmp_path / "site", tmp_path / "cache")


def test_a_file_that_is_not_the_published_one_is_refused(tmp_path):
    files.write(tmp_path / f"pyodide-{runtime.PYODIDE}.tgz", "cut short")
    with pytest.raises(CourseError, match="not the file that its makers published"):
        runtime.host(tmp_path / "site", tmp_path)
    assert not (tmp_path / "site").exists()
