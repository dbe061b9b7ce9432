"""One simulated person across assignments."""

from autograde import lms
from autograde.lms.identity import Appearance, link
from autograde.lms.matching import identify, merged
from autograde.lms.origin import Origin, Person, one_person


def in_moodle(assignment, name, number, email=""):
    return Appearance(assignment, f"{name}_{number}", "moodle", Person(name, number, email))


def linked(*appearances):
    return {person.key: [one.student for one in person.appearances] for person in link(appearances)}


def test_changing_numbers_are_linked_by_email_or_by_a_name_that_nobody_shares():
    appearances = [
        in_moodle("ps1", "Al", "1", "al@x"),
        in_moodle("ps1", "Jo", "2", "j1@x"),
        in_moodle("ps1", "Jo", "3", "j2@x"),
        in_moodle("ps2", "Al", "7"),
        in_moodle("ps2", "Jo", "8", "j2@x"),
        in_moodle("ps2", "Jo", "9"),
        in_moodle("ps3", "Alice", "4", "AL@x"),
    ]
    assert linked(*appearances) == {
        "al@x": ["Al_1", "Al_7", "Alice_4"],
        "j1@x": ["Jo_2"],
        "j2@x": ["Jo_3", "Jo_8"],
        "Jo_9 (ps2)": ["Jo_9"],
    }
    assert [one.key for one in link(appearances) if "namesake" in one.doubt] == ["Jo_9 (ps2)"]


def test_a_lasting_number_links_across_a_change_of_name_and_a_login_across_systems():
    assert linked(
        Appearance("ps1", "doejane_21", "canvas", Person("doejane", "21", logins=("jd",))),
        Appearance("ps2", "roejane_21", "canvas", Person("roejane", "21")),
        Appearance("ps2", "ada", "", Person("")),
        Appearance("ps3", "jd", "", Person("")),
    ) == {"jd": ["doejane_21", "roejane_21", "jd"], "ada": ["ada"]}


def test_an_email_that_two_people_share_links_nobody():
    people = link([in_moodle("ps1", "Al", "1", "none@x"), in_moodle("ps1", "Bo", "2", "none@x")])
    assert [len(person.appearances) for person in people] == [1, 1]


def test_a_moodle_number_names_a_person_in_its_own_assignment_only():
    [al] = link([in_moodle("ps1", "Al", "1", "Al@x"), in_moodle("ps2", "Al", "7")])
    assert al.aliases("ps1") == {"al_1", "al", "1", "al@x"}


def test_only_moodle_numbers_its_students_anew():
    systems = ["moodle", "canvas", "ilias", "blackboard", "brightspace", ""]
    assert [name for name in systems if not lms.has_lasting_id(Origin(system=name))] == ["moodle"]


def test_a_new_hand_in_keeps_the_email_from_a_sheet():
    old = Origin("Al", "moodle", "1", (Person("Al", "1", "Al@x"),), ("old",))
    new = merged(old, one_person("moodle", "Alice", "1", "new"))
    assert (new.places, new.people) == (("new",), (Person("Alice", "1", "Al@x"),))


def test_a_hand_in_is_identified_by_number_or_email_and_never_by_name():
    known = {"Al_1": Origin("Al", "moodle", "1", (Person("Al", "1", "al@x"),))}
    assert identify("Alice_1", one_person("moodle", "Alice", "1", ""), known) == "Al_1"
    assert identify("AL@x", Origin(), known) == "Al_1"
    assert identify("Al_2", one_person("moodle", "Al", "2", ""), known) is None
    assert identify("al_1", one_person("canvas", "al", "1", ""), known) is None
    assert identify("Al", Origin(), known) is None
