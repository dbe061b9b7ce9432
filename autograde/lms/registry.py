"""Every system, and the questions that go to the one that a submission came through."""

from autograde.lms.blackboard import Blackboard
from autograde.lms.brightspace import Brightspace
from autograde.lms.canvas import Canvas
from autograde.lms.exchange import Exchange
from autograde.lms.ilias import Ilias
from autograde.lms.moodle import Moodle
from autograde.lms.origin import Origin
from autograde.lms.plain import Plain
from autograde.lms.system import System

# They are tried in this order on a download and on a sheet. Plain takes what no other does.
SYSTEMS: list[System] = [
    Exchange(),
    Moodle(),
    Blackboard(),
    Brightspace(),
    Canvas(),
    Ilias(),
    Plain(),
]


def system_named(name: str) -> System:
    return {system.name: system for system in SYSTEMS}[name]


def has_lasting_id(origin: Origin) -> bool:
    """Whether this is one person, who goes by the same id in every assignment."""
    return system_named(origin.system).lasting_ids and not origin.is_team
