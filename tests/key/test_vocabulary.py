import pytest

from autograde.errors import CourseError
from autograde.key import Case, exercise
from autograde.key.definition import Tolerance
from autograde.key.vocabulary import definition_of


def test_a_key_with_a_slip_of_its_own_is_refused():
    @exercise(aspects={"values": 1}, section="")
    def inverse(x):
        return 1 / x

    with pytest.raises(CourseError, match="occurs 0 times"):
        inverse.slip("A hint.", {"2 / x": "x"})
    with pytest.raises(CourseError, match="each aspect needs a case"):
        definition_of(inverse, Tolerance()).cases("seed", 1)
    inverse.cases(lambda rng: [Case("values", "zero", 0)])
    definition = definition_of(inverse, Tolerance())
    with pytest.raises(CourseError, match="on zero, the reference gives division by zero"):
        definition.suite(definition.cases("seed", 1))
