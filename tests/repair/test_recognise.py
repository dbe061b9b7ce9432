import pytest

from autograde.repair import recognise
from tests.repair.drafts import SIGMOID, apply, code, leaves_alone, released, text


@pytest.mark.parametrize(
    ("upper", "lower"),
    [
        ("def f():", "    return 1"),
        ("def f():\n    x = 1", "# so\n    return x"),
        ("x = (1,", "2)"),
    ],
)
def test_a_split_statement_is_joined(upper, lower):
    cells = (None, code(upper, "sigmoid")), (None, code(lower))
    whole = (None, code(f"{upper}\n{lower}", "sigmoid"))
    assert apply(recognise.join_split_cells, *cells) == ([whole], ["sigmoid"])


@pytest.mark.parametrize("lower", [code("y = 2"), code("  y = 2"), code("if"), text("    y = 2")])
def test_cells_that_gain_nothing_stay_apart(lower):
    assert leaves_alone(recognise.join_split_cells, (None, code("x = 1")), (None, lower))


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (code("", "sigmoid", "predict"), "sigmoid"),
        (code("", "", "predict"), "predict"),
        (code('check("predict")\n'), "predict_check"),
        (text("YOUR ANSWER HERE"), None),
    ],
)
def test_a_cell_is_known_by_grade_id_then_cell_id_then_text(cell, expected):
    assert apply(recognise.recognise_by_id_or_text, (None, cell)) == ([(expected, cell)], [])


def test_a_grade_id_from_elsewhere_is_noted():
    pair = (None, code("x = 1", "last_week"))
    assert apply(recognise.remove_retired_cells, pair) == ([pair], ["last_week"])


def test_the_first_definition_stands_in_for_a_lost_answer_cell():
    cell = code(SIGMOID)
    after, _ = apply(recognise.recognise_by_function, (None, cell), (None, cell))
    assert after == [("sigmoid", cell), (None, cell)]


def test_a_definition_does_not_displace_the_answer_cell():
    assert leaves_alone(recognise.recognise_by_function, (None, code(SIGMOID)), released("sigmoid"))


def test_a_copied_written_cell_answers_the_question_above_it():
    first, copy = ("question_1", text("one")), ("question_1", text("two"))
    prompt = released("question_2_prompt")
    after, _ = apply(recognise.recognise_reused_written_cells, first, prompt, copy)
    assert after == [first, prompt, ("question_2", text("two"))]
    assert leaves_alone(recognise.recognise_reused_written_cells, first, copy, prompt)


def test_only_cells_without_their_grade_id_are_noted():
    cells = ("sigmoid", code("", "sigmoid")), ("predict", code("", "", "predict")), (None, code(""))
    assert apply(recognise.note_lost_metadata, *cells) == (list(cells), ["predict"])
