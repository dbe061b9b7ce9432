import stat
import zipfile

import pytest

from autograde.errors import Unreadable
from autograde.intake import archive
from tests.intake.handed_in import file, files, zipped


def contents(found):
    return {file.path: file.read() for file in found}


def test_litter_and_links_are_left_out_of_a_zip():
    link = zipfile.ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    data = zipped({"./a\\b.txt": "b", "a/": "", "__MACOSX/._b": "", link: "elsewhere"})
    assert contents(archive.in_zip(data, 1)) == {"a/b.txt": b"b"}


def test_litter_and_links_are_left_out_of_a_folder(tmp_path):
    (tmp_path / "a.txt").write_text("a")
    (tmp_path / ".DS_Store").touch()
    (tmp_path / "link").symlink_to(tmp_path / "a.txt")
    assert contents(archive.in_folder(tmp_path)) == {"a.txt": b"a"}


@pytest.mark.parametrize("name", ["../a", "/a", "C:\\a"])
def test_a_zip_that_leads_out_of_its_folder_is_refused(name):
    with pytest.raises(Unreadable, match="leads out of its folder"):
        archive.in_zip(zipped({name: ""}), 1)


def test_a_zip_that_unpacks_to_too_much_is_refused():
    with pytest.raises(Unreadable, match="more than 1 MB"):
        archive.in_zip(zipped({"a": bytes(2**20 + 1)}), 1)


def test_members_take_the_place_and_the_upload_of_their_archive():
    inner = zipped({"b.txt": "b", "c.zip": zipped({"d.txt": "d"})})
    found, problems = archive.opened([file("work.ZIP", zipped({"a.zip": inner}), upload=7)])
    assert contents(found) == {"work.ZIP/a.zip/b.txt": b"b"} and found[0].upload == 7
    assert len(problems) == 1 and "c.zip is too large, too deeply nested" in problems[0]


def test_a_damaged_archive_leaves_the_other_files():
    found, problems = archive.opened(files({"a.zip": b"PK\3\4", "b.txt": "b"}))
    assert contents(found) == {"b.txt": b"b"}
    assert problems == ["a.zip is not a zip archive, or is cut off."]
