import inspect
import json
import re
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

from lib import page, plots
from lib.logistic import sigmoid

TEXT = '</script><b>"A" & B</b>'
ESCAPED = "&lt;/script&gt;&lt;b&gt;&#34;A&#34; &amp; B&lt;/b&gt;"


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr("lib.page._html.display", lambda out, raw: outputs.append(out["text/html"]))
    monkeypatch.setattr("lib.page._text.display", lambda out: outputs.append(out.data))
    return outputs


def still(text, height=1):
    figure = Figure()
    figure.add_subplot(title=text).plot([0, height], "o-", color=plots.BLUE)
    page.show(figure, caption=text, alt=text)


def question(text):
    page.quick_check(text, {text: text, "No": "Because."}, correct=text)


def interactive(text):
    page.interactive("coin_likelihood", caption=text, x=np.arange(300) % 2, truth=0.5, note=text)


@pytest.mark.parametrize(("display", "places"), [(still, 2), (question, 3), (interactive, 1)])
def test_text_is_escaped_and_output_repeats(shown, display, places):
    display(TEXT)
    display(TEXT)
    assert shown[0] == shown[1]
    assert shown[0].count(ESCAPED) == places
    assert "</script><b>" not in shown[0]


def test_code_and_maths_are_marked_up(shown):
    question("Is `a < $b$` like $x < 1$?")
    assert "<code>a &lt; $b$</code>" in shown[0]
    assert r"\(x &lt; 1\)" in shown[0]


def test_only_the_correct_answer_is_right(shown):
    page.quick_check("Which?", {"a": "No.", "b": "Yes.", "c": "No."}, correct="b")
    assert re.findall(r'class="fp-right">\s*<summary>.*?</span>(\w)', shown[0]) == ["b"]


def test_figures_are_themed_and_share_no_ids(shown):
    still("One", 1)
    still("Two", 2)
    first, second = (set(re.findall(r' id="([^"]+)"', html)) for html in shown)
    assert not first & second
    assert set(re.findall(r'(?:href="#|url\(#)([^")]+)', shown[0])) == first != set()
    assert "stroke:var(--fp-blue)" in shown[0]


def test_show_closes_its_figures(shown):
    figure = plt.figure()
    page.show(figure, caption="Empty.", alt="Nothing.")
    assert not plt.fignum_exists(figure.number)


def test_interactive_carries_its_data_and_a_still(shown):
    interactive(TEXT)
    payload = json.loads(re.findall(r"figure, (\{.*\})\);", shown[0])[-1])
    assert payload == {"x": [0, 1] * 150, "truth": 0.5, "note": TEXT}
    assert "<svg" in shown[0].split("<figcaption")[0]


def test_a_missing_script_engine_is_an_error(shown, monkeypatch):
    monkeypatch.setitem(sys.modules, "py_mini_racer", None)
    with pytest.raises(ModuleNotFoundError, match="py_mini_racer"):
        interactive("A coin.")
    assert shown == []


def test_the_student_pack_needs_no_script_engine(shown, monkeypatch):
    monkeypatch.setitem(sys.modules, "py_mini_racer", None)
    monkeypatch.setattr("lib.page._edition.STUDENT_PACK", True)
    interactive("A coin.")
    assert '<div class="fp-stage mathjax_ignore"></div>' in shown[0]
    assert "mount(" in shown[0]


def test_source(shown):
    page.source(sigmoid)
    assert shown == [f"```python\n{inspect.getsource(sigmoid)}```"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: page.show(Figure(), caption="A line.", alt=" "), "alt text"),
        (lambda: page.quick_check("?", {"a": "", "b": ""}, correct="c"), "correct must be one"),
        (lambda: page.interactive("absent", caption="A."), "No figure is called 'absent'"),
        (lambda: page.interactive("coin_likelihood", caption="A.", truth=np.nan), "JSON"),
    ],
)
def test_errors(call, words):
    with pytest.raises(ValueError, match=words):
        call()
