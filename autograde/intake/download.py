"""Turn a folder or an LMS download into submissions."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograde.errors import CourseError, Unreadable
from autograde.intake import archive
from autograde.intake.archive import File
from autograde.lms import exchange
from autograde.lms.origin import Origin
from autograde.lms.registry import SYSTEMS
from autograde.lms.system import Claim, Download, System
from autograde.text import printable


@dataclass
class Submission:
    """The files of one student or team."""

    student: str
    origin: Origin
    files: list[File] = field(default_factory=list)

    def digest(self, limit_mb: int) -> str:
        """Changes when any file does."""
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
    submissions: list[Submission]
    ignored: list[str]  # files that belong to nobody


def collect(path: Path, name: str, assignments: Iterable[str]) -> Intake:
    """The submissions of the assignment `name` in a folder or a zip archive."""
    files = defaultdict(list)  # an archive can hold one path twice
    for file in _listing(path, name):
        files[file.path].append(file)
    others = frozenset(assignments) - {name}
    system, claims = _layout(Download(list(files), lambda p: files[p][0].read(), name, others))

    submissions: dict[str, Submission] = {}
    for claim in sorted(claims, key=lambda claim: claim.upload):
        if not claim.student:
            continue
        submission = submissions.setdefault(claim.student, Submission(claim.student, claim.origin))
        submission.origin = system.joined(submission.origin, claim.origin)
        if claim.path:
            own = files[claim.source]
            submission.files += [replace(f, path=claim.path, upload=claim.upload) for f in own]
    if system is SYSTEMS[-1]:
        for student in _empty_folders(path, claims):
            submissions[student] = Submission(student, Origin())
    claimed = {claim.source for claim in claims}
    finished = [_finished(submissions[student]) for student in sorted(submissions)]
    return Intake(system.download, finished, [path for path in files if path not in claimed])


def _layout(download: Download) -> tuple[System, list[Claim]]:
    """The first system that claims every notebook. With a stray one, names only look like its."""
    for system in SYSTEMS:
        claims = system.claims(download)
        strays = set(download.paths) - {claim.source for claim in claims}
        if claims and not any(".ipynb" in path for path in strays):
            break
    return system, claims


def _listing(path: Path, name: str) -> list[File]:
    if not path.exists():
        raise CourseError(f"{path} does not exist. Give a folder of submissions or a zip file.")
    try:
        if path.is_dir():
            return archive.in_folder(path)
        files = archive.in_zip(path, archive.MAX_DOWNLOAD_MB)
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
    if len(submission.student.encode()) > 200:
        raise CourseError(f"The name {submission.student} is too long. Shorten it.")
    if submission.origin.system:  # there, a timestamp.txt would be the student's own
        return submission
    receipts = [f for f in submission.files if f.path in exchange.RECEIPT and f.size < 1000]
    receipt = {file.name: file.read().decode("utf-8-sig", "replace") for file in receipts}
    files = [file for file in submission.files if file not in receipts]
    return Submission(submission.student, exchange.with_receipt(submission.origin, receipt), files)
