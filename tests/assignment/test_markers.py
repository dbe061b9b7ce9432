from autograde.assignment import markers

CELL = """def f(x):
    ### BEGIN SOLUTION
    return x
    ### END SOLUTION
# BEGIN MARK SCHEME
# One point.
# END MARK SCHEME
"""


def test_the_regions_of_a_cell():
    assert markers.solutions(CELL) == ["    return x\n"]
    assert markers.secret_regions(CELL) == ["    return x\n", "# One point.\n"]
    assert markers.solved(CELL) == "def f(x):\n    return x"
