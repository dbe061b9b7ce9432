"""One person across the assignments of a term."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograde.lms.origin import Person
from autograde.lms.people import fold
from autograde.lms.registry import system_named


@dataclass(frozen=True)
class Appearance:
    """One person in one assignment, alone or as a member of the team `student`."""

    assignment: str
    student: str
    system: str  # `Origin.system`
    person: Person
    in_team: bool = False
    in_folder: bool = False  # the work came in a plain folder, though a sheet may give it a system

    @property
    def folder(self) -> str:
        """The name of a plain folder that is this person's own."""
        return self.student if (self.in_folder or not self.system) and not self.in_team else ""

    @property
    def lasting_id(self) -> str:
        """The same in every assignment. Empty if the system has none."""
        if self.system and system_named(self.system).lasting_ids and self.person.lms_id:
            return f"{self.system}_{self.person.lms_id}"
        return ""

    @property
    def goes_by_name(self) -> bool:
        """Whether the system has no id that holds across assignments."""
        return not system_named(self.system).lasting_ids

    @property
    def logins(self) -> set[str]:
        return {x.casefold() for x in (self.folder, self.person.email, *self.person.logins) if x}


@dataclass(frozen=True)
class Identity:
    """A person, and everywhere that they appear."""

    key: str  # fit to be shown
    appearances: tuple[Appearance, ...]
    doubt: str = ""  # why the person could not be linked to other assignments

    @property
    def name(self) -> str:
        return next((one.person.name for one in reversed(self.appearances) if one.person.name), "")

    @property
    def contact(self) -> str:
        """An email, or else a login."""
        people = [one.person for one in reversed(self.appearances)]
        texts = [p.email for p in people] + [login for p in people for login in p.logins]
        return next(filter(None, texts), "")

    @property
    def label(self) -> str:
        return f"{self.name} ({self.key})" if self.name not in ("", self.key) else self.key

    def students_in(self, assignment: str) -> list[str]:
        return [one.student for one in self.appearances if one.assignment == assignment]

    def aliases(self, assignment: str | None = None) -> set[str]:
        """The names, casefolded, by which an instructor may refer to this person.

        Given an assignment, ids that hold only in other assignments are left out.
        """
        names = {self.key}
        for one in self.appearances:
            names |= {one.person.name, *one.logins}
            if assignment in (None, one.assignment) or not one.goes_by_name:
                names |= {one.person.lms_id, "" if one.in_team else one.student}
        return {name.casefold() for name in names if name}


def link(appearances: Sequence[Appearance], same: Sequence[Sequence[str]] = ()) -> list[Identity]:
    """Everyone, linked by lasting ids and logins, and where an LMS has neither, by their name.

    Each list in `same` has ids or emails that the instructor knows to be one person's.
    """
    shared_logins, namesakes = _shared_logins(appearances), _namesakes(appearances)
    groups = {index: {index} for index in range(len(appearances))}
    first_with: dict[str, int] = {}
    for index, one in enumerate(appearances):
        links = {f"login {login}" for login in one.logins - shared_logins}
        links |= {f"id {text}" for text in (one.folder, one.lasting_id) if text}
        if one.goes_by_name and fold(one.person.name) not in namesakes:
            links.add(f"name {fold(one.person.name)}")
        own = {"" if one.in_team else one.student.casefold(), one.lasting_id, *one.logins} - {""}
        links |= {f"same {i}" for i, ids in enumerate(same) if own & {x.casefold() for x in ids}}
        for text in links:
            joined = groups[index] | groups[first_with.setdefault(text, index)]
            groups.update(dict.fromkeys(joined, joined))
    distinct = {min(group): sorted(group) for group in groups.values()}.values()
    people = (_identity([appearances[i] for i in group], namesakes) for group in distinct)
    return _with_doubts(sorted(people, key=lambda identity: identity.key))


def _with_doubts(people: list[Identity]) -> list[Identity]:
    """Two with one name may be one person, unless an assignment lists both by that name."""
    by_name = defaultdict(list)
    for person in people:
        by_name[fold(person.name or person.key)].append(person)

    def listed_in(person: Identity) -> set[str]:
        return {one.assignment for one in person.appearances if one.person.name}

    def with_doubt(person: Identity) -> Identity:
        namesakes = [p for p in by_name[fold(person.name or person.key)] if p is not person]
        others = [p.key for p in namesakes if not p.doubt and not listed_in(p) & listed_in(person)]
        if person.doubt or not others:
            return person
        doubt = f"perhaps also {' or '.join(others)}: if so, set same_person in course.toml"
        return replace(person, doubt=doubt)

    return list(map(with_doubt, people))


def _shared_logins(appearances: Sequence[Appearance]) -> set[str]:
    """Those that several people have in one assignment, such as a placeholder for an email."""
    counts = Counter((one.assignment, login) for one in appearances for login in one.logins)
    return {login for (_, login), count in counts.items() if count > 1}


def _namesakes(appearances: Sequence[Appearance]) -> set[str]:
    """The folded names that cannot tell who somebody is."""
    passing = [one for one in appearances if one.goes_by_name]
    counts = Counter((one.assignment, fold(one.person.name)) for one in passing)
    emails = defaultdict(set)
    for one in passing:
        if one.person.email:
            emails[fold(one.person.name)].add(one.person.email.casefold())
    twice = {name for (_, name), count in counts.items() if count > 1}
    return {"", *twice, *(name for name, own in emails.items() if len(own) > 1)}


def _identity(appearances: Sequence[Appearance], namesakes: set[str]) -> Identity:
    first = appearances[0]
    keys = [one.folder for one in appearances] + [one.lasting_id for one in appearances]
    keys += [one.person.email for one in appearances]
    keys += [login for one in appearances for login in one.person.logins]
    if key := next(filter(None, keys), ""):
        return Identity(key, tuple(appearances))
    if fold(first.person.name) in namesakes:
        doubt = "a namesake: export with the sheet to link them"
        return Identity(f"{first.student} ({first.assignment})", tuple(appearances), doubt)
    return Identity(first.person.name, tuple(appearances))
