import pytest

from autograde.repair import content
from tests.repair.drafts import SIGMOID, apply, code, leaves_alone, released, slot, text


def test_read_only_cells_with_another_text_or_type_are_noted():
    cells = [
        released("setup"),
        ("sigmoid", code(SIGMOID)),
        ("sigmoid_check", code("")),
        ("summary", text(slot("summary").released)),
    ]
    noted = ["sigmoid_check", "summary"]
    assert apply(content.note_changed_read_only_cells, *cells) == (cells, noted)


def test_an_untouched_read_only_cell_is_emptied():
    after, _ = apply(content.empty_untouched_read_only_cells, released("setup"))
    assert after == [("setup", code(""))]
    assert leaves_alone(
        content.empty_untouched_read_only_cells, released("sigmoid"), ("setup", code("x = 1"))
    )


def test_a_merged_prompt_is_removed_and_a_short_check_is_not():
    merged = code(slot("sigmoid_prompt").released + SIGMOID + '\ncheck("sigmoid")')
    after, _ = apply(content.remove_merged_text, ("sigmoid", merged))
    assert after == [("sigmoid", code(SIGMOID + '\ncheck("sigmoid")'))]


@pytest.mark.parametrize(
    ("name", "cell", "added"),
    [
        ("setup", code("import numpy as np\nimport math\nx = 1"), code("import math\nx = 1")),
        ("experiment", code("import math\nx = 1"), code("import math")),
        ("hand_in", text("## Before you hand in\nMine"), text("Mine")),
        ("setup", text("Mine"), text("Mine")),
        ("sigmoid", code("import numpy as np"), code("import numpy as np")),
    ],
)
def test_only_additions_stay_in_a_read_only_cell(name, cell, added):
    assert apply(content.keep_additions_to_read_only_cells, (name, cell)) == ([(name, added)], [])


def test_a_written_answer_becomes_text_unless_it_defines_a_function():
    retype = content.turn_written_answers_into_text
    expected = [("question_1", text("Because."))], ["question_1"]
    assert apply(retype, ("question_1", code("Because."))) == expected
    assert leaves_alone(retype, ("question_1", code(SIGMOID)), (None, code("Because.")))


@pytest.mark.parametrize(
    ("source", "name"),
    [(f"```python\n{SIGMOID}\n```", "sigmoid"), ("def helper():\n    pass", "helper")],
)
def test_a_function_that_is_only_in_text_becomes_code(source, name):
    [(_, cell)], noted = apply(content.turn_functions_into_code, (None, text(source)))
    assert (cell.type, noted) == ("code", [name])
    assert cell.source.strip().startswith(f"def {name}") and "`" not in cell.source


def test_quoted_code_stays_text():
    quoted = (None, text(SIGMOID)), (None, text("```\ndef helper():\n    pass\n```"))
    assert leaves_alone(content.turn_functions_into_code, ("sigmoid", code(SIGMOID)), *quoted)
