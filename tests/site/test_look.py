"""The map's pictures, and the marks on lines of code."""

import re

import matplotlib.pyplot as plt
import pytest
from bs4 import BeautifulSoup
from pygments import highlight
from pygments.lexers import PythonLexer

from autograde.site.code_lines import LineFormatter
from autograde.site.front.pictures import coloured, pictures
from lib import page, plots


@pytest.fixture
def shown(monkeypatch):
    html = []
    monkeypatch.setattr("lib.page._html.display", lambda data, raw: html.append(data["text/html"]))
    return html


def test_a_picture_keeps_the_data_and_drops_the_words(shown):
    figure, ax = plt.subplots()
    ax.plot([0, 1], [0, 1], color=plots.BLUE, marker="o", label="rise")
    ax.set(xlabel="time", title="Title")
    ax.legend()
    page.show(figure, plt.subplots()[0], caption="A line.", alt="It rises.")
    line, _ = pictures(shown[0])
    assert "DejaVu" in shown[0] and "DejaVu" not in line
    markers = re.findall('<use xlink:href="#([^"]+)"', line)
    assert len(markers) == 2 and f'id="{markers[0]}"' in line
    light, dark = coloured(line, "light"), coloured(line, "dark")
    assert plots.BLUE in light and plots.BLUE not in dark and "var(" not in light + dark


def test_each_panel_of_a_live_figure_gives_a_picture(shown):
    page.interactive("bayes_areas", caption="Areas.", prior=0.2, hit=0.8, alarm=0.1)
    found = pictures(shown[0])
    assert len(found) == 2
    assert all("<path" in each and "<text" not in each for each in found)


def test_marking_lines_leaves_the_text_as_it_is():
    code = 'def f(x):\n    """One.\n\n      Two < 3."""\n    return x  # same\n'
    block = BeautifulSoup(highlight(code, PythonLexer(), LineFormatter()), "html.parser").pre
    lines = block.select(".code-line")
    assert block.text == code
    assert [line.get("style", "0")[-1] for line in lines] == list("04064")
    assert ["has-columns" in line["class"] for line in lines] == [False] * 4 + [True]
