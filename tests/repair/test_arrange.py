from autograde.intake.work import Cell
from autograde.repair import arrange
from tests.repair.drafts import SIGMOID, apply, code, leaves_alone, released, text
from tests.support import PS4, master_of

MINE = (None, code("x = 1"))
ANSWER = ("sigmoid", code(SIGMOID))


def test_an_added_cell_moves_with_the_cell_above_it():
    top, setup = (None, text("My name")), released("setup")
    after, moved = apply(arrange.put_cells_in_order, top, ANSWER, MINE, setup)
    assert (after, moved) == ([top, setup, ANSWER, MINE], ["sigmoid", "setup"])
    assert leaves_alone(arrange.put_cells_in_order, top, setup, ANSWER, MINE)


def test_what_was_written_in_a_restored_cell_follows_it():
    cells = ("setup", code("x = 1")), ("sigmoid", text("No idea"))
    after, _ = apply(arrange.restore_released_cells, *cells)
    assert after == [released("setup"), MINE, released("sigmoid"), (None, text("No idea"))]
    assert leaves_alone(arrange.restore_released_cells, ANSWER, ("question_1", text("So.")))


def test_a_duplicate_stays_only_if_it_says_more():
    copies = ANSWER, ANSWER, released("sigmoid"), ("sigmoid", code("x = 1"))
    assert apply(arrange.sort_out_duplicates, *copies) == ([ANSWER, MINE], ["sigmoid"])


def test_only_added_cells_are_dropped_for_being_empty():
    empty = ("sigmoid", code(""))
    after, _ = apply(arrange.drop_empty_added_cells, empty, (None, text(" \n")), MINE)
    assert after == [empty, MINE]


def test_code_in_a_written_answer_moves_below_it():
    after, _ = apply(
        arrange.move_code_out_of_written_answers, ANSWER, ("question_1", code("x = 1"))
    )
    assert after == [ANSWER, released("question_1"), MINE]


def test_text_below_a_written_answer_continues_it_with_its_pictures():
    pictures = {"a.png": {"image/png": "AAAA"}}
    cells = ("question_1", text("One")), MINE, (None, Cell("markdown", "Two", pictures=pictures))
    whole = ("question_1", Cell("markdown", "One\n\nTwo", pictures=pictures))
    assert apply(arrange.gather_written_answers, *cells) == ([whole, MINE], ["question_1"])


def test_text_above_a_written_answer_stands_in_only_for_an_empty_one():
    prompt, above = released("question_1_prompt"), (None, text("Above"))
    after, _ = apply(arrange.gather_written_answers, prompt, above, released("question_1"))
    assert after == [prompt, ("question_1", text("Above"))]
    assert leaves_alone(arrange.gather_written_answers, prompt, above, ("question_1", text("So.")))


def test_missing_cells_are_restored_around_the_students():
    after, missing = apply(arrange.restore_missing_cells, ANSWER, MINE)
    assert missing == [slot.id for slot in master_of(PS4).slots if slot.id != "sigmoid"]
    assert after[2:6] == [released("sigmoid_prompt"), ANSWER, MINE, released("sigmoid_check")]
