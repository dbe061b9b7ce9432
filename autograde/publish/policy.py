"""What `course.toml` says about lateness and excuses, applied to the students of one assignment."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from autograde.course.settings import Settings
from autograde.errors import CourseError
from autograde.intake.work import Note
from autograde.lms.identity import Identity
from autograde.lms.origin import Origin
from autograde.wording import counted


@dataclass(frozen=True)
class Policy:
    settings: Settings
    due: datetime | None
    extensions: dict[str, datetime]  # by student
    waived: set[str]
    excused: list[Identity]
    warnings: list[str]  # about names that fit nobody

    def lateness(self, student: str, time: datetime | None, late: bool) -> tuple[float, list[Note]]:
        """The share of the maximum score that lateness costs. `late` is the LMS's view."""
        due, rules = self.extensions.get(student, self.due), self.settings.late
        if due is None or time is None:
            if not late or student in self.waived:
                return 0, []
            lacking = "its time" if due else "the deadline"
            text = f"The LMS calls this late, but {lacking} is not known. No penalty was applied."
            return 0, [Note(text, attention=due is not None)]
        delay = self.settings.instant(time) - self.settings.instant(due)
        if delay <= timedelta(minutes=rules.grace_minutes):
            return 0, []
        days = math.ceil(delay / timedelta(days=1))
        text, percent = (
            f"Handed in {counted(days, 'day')} late",
            min(days * rules.percent_per_day, 100),
        )
        if student in self.waived:
            return 0, [Note(f"{text}. The penalty was waived.")]
        cost = f", which costs {percent:g}% of the maximum" if percent else ""
        return percent / 100, [Note(f"{text}{cost}.")]


def policy_of(
    settings: Settings, name: str, origins: Mapping[str, Origin], people: Sequence[Identity]
) -> Policy:
    """A name in the settings that fits several students is an error."""
    deadline, aliases = settings.deadlines.get(name), _aliases(name, origins, people)
    given, waivers = (deadline.extensions, deadline.waived) if deadline else ({}, [])
    extended, of_extensions = _resolve("extension", given, aliases)
    waived, of_waivers = _resolve("waiver", waivers, aliases)
    by_label = {person.label: person for person in people}
    everyone = {label: person.aliases(name) for label, person in by_label.items()}
    excused, of_excuses = _resolve("excuse", settings.excused.get(name, []), everyone)

    in_order = sorted(extended, key=lambda text: settings.instant(given[text]))
    return Policy(
        settings,
        deadline.due if deadline else None,
        {extended[text]: given[text] for text in in_order},  # a team has its latest
        set(waived.values()),
        [by_label[label] for label in excused.values()],
        of_extensions + of_waivers + of_excuses,
    )


def _aliases(
    name: str, origins: Mapping[str, Origin], people: Sequence[Identity]
) -> dict[str, set[str]]:
    aliases: dict[str, set[str]] = defaultdict(set)
    for student, origin in origins.items():
        aliases[student] |= {student.casefold(), origin.name.casefold()} - {""}
    for person in people:
        for student in person.students_in(name):
            aliases[student] |= person.aliases(name)
    return aliases


def _resolve(
    what: str, texts: Iterable[str], aliases: Mapping[str, set[str]]
) -> tuple[dict[str, str], list[str]]:
    """Whom each text names, and a warning for each that names nobody."""
    named, warnings = {}, []
    for text in texts:
        fits = sorted(who for who, names in aliases.items() if text.casefold() in names)
        if len(fits) > 1 and text not in fits:
            raise CourseError(
                f"In course.toml, the {what} for {text} fits {' and '.join(fits)}. Name one of "
                "them by their id or email, and run this command again."
            )
        if fits:
            named[text] = text if text in fits else fits[0]
        else:
            warnings.append(f"The {what} for {text} in course.toml fits no student.")
    return named, warnings
