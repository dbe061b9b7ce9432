"""Moodle's assignment activity, with its offline grading worksheet."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from autograde.errors import CourseError
from autograde.lms import times
from autograde.lms.origin import Origin, Person, one_person
from autograde.lms.people import clearly_differ, fold
from autograde.lms.sheet import Sheet
from autograde.lms.system import (
    EMAIL,
    Claim,
    Download,
    Entry,
    Known,
    System,
    Upload,
    logins_in,
    number_in,
)

# Students without a group share a folder that has no number.
_FILE = re.compile(r"(?:[^/]*/)*?(([^/]*?)(?:_(\d+))?_assignsubmission_)[a-z]+(?:_?/|_)(.+)")

# The worksheet's words in English, German, French, Dutch and Spanish.
_ID = ("Identifier", "ID", "Identifiant", "Identificatie", "Identificador")
_NAME = ("Full name", "Vollständiger Name", "Nom complet", "Volledige naam", "Nombre completo")
_EMAIL = (*EMAIL, "Adresse de courriel", "E-mailadres", "Dirección de correo")
_USER = ("username", "Anmeldename", "Nom d'utilisateur", "Gebruikersnaam", "Nombre de usuario")
_GROUP = ("Group", "Gruppe", "Groupe", "Groep", "Grupo")
_STATUS = ("Status", "Statut", "Estado")
_DRAFT = ("draft", "entwurf", "brouillon", "kladwerk", "concept", "borrador")
_NOTHING = ("nosubmission", "keineabgabe", "pasdetravail", "geenin", "sinentrega")
_ANONYMOUS = ("participant", "teilnehmerin", "deelnemer", "participante")


class Moodle(System):
    name = "moodle"
    download = "a Moodle download"
    lasting_ids = False
    states_maximum = True
    allows_extra_credit = False  # it would skip the row
    grade_headings = (*System.grade_headings, "Note", "Cijfer", "Beoordeling", "Calificación")
    maximum_headings = (
        *System.maximum_headings,
        *("Note maximale", "Maximaal cijfer", "Maximumcijfer", "Calificación máxima"),
    )
    time_headings = (
        *System.time_headings,
        "Dernière modification (travail remis)",
        "Laatst gewijzigd (inzending)",
        "Última modificación (entrega)",
    )

    def claims(self, download: Download) -> list[Claim]:
        claims = [claim for path in download.paths if (claim := _claim(path))]
        claimed = {claim.source for claim in claims}
        strays = [path for path in download.paths if path not in claimed]
        odd = [path for path in strays if ".ipynb" in path] if claims else strays
        if odd and any("_assignsubmission_" in path.split("/")[0] for path in download.paths):
            raise CourseError(
                f"This is a Moodle download, but {odd[0]} is not named like the rest. Take it out, "
                "and grade it by itself."
            )
        return claims

    def recognises(self, sheet: Sheet) -> bool:
        telling = ("Maximum Grade", "Bestwertung", "Zuletzt geändert (Abgabe)", *_NAME)
        return sheet.has(*_ID) and sheet.has(*telling, "Note maximale", "Maximaal cijfer")

    def entries(self, sheet: Sheet) -> list[Entry]:
        entries = []
        for row in sheet.rows():
            if number := number_in(sheet.under(row, *_ID)):
                name, email = sheet.under(row, *_NAME, "name"), sheet.under(row, *_EMAIL)
                logins = tuple(dict.fromkeys(filter(None, [*logins_in(sheet, row, _USER), email])))
                person = Person(name, number, email, logins)
                state = _state(sheet.under(row, *_STATUS))
                time = times.parse_if_clear(sheet.under(row, *self.time_headings))
                entries.append(Entry(row, person, sheet.under(row, *_GROUP), state, time))
        return entries

    def owners(self, entries: Sequence[Entry], known: Known) -> dict[Entry, list[str]]:
        teams = _teams(entries, known)
        owners = super().owners(entries, {s: known[s] for s in known.keys() - teams})
        for entry in entries:
            if own := [s for s in sorted(teams) if fold(known[s].name) == fold(entry.group)]:
                owners[entry] = own
        return owners

    def described(self, origin: Origin, entries: Sequence[Entry]) -> Origin:
        if origin.system == self.name and fold(origin.name) == fold(entries[0].group):
            return replace(origin, people=tuple(entry.person for entry in entries))
        # The download's name links assignments, and no code page has garbled it.
        rows = [replace(entry, person=replace(entry.person, name="")) for entry in entries]
        return super().described(origin, rows if origin.people else entries)

    def feedback(self, origin: Origin, page: bytes, upload: Upload) -> dict[str, bytes]:
        made_up = f"Participant_{origin.number}_assignsubmission_file"  # only the number matters
        return super().feedback(replace(origin, places=origin.places or (made_up,)), page, upload)

    def steps(self, upload: Upload) -> list[str]:
        return [
            'In the assignment, enable "Offline grading worksheet" and "Feedback files".',
            f'First "Upload grading worksheet": {upload.sheet_path}. If you have uploaded grades '
            "or feedback before, allow updating records that were modified more recently.",
            f'Then "Upload multiple feedback files in a zip": {upload.feedback_path}. In the other '
            "order, Moodle skips the grades.",
        ]


def _claim(path: str) -> Claim | None:
    if not (match := _FILE.fullmatch(path)):
        return None
    start, name, number, rest = match.groups()
    place = f"{start}file" if f"{start}file/" in path else f"{start}file_"
    student = f"{name}_{number}" if number else name
    return Claim(path, student, one_person(Moodle.name, name, number or name, place), rest)


def _state(status: str) -> Literal["", "draft", "nothing"]:
    if fold(status).startswith(_DRAFT):
        return "draft"
    return "nothing" if fold(status).startswith(_NOTHING) else ""


def _teams(entries: Sequence[Entry], known: Known) -> set[str]:
    """Moodle names a team's folder with the group's number, which may also be a student's."""
    if groups := {fold(entry.group) for entry in entries if entry.group}:
        return {student for student, origin in known.items() if fold(origin.name) in groups}
    # Without a column of groups, it gives teams away that no name at all is like its row's.
    names = {entry.person.lms_id: entry.person.name for entry in entries}
    differ = [
        fold(origin.name) not in _ANONYMOUS and clearly_differ(origin.name, names[origin.number])
        for origin in known.values()
        if origin.number in names
    ]
    return set(known) if differ and all(differ) else set()
