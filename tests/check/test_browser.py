"""What a page's worker runs, here in an ordinary Python, which has Matplotlib and NumPy's flags."""

import base64
import json

import numpy as np
import pytest

from autograde.check import Checker
from autograde.check.browser import cells
from autograde.check.examine import capture, floats
from autograde.check.examine.runner import Run
from autograde.key.source import executed
from benchmarks.pages import set_alarm


@pytest.fixture(autouse=True)
def kernel_is_put_back(monkeypatch):
    monkeypatch.setattr(Checker, "_kernel", Checker._kernel)


def run(*sources, seconds=10):
    """What the page hears, by kind, when the last of the cells is run."""
    request = [
        {"name": f"c{i}", "source": source, "seconds": seconds, "is_shown": i == len(sources) - 1}
        for i, source in enumerate(sources)
    ]
    posted, heard = [], {}
    cells.run(json.dumps(request), posted.append, set_alarm)
    for message in map(json.loads, posted):
        heard.setdefault(message.pop("kind"), []).append(message)
    return heard


def test_only_the_last_cell_shows_its_prints_and_its_value():
    heard = run("%matplotlib inline\nx = 2\nprint('above')", "print('own')\nx + 1\nx * 5")
    assert [one["text"] for one in heard["printed"]] == ["own\n", "10\n"]
    assert "error" not in heard and "above" not in heard


def test_a_plot_comes_back_once_as_a_picture():
    draw = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"
    heard = run(draw, draw)
    [picture] = heard["pictures"][0]["drawn"]
    assert base64.b64decode(picture).startswith(b"\x89PNG") and "warned" not in heard


def test_an_error_names_its_line_and_the_next_statement_runs():
    heard = run("1 / 0\nx = 1", "raise NotImplementedError", "def f():\n    [][x]\nf()\nprint(x)")
    [above], [error] = heard["above"], heard["error"]
    assert above == {"name": "c0", "text": "ZeroDivisionError: division by zero"}
    assert "line 2, in f" in error["text"] and "autograde" not in error["text"]
    assert heard["printed"] == [{"text": "1\n"}]


@pytest.mark.parametrize(
    ("above", "use"),
    [
        ("import nosuch.inner as ns", "ns.go()"),
        ("from nosuch import go\ntable = go()", "table.head()"),
        ("from nosuch import *", "go()"),
        ("def f():\n    import nosuch", "f()"),
    ],
)
def test_an_absent_package_matters_only_where_it_is_used(above, use):
    assert run(above, "print(1)").keys().isdisjoint({"absent", "above", "error"})
    heard = run(above, use)
    assert heard["absent"] == [{"package": "nosuch", "name": ""}] and "error" not in heard


def test_a_misspelt_name_is_not_blamed_on_a_package():
    assert "NameError" in run("import nosuch", "prnt(1)")["error"][0]["text"]


def test_a_loop_is_stopped_even_if_it_swallows_the_first_interrupt():
    loop = "for _ in range(2):\n    try:\n        while True: pass\n    except: pass\nwhile 1: pass"
    assert "Stopped after 0.05 seconds" in run(loop, seconds=0.05)["error"][0]["text"]


@pytest.mark.parametrize(
    "body",
    [
        "return np.exp(x) / (1 + np.exp(x))",
        "p = np.exp(-x)\n    return 0 * np.log(p)",
        "p = np.exp(-x[2:])\n    return p / p.sum()",
        "y = x.copy()\n    y[1:] **= 200\n    y -= y.max()\n    return y",
        "return np.sqrt(-x) + np.log(-1 - x) + 1 / x + np.log1p(x - 1)",
        "return np.array([np.inf, 1.0]) @ x[:2] + x[2] ** 400",
        "with np.errstate(over='ignore'):\n        return np.exp(x)",
        "return [float('inf') - float('inf'), sum([x, x]), 'a' * 2, np.where(x, -np.inf, x)]",
    ],
)
def test_inferred_floating_point_errors_are_those_that_numpy_reports(body, monkeypatch):
    program = capture(executed(f"def f(x):\n    {body}"), "f")
    x, reported, inferred = np.array([0.0, 1.0, 1000.0]), Run(100), Run(100)
    with np.errstate(all="log", call=reported):
        expected = program.function()(x)
    monkeypatch.setattr(inferred, "write", lambda message: None)  # as in WebAssembly
    with np.errstate(all="log", call=inferred):
        np.testing.assert_equal(floats.watched(program)(x), expected)
    assert inferred.mishaps == reported.mishaps
