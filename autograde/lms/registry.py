"""Every system, and the questions that go to the one that a submission came through."""

from autograde.lms.canvas import Canvas
from autograde.lms.exchange import Exchange
from autograde.lms.ilias import Ilias
from autograde.lms.moodle import Moodle
from autograde.lms.origin import Origin
from autograde.lms.plain import Plain
from autograde.lms.system import System

# They are tried in this order on a download and on a sheet. Plain takes what no other does.
SYSTEMS: list[System] = [Exchange(), Moodle(), Canvas(), Ilias(), Plain()]


def system_of(origin: Origin) -> System:
    return {system.name: system for system in SYSTEMS}[origin.system]


def has_lasting_id(origin: Origin) -> bool:
    """Whether this student goes by the same id in every assignment."""
    return system_of(origin).lasting_ids


def merged(old: Origin, new: Origin) -> Origin:
    """The origin of a student who hands in again."""
    return system_of(new).merged(old, new)
