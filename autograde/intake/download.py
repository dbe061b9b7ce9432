"""Turn a folder or an LMS download into submissions."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograde.errors import CourseError, Unreadable
from autograde.intake import archive
from autograde.intake.archive import File
from autograde.intake.work import Note
from autograde.lms import exchange
from autograde.lms.origin import Origin
from autograde.lms.registry import SYSTEMS
from autograde.lms.system import Claim, Download, System
from autograde.text import printable

_LARGEST_RECEIPT = 1000  # bytes
_LONGEST_NAME = 200  # bytes


@dataclass
class Submission:
    """The files that one student or team handed in at one time."""

    student: str
    origin: Origin
    files: list[File] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def digest(self, limit_mb: int) -> str:
        """Changes when any file does. Stored hand-ins are known by it, so the recipe must stay."""
        digest = hashlib.sha256()
        for file in sorted(self.files, key=lambda file: file.path):
            digest.update(f"{file.path}\0{file.size}\0{file.upload}\0".encode())
            try:
                digest.update(file.read() if file.size <= max(limit_mb, 256) * 2**20 else b"")
            except Unreadable:
                digest.update(b"unreadable")
        return digest.hexdigest()


@dataclass(frozen=True)
class Intake:
    kind: str  # the layout, in words
    submissions: list[Submission]  # by student, and for each student from first to last
    ignored: list[str]  # files that belong to nobody


def collect(
    path: Path, name: str, assignments: Iterable[str], notebooks: Sequence[str] = ()
) -> Intake:
    """The submissions of the assignment `name` in a folder or an archive."""
    files = defaultdict(list)  # an archive can hold one path twice
    for file in _listing(path, name):
        files[file.path].append(file)
    others, folder = frozenset(assignments) - {name}, path if path.is_dir() else None
    download = Download(list(files), lambda p: files[p][0].read(), name, others, folder, notebooks)
    system, claims = _layout(download)

    submissions = [_finished(submission) for submission in _grouped(system, claims, files)]
    if system is SYSTEMS[-1]:
        submissions += [Submission(student, Origin()) for student in _empty_folders(path, claims)]
    submissions.sort(key=lambda s: (s.student, s.origin.time is not None, s.origin.time))
    claimed = {claim.source for claim in claims}
    return Intake(system.download, submissions, [path for path in files if path not in claimed])


def _layout(download: Download) -> tuple[System, list[Claim]]:
    """The first system that claims every notebook. With many strays, names only look like its."""
    notebooks = {path for path in download.paths if ".ipynb" in path}
    for system in SYSTEMS[:-1]:
        claims = system.claims(download)
        strays = notebooks - {claim.source for claim in claims}
        if claims and not strays:
            return system, claims
        if len({claim.student for claim in claims} - {""}) > len(strays) > 0:
            raise CourseError(
                f"This looks like {system.download}, but {min(strays)} is not named like the rest. "
                "Take it out, and grade it by itself."
            )
    return SYSTEMS[-1], SYSTEMS[-1].claims(download)


def _grouped(system: System, claims: list[Claim], files: dict[str, list[File]]) -> list[Submission]:
    """The files of each hand-in. A student is known by their number, whatever their name."""
    students: dict[str, str] = {}
    submissions: dict[tuple[str, datetime | None], Submission] = {}
    for claim in sorted(claims, key=lambda claim: claim.upload):
        if not claim.student.strip("."):
            continue
        student = students.setdefault(claim.origin.number or claim.student, claim.student)
        own = submissions.setdefault(
            (student, claim.origin.time), Submission(student, claim.origin)
        )
        own.origin = system.joined(own.origin, claim.origin)
        if claim.doubt:
            own.notes = [Note(claim.doubt, attention=True)]
        if claim.path:
            own.files += [
                replace(f, path=claim.path, upload=claim.upload) for f in files[claim.source]
            ]
    return list(submissions.values())


def _listing(path: Path, name: str) -> list[File]:
    if not path.exists():
        raise CourseError(f"{path} does not exist. Give a folder of submissions or a zip file.")
    if path.suffix.lower() in (".csv", ".xls", ".xlsx"):
        raise CourseError(f"{path} is a sheet, not a download. For its times, pass it as --times.")
    if path.suffix == ".ipynb":
        raise CourseError(
            f"It is not clear whose notebook {path} is. Put it in FOLDER/STUDENT/, with STUDENT as "
            "the grades name them, and give FOLDER."
        )
    try:
        if path.is_dir():
            return archive.in_folder(path)
        files = archive.in_archive(path, path.name, archive.MAX_DOWNLOAD_MB)
        if len(files) == 1 and files[0].path.lower().endswith(".zip"):
            system, _ = _layout(Download([files[0].path], lambda _: b"", name))
            if not system.name:  # a download that was zipped again
                return archive.in_zip(files[0].read(), archive.MAX_DOWNLOAD_MB)
        return files
    except Unreadable as reason:
        raise CourseError(f"{path} {reason}. Nothing was graded.") from None


def _empty_folders(path: Path, claims: list[Claim]) -> set[str]:
    """The students whose folder holds no file, if `path` itself is the folder of the class."""
    if not path.is_dir() or not all(claim.source.startswith(claim.student) for claim in claims):
        return set()
    folders = {printable(p.name) for p in path.iterdir() if p.is_dir() and p.name[0] not in "._"}
    return folders - {claim.source.partition("/")[0] for claim in claims}


def _finished(submission: Submission) -> Submission:
    """The submission with the exchange's receipt taken from its files."""
    if len(submission.student.encode()) > _LONGEST_NAME:
        raise CourseError(f"The name {submission.student} is too long. Shorten it.")
    if submission.origin.system:  # there, a timestamp.txt would be the student's own
        return submission
    files = [file for file in submission.files if file.path not in exchange.RECEIPT]
    receipt = {f.path: _receipt_text(f) for f in submission.files if f.path in exchange.RECEIPT}
    origin = exchange.with_receipt(submission.origin, receipt, [file.path for file in files])
    notes = list(submission.notes)
    if exchange.TIMESTAMP in receipt and origin.time is None:
        notes.append(Note(exchange.DAMAGED_TIMESTAMP, attention=True))
    return Submission(submission.student, origin, files, notes)


def _receipt_text(file: File) -> str:
    """Empty if it is damaged."""
    try:
        return file.read().decode("utf-8-sig", "replace") if file.size < _LARGEST_RECEIPT else ""
    except Unreadable:
        return ""
