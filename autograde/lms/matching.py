"""Which row of a sheet, and which new hand-in, belongs to which student of an assignment."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograde.lms.origin import Origin
from autograde.lms.registry import system_named
from autograde.lms.system import Entry, Known, System


@dataclass(frozen=True)
class Matching:
    """Rows and students may be left over."""

    students: dict[Entry, str]
    unclear: dict[Entry, list[str]]  # rows that might be these students', and are given to none


def match(system: System, entries: Sequence[Entry], known: Known) -> Matching:
    """By the system's own id, and for work that came by another way, by a login or an email."""
    own = {s: origin for s, origin in known.items() if system.name and origin.system == system.name}
    fits, by_number = system.owners(entries, own), _by_lasting_number(known)
    by_login = _by_login({s: origin for s, origin in known.items() if s not in own})
    for entry in entries:
        person = entry.person
        logins = [*person.logins, entry.group, person.lms_id if system.lasting_ids else ""]
        others = {student for login in logins for student in by_login[login.casefold()]}
        fits[entry] = sorted({*fits[entry], *others} or by_number[entry.number])

    rows = Counter(student for entry in entries if not entry.group for student in fits[entry])
    contested = {s for s, count in rows.items() if count > 1 and not known[s].is_team}
    unclear = {e: fit for e, fit in fits.items() if len(fit) > 1 or contested.intersection(fit)}
    return Matching({e: fit[0] for e, fit in fits.items() if fit and e not in unclear}, unclear)


def identify(student: str, origin: Origin, known: Known) -> str | None:
    """The known student whose hand-in this is. A person's name never decides."""
    if student in known:
        return student
    if origin.system:
        wanted = origin.system, origin.number
        fits = {s for s, other in known.items() if (other.system, other.number) == wanted}
    else:
        teams = {s for s, other in known.items() if other.is_team and other.name == student}
        fits = teams or _by_login(known)[student.casefold()]
    return fits.pop() if len(fits) == 1 else None


def merged(old: Origin, new: Origin) -> Origin:
    """The origin of a student's next hand-in. A plain folder keeps the LMS's details."""
    if not new.system and not new.receipt:
        return replace(old, time=new.time)
    if not new.system and old.system:
        return replace(old, time=new.time, receipt=new.receipt)
    known = {person.lms_id: person for person in old.people}
    if not known.keys() & {person.lms_id for person in new.people}:
        return replace(new, people=old.people or new.people)  # from a sheet, such as a team's
    emails = [known.get(person.lms_id, person).email for person in new.people]
    people = (replace(p, email=email) for p, email in zip(new.people, emails, strict=True))
    return replace(new, people=tuple(people))


def _by_lasting_number(known: Known) -> defaultdict[str, set[str]]:
    students = defaultdict(set)
    for student, origin in known.items():
        if origin.system and system_named(origin.system).lasting_ids:
            for person in (person for person in origin.people if person.lms_id):
                students[person.lms_id].add(student)
    return students


def _by_login(known: Known) -> defaultdict[str, set[str]]:
    students = defaultdict(set)
    for student, origin in known.items():
        logins = [text for person in origin.people for text in (person.email, *person.logins)]
        for login in filter(None, [student, *logins]):
            students[login.casefold()].add(student)
    return students
