import pytest

from autograde.intake.statements import count_errors, split, written_functions
from autograde.intake.work import Cell


def codes(source):
    return [statement.code for statement in split(source)]


def test_statements_keep_their_text_and_decorators():
    parts = ["η = 'é'", "y = 2", "@cache\ndef f():\n    return 1"]
    assert codes("{}; {}\n\n{}".format(*parts)) == parts


def test_a_broken_statement_leaves_the_others_whole():
    parts = ["x = (1,", "@cache\ndef f():\n    pass", 's = """\ntext\n"""', "def g(:\n    pass"]
    statements = split("\n".join(parts))
    assert [s.code for s in statements] == parts
    assert [bool(s.error) for s in statements] == [True, False, False, True]
    assert statements[-1].function == "g" and count_errors("\n".join(parts)) == 2


@pytest.mark.parametrize("source", ["%%time\nx = 1", "%matplotlib inline\nx = 1", "  x = 1"])
def test_magics_and_a_stray_indent_are_no_errors(source):
    assert codes(source)[-1] == "x = 1" and not count_errors(source)


def test_a_statement_knows_what_it_sets_and_uses():
    assignment, imported = split("table[0] = size\nimport math")
    assert (assignment.binds, assignment.needs) == ({"table"}, {"table", "size"})
    assert (assignment.declares, imported.declares) == (False, True)


def test_the_untouched_blank_and_text_define_nothing():
    blank = 'def a():\n    """Doc."""\n    raise NotImplementedError()'
    begun = "def b():\n    return 1\n    raise NotImplementedError()"
    cells = [Cell("code", blank), Cell("code", begun), Cell("markdown", "def c(): pass")]
    assert written_functions(cells) == {"b"}
