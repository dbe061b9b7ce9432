"""Turn a folder or an LMS download into submissions."""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from dateutil import parser

from autograde.errors import CourseError, Unreadable
from autograde.intake import archive
from autograde.intake.archive import File
from autograde.lms.origin import Origin, Person
from autograde.text import printable

RECEIPT = ("timestamp.txt", "submission_secret.txt")

_MOODLE = re.compile(r"(?:[^/]*/)*?([^/]*)_(\d+)_assignsubmission_[a-z]+(?:_?/|_)(.+)")
_CANVAS = re.compile(
    r"(?:[^/]*/)?(([^/]*?)(_LATE)?_(\d+)_(?:(\d+)_|(?=(?:text|link)\.html$)))([^/]+)"
)
_CANVAS_ANONYMOUS = re.compile(r"(?:[^/]*/)?((LATE_)?anon_([^_/]+)_(?:(\d+)_)?)([^/]+)")
_ILIAS = re.compile(r"(?:[^/]*/)*?(?:(Team \d+)/)?(([^/_]+)_([^/]+)_[^/_]+_(\d+))/(.+)")
_EXCHANGE = re.compile(r"([^/.][^/]*)\+([^/+]+)\+(\d{4}-\d\d-\d\d [^/+]+)(?:\+[^/]+)?/(.+)")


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


Claim = tuple[str, Origin, File]  # the student, and the file under the name that they gave it


def collect(path: Path, name: str, assignments: Iterable[str]) -> Intake:
    """The submissions of the assignment `name` in a folder or a zip archive."""
    files, others = _listing(path), set(assignments) - {name}
    layouts: dict[str, Callable[[File], Claim | None]] = {
        "a Moodle download": _moodle,
        "a Canvas download": _canvas,
        "an ILIAS download": _ilias,
    }
    if any(_EXCHANGE.fullmatch(file.path) for file in files):
        return Intake("nbgrader's exchange", _merge(_exchange(files, name)), [])
    for kind, claim in layouts.items():
        claims = [claim(file) for file in files]
        strays = [file.path for file, found in zip(files, claims, strict=True) if not found]
        # A stray notebook, or a folder for each student around Canvas's flat names, means that
        # the names only happen to look like this layout.
        notebooks = [stray for stray in strays if ".ipynb" in stray]
        parents = {file.path.rpartition("/")[0] for file in files}
        if any(claims) and not notebooks and not (claim is _canvas and len(parents) > 1):
            return Intake(kind, _merge(filter(None, claims)), strays)
        if claim is _moodle and any("_assignsubmission_" in f.path.split("/")[0] for f in files):
            raise CourseError(
                f"{path} is a Moodle download, but {notebooks[0] if notebooks else strays[0]} is "
                "not named like the rest. Take it out, and grade it by itself."
            )

    files = _unwrapped(files, {name, *others})
    submissions: dict[str, Submission] = {}
    if path.is_dir() and all((path / file.path.partition("/")[0]).exists() for file in files):
        folders = [
            printable(p.name) for p in path.iterdir() if p.is_dir() and p.name[0] not in "._"
        ]
        submissions = {folder: Submission(folder, Origin()) for folder in folders}
    ignored = []
    for file in files:
        student, slash, rest = file.path.partition("/")
        if not slash and re.search(r"\.(ipynb|zip)$", student):
            student, rest = student.rpartition(".")[0], student
        if not rest or not student or student.startswith("."):
            ignored.append(file.path)
            continue
        submission = submissions.setdefault(student, Submission(student, Origin()))
        if rest.partition("/")[0] not in others:
            submission.files.append(replace(file, path=rest.removeprefix(f"{name}/")))
    return Intake("one folder a student", _finished(submissions.values()), ignored)


def _listing(path: Path) -> list[File]:
    if not path.exists():
        raise CourseError(f"{path} does not exist. Give a folder of submissions or a zip file.")
    try:
        if path.is_dir():
            return archive.in_folder(path)
        files = archive.in_zip(path, archive.MAX_DOWNLOAD_MB)
        only_a_zip = len(files) == 1 and files[0].path.lower().endswith(".zip")
        if only_a_zip and not any(claim(files[0]) for claim in (_moodle, _canvas, _ilias)):
            return archive.in_zip(files[0].read(), archive.MAX_DOWNLOAD_MB)
        return files
    except Unreadable as reason:
        raise CourseError(f"{path} {reason}. Nothing was graded.") from None


def _moodle(file: File) -> Claim | None:
    if not (match := _MOODLE.fullmatch(file.path)):
        return None
    name, number, rest = match.groups()
    place = f"{name}_{number}_assignsubmission_file"
    place += "_" * (f"{place}/" not in file.path)
    origin = Origin(name, "moodle", (Person(name, number),), (place,))
    return f"{name}_{number}", origin, replace(file, path=rest)


def _canvas(file: File) -> Claim | None:
    if match := _CANVAS_ANONYMOUS.fullmatch(file.path):
        name, (prefix, late, number, upload, rest) = "anon", match.groups()
    elif match := _CANVAS.fullmatch(file.path):
        prefix, name, late, number, upload, rest = match.groups()
    else:
        return None
    origin = Origin(name, "canvas", (Person(name, number),), (prefix,), late=bool(late))
    return f"{name}_{number}", origin, replace(file, path=rest, upload=int(upload or 0))


def _ilias(file: File) -> Claim | None:
    if not (match := _ILIAS.fullmatch(file.path)):
        return None
    team, folder, last, first, number, rest = match.groups()
    person = Person(f"{first.replace('_', ' ')} {last}", number)
    late = bool(re.search(r"(?i)^[^/]*(\blate|versp|retard|tard)[^/]* - ", rest))
    again = re.search(r" \((\d{1,3})\)(\.\w+)?$", rest)
    origin = Origin(team or person.name, "ilias", (person,), (folder,), late=late)
    path = f"{folder}/{rest}" if team else rest
    return team or folder, origin, replace(file, path=path, upload=int(again[1]) if again else 0)


def _exchange(files: list[File], name: str) -> list[Claim]:
    """Each student's latest submission."""
    found = [(m, f) for f in files if (m := _EXCHANGE.fullmatch(f.path)) and m[2] == name]
    latest = dict(sorted((match[1], match[3]) for match, _ in found))
    return [(m[1], Origin(), replace(f, path=m[4])) for m, f in found if m[3] == latest[m[1]]]


def _merge(claims: Iterable[Claim]) -> list[Submission]:
    submissions: dict[str, Submission] = {}
    for student, origin, file in sorted(claims, key=lambda claim: claim[2].upload):
        submission = submissions.setdefault(student, Submission(student, origin))
        if origin.system == "ilias":  # a team's folders add up
            people = tuple(dict.fromkeys(submission.origin.people + origin.people))
            places = tuple(dict.fromkeys(submission.origin.places + origin.places))
            late = submission.origin.late or origin.late
            origin = replace(origin, people=people, places=places, late=late)
        submission.origin = origin
        submission.files.append(file)
    return _finished(submissions.values())


def _finished(submissions: Iterable[Submission]) -> list[Submission]:
    finished = sorted(submissions, key=lambda submission: submission.student)
    for submission in finished:
        if len(submission.student.encode()) > 200:
            raise CourseError(f"The name {submission.student} is too long. Shorten it.")
        if submission.origin.system:  # there, a timestamp.txt would be the student's own
            continue
        receipts = [f for f in submission.files if f.path in RECEIPT and f.size < 1000]
        receipt = {file.name: file.read().decode("utf-8-sig", "replace") for file in receipts}
        submission.files = [file for file in submission.files if file not in receipts]
        time = _time(receipt[RECEIPT[0]]) if RECEIPT[0] in receipt else None
        submission.origin = replace(submission.origin, time=time, receipt=receipt)
    return finished


def _time(text: str) -> datetime | None:
    """nbgrader's stamps are in UTC unless they say otherwise. An unreadable one is no time."""
    try:
        time = parser.parse(text) if re.match(r"\s*\d{4}-\d\d-\d\d", text) else None
    except (ValueError, OverflowError):
        return None
    return time and (time if time.tzinfo else time.replace(tzinfo=UTC)).astimezone(UTC)


def _unwrapped(files: list[File], assignments: set[str]) -> list[File]:
    """Without a single folder around the whole class, as zipping a folder gives."""
    parts = [file.path.split("/") for file in files]
    inner = {path[1] for path in parts if len(path) > 2 and path[1] != ".ipynb_checkpoints"}
    loose = [path for path in parts if len(path) < 3 and path[-1].endswith((".ipynb", ".zip"))]
    if len({path[0] for path in parts}) != 1 or inner & assignments:
        return files
    named = [path[-1] for path in loose if path[-1].startswith(tuple(assignments))]
    if len(named) > 1 and not any(Path(name).stem in assignments for name in named):
        raise CourseError(
            f"It is not clear whether {parts[0][0]} is one student or a class: it holds "
            f"{named[0]} and {named[1]}. If it is a class, give that folder itself."
        )
    if named or len(inner) + len(loose) < 2:
        return files
    return [replace(file, path=file.path.partition("/")[2]) for file in files]
