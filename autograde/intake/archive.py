"""The files in a folder or an archive. Nothing is ever unpacked to disk."""

import io
import lzma
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from autograde.errors import Unreadable
from autograde.files import ARCHIVE_SUFFIXES
from autograde.text import printable

MAX_DOWNLOAD_MB = 4096
MAX_INNER_MB = 256
MAX_ENTRIES = 50_000

_MOST_ARCHIVES = 5  # side by side in a submission
_UTF8_FLAG = 0x800
_DAMAGE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)

_LITTER = re.compile(
    r"(^|/)(__MACOSX|__pycache__|\.git|\.venv|\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)(/|$)"
)


@dataclass(frozen=True)
class File:
    """A file that is read only when needed. `upload` orders one student's uploads."""

    path: str
    size: int
    opener: Callable[[], bytes]
    upload: int = 0

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def read(self) -> bytes:
        try:
            return self.opener()
        except _DAMAGE as error:
            cause = getattr(error, "strerror", None) or "it is damaged or has a password"
            raise Unreadable(f"cannot be read ({cause})") from None


def in_folder(folder: Path) -> list[File]:
    """Every plain file below `folder`. A link could lead to the solutions, so none is followed."""
    files = []

    def fail(error: OSError) -> bytes:
        raise error

    def locked(error: OSError) -> None:
        """One student's unreadable folder must not stop the others."""
        name = printable(Path(error.filename).relative_to(folder).as_posix())
        if name == ".":
            raise error
        files.append(File(f"{name}/(folder)", 0, partial(fail, error)))

    for parent, folders, names in os.walk(folder, onerror=locked):
        folders[:] = sorted(name for name in folders if not _LITTER.search(name))
        for path in (Path(parent, name) for name in sorted(names) if not _LITTER.search(name)):
            if path.is_file() and not path.is_symlink():
                name = printable(path.relative_to(folder).as_posix())
                files.append(File(name, path.stat().st_size, path.read_bytes))
    return files


def in_archive(source: Path | bytes, name: str, limit_mb: int) -> list[File]:
    """The members of an archive. One that escapes its folder or is too large is refused whole."""
    is_tar = name.lower().endswith(ARCHIVE_SUFFIXES) and not name.lower().endswith(".zip")
    return _in_tar(source, limit_mb) if is_tar else in_zip(source, limit_mb)


def in_zip(source: Path | bytes, limit_mb: int) -> list[File]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise Unreadable("is not a zip archive, or is cut off") from None
    members = archive.infolist()
    _check_size(len(members), sum(member.file_size for member in members), limit_mb)
    files = []
    for member in members:
        path = _inner_path(_name(member))
        is_link = stat.S_ISLNK(member.external_attr >> 16 & 0xFFFF)
        if path and not (member.is_dir() or is_link or _LITTER.search(path)):
            files.append(File(path, member.file_size, partial(archive.read, member)))
    return files


def _in_tar(source: Path | bytes, limit_mb: int) -> list[File]:
    """A tar archive has no index, so it is read in one go, and only as far as the limits allow."""
    files, size = [], 0
    try:
        with (
            io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as stream,
            tarfile.open(fileobj=stream) as archive,
        ):
            for count, member in enumerate(archive, 1):
                size += member.size
                _check_size(count, size, limit_mb)
                path = _inner_path(member.name)
                is_wanted = path and member.isfile() and not _LITTER.search(path)
                if is_wanted and (content := archive.extractfile(member)):
                    files.append(File(path, member.size, partial(bytes, content.read())))
    except _DAMAGE:
        raise Unreadable("is not a tar archive, or is cut off") from None
    return files


def _check_size(entries: int, size: int, limit_mb: int) -> None:
    if entries > MAX_ENTRIES:
        raise Unreadable(f"has more than {MAX_ENTRIES:,} entries")
    if size > limit_mb * 2**20:
        raise Unreadable(f"would unpack to more than {limit_mb:,} MB")


def opened(files: list[File], depth: int = 2) -> tuple[list[File], list[str]]:
    """The files with each archive among them replaced by its members, and why any could not be."""
    found, problems = [], []
    for count, file in enumerate(filter(_is_archive, files)):
        try:
            if depth == 0 or count >= _MOST_ARCHIVES or file.size > MAX_INNER_MB * 2**20:
                raise Unreadable("is too large, too deeply nested, or one of too many archives")
            members, inner_problems = opened(_members(file), depth - 1)
        except Unreadable as reason:
            problems.append(f"{file.path} {reason}.")
            continue
        found += members
        problems += inner_problems
    return found + [file for file in files if not _is_archive(file)], problems


def _is_archive(file: File) -> bool:
    return file.name.lower().endswith(ARCHIVE_SUFFIXES)


def _members(file: File) -> list[File]:
    members = in_archive(file.read(), file.name, MAX_INNER_MB)
    return [replace(m, path=f"{file.path}/{m.path}", upload=file.upload) for m in members]


def _inner_path(name: str) -> str:
    """A member's name as a plain relative path."""
    name = printable(name.replace("\\", "/"))
    parts = name.split("/")
    if re.match(r"/|[A-Za-z]:/", name) or ".." in parts:
        raise Unreadable(f"has an entry that leads out of its folder: {name}")
    return "/".join(part for part in parts if part not in ("", "."))


def _name(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _UTF8_FLAG:
        return member.filename
    try:  # macOS and older PHP write UTF-8 without saying so
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename
