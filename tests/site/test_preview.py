import base64
import re

from autograde.site.cell_html import cell_html
from autograde.site.preview import preview
from tests.site.samples import PNG, cell, notebook


def headings(**notebooks):
    page = preview("Week 1", {f"{name}.ipynb": data for name, data in notebooks.items()})
    return re.findall(r"^#+ .*", page, flags=re.M)


def test_headings_follow_one_another_under_one_title():
    one = notebook("# Title\n### A\n##### B", "### C $x$\n# D")
    assert headings(one=one) == ["# Title", "## A", "### B", "## C {math}`x`", "## D"]
    assert headings(a=notebook("Text\n# A"), b=notebook("### B")) == [
        *("# Week 1", "## a.ipynb", "### A", "## b.ipynb", "### B")
    ]


def test_pictures_come_from_attachments_and_from_files():
    attached = {"a b.png": {"image/png": PNG}}
    text = "![](attachment:a%20b.png) <img src='./img/c.png'> ![A map](lost.png)"
    sheet = notebook(cell("markdown", text, attachments=attached))
    page = preview("w", {"w.ipynb": sheet, "img/c.png": base64.b64decode(PNG)})
    assert page.count(f"data:image/png;base64,{PNG}") == 2 and "[A map]" in page


def test_a_cell_cannot_reach_beyond_itself():
    text = "</div><style>p {}</style><script>go()</script><div onclick='go()'><b>open"
    assert str(cell_html(text, {})) == "<div><b>open</b></div>"


def test_only_links_to_the_web_stay_links():
    soup = cell_html("[a](next.ipynb) [b](#top) [c](https://example.org)", {})
    assert soup.text.strip() == "a b c" and [link.text for link in soup.select("a")] == ["c"]


def test_maths_is_marked_for_mathjax_also_inside_html():
    soup = cell_html("$a_1 < b_1$, \\$5 and `$x$`\n\n<div>$c$</div>\n\n$$d$$", {})
    assert [each.text.strip() for each in soup.select(".math")] == [
        *(r"\(a_1 < b_1\)", r"\(c\)", r"\[d\]")
    ]


def test_a_myst_box_stays_a_box():
    assert cell_html(":::{tip}\n*So*\n:::", {}).select_one(".admonition.tip em").text == "So"
