"""Ordinary notebooks as students hand them in. Each has all its answers right."""

import copy

import pytest

from tests.lms.support import zipped
from tests.ordinary.support import (
    OwnCourse,
    answer,
    asserts,
    by_hand,
    code,
    filled,
    given,
    notebook,
    place,
    text,
)

MASTER = notebook(
    text("# Circles, and what can be said about them"),
    code("import math"),
    given("radii", "radii = [1, 2, 3]  # every exercise below works on these"),
    text("![A circle](circle.png)"),
    answer(
        "area", "def area(r):\n    ### BEGIN SOLUTION\n    return math.pi * r**2\n### END SOLUTION"
    ),
    asserts("area_test", 1, "assert math.isclose(area(1), math.pi)  # the unit circle"),
    text("Explain why the area grows with the square of the radius."),
    by_hand("why", 2),
    text("---"),
    text("Now take the largest radius off the list, and call it largest."),
    answer("largest", "largest = radii.pop()"),
    asserts("largest_test", 1, "assert largest == 3 and radii.pop() == 2"),
    answer("smallest", "smallest = radii[0]"),
    asserts("smallest_test", 1, "assert smallest == 1 and len(radii) == 1"),
)
RIGHT = {
    "area": "def area(r):\n    return math.pi * r * r",
    "why": "It has two dimensions.",
    "largest": "largest = radii.pop()",
    "smallest": "smallest = min(radii)",
}


def without_metadata(work):
    for cell in work["cells"]:
        cell["metadata"] = {}


def prompts_deleted(work):
    work["cells"] = [c for c in work["cells"] if c["cell_type"] == "code" or c["metadata"]]


def import_deleted(work):
    del work["cells"][1]


def read_only_cells_deleted(work):
    for name in ("area_test", "largest_test", "radii"):
        del work["cells"][place(work, name)]


def debugging_line_in_a_test(work):
    cell = work["cells"][place(work, "largest_test")]
    cell["source"] = "print(radii.pop())\n" + "".join(cell["source"])


def given_cell_edited(work):
    work["cells"][place(work, "radii")]["source"] = "radii = [5]"


def answer_merged_into_its_test(work):
    merged = work["cells"].pop(place(work, "area"))
    cell = work["cells"][place(work, "area_test")]
    cell["source"] = merged["source"] + "\n\n" + "".join(cell["source"])


def answer_as_text(work):
    work["cells"][place(work, "largest")]["cell_type"] = "markdown"


def answer_in_a_new_cell(work):
    work["cells"][place(work, "largest")] = code(RIGHT["largest"])


def answer_moved_to_the_top(work):
    work["cells"].insert(0, work["cells"].pop(place(work, "smallest")))


def answer_copied_for_scratch_work(work):
    work["cells"].append(copy.deepcopy(work["cells"][place(work, "area")]) | {"source": "area = 0"})


def answer_split(work):
    at = place(work, "area")
    work["cells"][at]["source"] = "def area(r):"
    work["cells"].insert(at + 1, code("    return math.pi * r * r"))


def written_answer_in_a_new_cell(work):
    work["cells"][place(work, "why")]["source"] = "YOUR ANSWER HERE"
    work["cells"].insert(place(work, "why") + 1, text(RIGHT["why"]))


DAMAGE = [
    *(
        without_metadata,
        prompts_deleted,
        import_deleted,
        read_only_cells_deleted,
        debugging_line_in_a_test,
    ),
    *(given_cell_edited, answer_merged_into_its_test, answer_as_text, answer_in_a_new_cell),
    *(answer_moved_to_the_top, answer_copied_for_scratch_work, answer_split),
    written_answer_in_a_new_cell,
]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    own = OwnCourse(tmp_path_factory.mktemp("course"), MASTER)
    for damage in DAMAGE:
        damage(work := filled(own.released(), **RIGHT))
        own.hand_in(damage.__name__, {"Copy of hw (1).ipynb": work})
    own.hand_in("undamaged", filled(own.released(), **RIGHT))
    own.hand_in("blank", {"hw.ipynb": own.released(), "circle.png": b"\x89PNG"})
    own.grade()
    return own


@pytest.mark.parametrize("student", ["undamaged", *(damage.__name__ for damage in DAMAGE)])
def test_damage_costs_nothing(own, student):
    assert own.grades("auto_score")[student] == "3", own.grades("note")[student]
    assert own.grades("unmarked")[student] == "1"
    assert own.feedback(student).split("Your answer")[1].split()[:5] == [
        *RIGHT["why"].split(),
        "Circles,",
    ]


def test_undamaged_work_gets_no_note_and_a_blank_needs_no_marker(own):
    assert own.grades("note")["undamaged"] == own.grades("note")["blank"] == ""
    assert (own.grades("score")["blank"], own.grades("unmarked")["blank"]) == ("0", "0")


def test_another_assignments_download_is_refused_though_names_and_ids_are_alike(tmp_path):
    own = OwnCourse(tmp_path, MASTER)
    other = notebook(
        text("# Squares, which are another matter altogether"),
        code("import math"),
        answer("area", "def area(side):\n    return side**2"),
        asserts("area_test", 1, "assert area(2) == 4"),
    )
    own.write(other, name="next")
    own.hand_in("ada", filled(own.released(name="next"), area="def area(s): return s * s"))
    assert "This download is of next, not of hw" in own.grade(fails=True)


def test_a_students_own_files_are_there_but_never_replace_the_masters(tmp_path):
    test = asserts(
        "files", 1, "assert (open('out/mine.txt').read(), open('given.txt').read()) == ('1', '2')"
    )
    own = OwnCourse(tmp_path, {"hw.ipynb": notebook(test), "given.txt": "2"})
    own.hand_in("ada", {"hw.ipynb": own.released(), "out/mine.txt": "1", "given.txt": "3"})
    own.grade()
    assert own.grades("auto_score") == {"ada": "1"}


def test_a_students_notebooks_stay_together_in_any_layout(tmp_path):
    masters = {"one.ipynb": MASTER, "two.ipynb": notebook(text("Say why."), by_hand("why", 1))}
    own = OwnCourse(tmp_path, masters)
    work = {"one": filled(own.released("one.ipynb"), **RIGHT), "two": own.released("two.ipynb")}
    layouts = {
        "ada": "ada/{}.ipynb",
        "bob": "bob_{}.ipynb",
        "cy": "doecy_71234_99{1}_{0}-1.ipynb",  # as Canvas has it
        "": "{}.ipynb",
    }
    for student, layout in layouts.items():
        (tmp_path / "in.zip").write_bytes(
            zipped({layout.format(n, i): work[n] for i, n in enumerate(work)})
        )
        said = own.grade("in.zip", fails=not student)
    assert "not clear whose notebook one is" in said
    assert own.grades("auto_score") == {"ada": "3", "bob": "3", "doecy_71234": "3"}
    assert not any("not handed in" in note for note in own.grades("note").values())
