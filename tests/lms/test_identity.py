"""One simulated person across assignments."""

from autograde import lms
from autograde.lms.identity import Appearance, link
from autograde.lms.origin import Origin, Person


def in_moodle(assignment, name, number, email=""):
    return Appearance(assignment, f"{name}_{number}", "moodle", Person(name, number, email))


def test_changing_numbers_are_linked_by_email_or_by_a_name_that_nobody_shares():
    found = link(
        [
            in_moodle("ps1", "Al", "1", "al@x"),
            in_moodle("ps1", "Jo", "2", "j1@x"),
            in_moodle("ps1", "Jo", "3", "j2@x"),
            in_moodle("ps2", "Al", "7"),
            in_moodle("ps2", "Jo", "8", "j2@x"),
            in_moodle("ps2", "Jo", "9"),
        ]
    )
    assert [one.key for one in found] == ["al@x", "j1@x", "j2@x", "al@x", "j2@x", "Jo_9 (ps2)"]
    assert [one.key for one in found if "namesake" in one.doubt] == ["Jo_9 (ps2)"]


def test_a_lasting_number_links_across_a_change_of_name():
    found = link(
        [
            Appearance("ps1", "doejane_21", "canvas", Person("doejane", "21")),
            Appearance("ps2", "roejane_21", "canvas", Person("roejane", "21")),
            Appearance("ps2", "ada", "", Person("")),
        ]
    )
    assert [one.key for one in found] == ["canvas_21", "canvas_21", "ada"]


def test_only_moodle_numbers_its_students_anew():
    systems = ["moodle", "canvas", "ilias", ""]
    assert [name for name in systems if not lms.has_lasting_id(Origin(system=name))] == ["moodle"]


def test_a_new_hand_in_keeps_the_email_from_a_sheet():
    old = Origin("Al", "moodle", (Person("Al", "1", "Al@x"),), ("old",))
    new = lms.merged(old, Origin("Al", "moodle", (Person("Al", "1"),), ("new",)))
    assert new.places == ("new",)
    assert lms.aliases("Al_1", new) == {"al_1", "al", "1", "al@x"}
