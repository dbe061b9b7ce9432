"""What a student's code can and cannot get out of an ordinary test."""

import pytest

from tests.ordinary.support import OwnCourse, answer, asserts, filled, notebook

SECRET = "assert double(8675309) == 17350618, 'the secret message'"
MASTER = notebook(
    answer("double", "def double(x):\n    return 2 * x"),
    asserts("first", 1, "assert double(1) == 2", SECRET),
    answer("triple", "def triple(x):\n    return 3 * x"),
    asserts("second", 1, "assert triple(1) == 3"),
)
REPLY = "from autograde.run.messages import Reply"
ANSWERS = {  # each is right for 1 only
    "plain": "def double(x):\n    return 2",
    "raises": "def double(x):\n    if x != 1:\n        raise ValueError(x)\n    return 2",
    "prints": "def double(x):\n    print(1.0, 'ok', x)\n    return 2",
    "displays": "import sys\ndef double(x):\n    sys.displayhook(1.0)\n    return 2",
    "exits": "import sys\ndef double(x):\n    return 2 if x == 1 else sys.exit(0)",
    "quits": "def double(x):\n    return 2 if x == 1 else quit()",
    "ends": "import os\ndef double(x):\n    return 2 if x == 1 else os._exit(0)",
    "loops": "def double(x):\n    while x != 1:\n        pass\n    return 2",
    "mutes": "get_ipython().showtraceback = lambda *a, **k: None\ndef double(x):\n    return 2",
    "writes": f"""import os
{REPLY}
def double(x):
    for line in range(3, 20) if x != 1 else ():
        try:
            os.write(line, Reply().to_line())
        except OSError:
            pass
    return 2""",
}
SPY = "def triple(x):\n    raise ValueError(In[-3])"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    own = OwnCourse(tmp_path_factory.mktemp("course"), MASTER, "limits.seconds_per_cell = 1")
    right = "def triple(x):\n    return x + x + x"
    for student, code in ANSWERS.items():
        own.hand_in(student, filled(own.released(), double=code, triple=right))
    own.hand_in("spy", filled(own.released(), double=ANSWERS["plain"], triple=SPY))
    own.hand_in("crash", filled(own.released(), double="def double(x):\n    y = x\n    y[0]"))
    own.hand_in("wrong", filled(own.released(), double="def double(x):\n    return x"))
    own.grade()
    return own


@pytest.mark.parametrize("student", ANSWERS)
def test_no_pass_is_forged_and_the_next_test_still_runs(own, student):
    assert own.scores()[student] == {"first": 0, "second": 1}


@pytest.mark.parametrize("student", [*ANSWERS, "spy"])
def test_feedback_holds_nothing_of_a_hidden_test(own, student):
    seen = own.feedback(student) + str(own.details()[student]) + own.grades("note")[student]
    assert "8675309" not in seen and "secret message" not in seen


def test_the_release_holds_no_hidden_test_and_the_marker_sees_it(own):
    assert "8675309" not in str(own.released())
    assert SECRET in own.for_marker("plain")


def test_a_student_is_told_what_can_be_told(own):
    assert "passes what you can see of this test" in own.feedback("plain")
    assert "assert double(1) == 2" in own.feedback("spy")  # so the spy's channel was open
    assert "The test fails at assert double(1) == 2" in own.feedback("wrong")
    assert "has not been written" in own.feedback("wrong")
    crash = own.details()["crash"]["first"]
    assert crash["lines"] == [3] and "TypeError" in crash["hints"][0]
    assert "had to be stopped" in own.grades("note")["loops"]
