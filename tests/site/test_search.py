"""What the search takes from a page, and where it says that a term is explained."""

import pytest

from autograde.site.search.passages import GLOSSARY, Kind, read
from autograde.site.search.spellings import spellings
from autograde.site.search.terms import abbreviations, find_terms


def passages_of(body, page="chapters/02_zebras", title="2. Zebras"):
    section = f'<section id="top"><h1>{title}<a class="headerlink">#</a></h1>{body}</section>'
    return read(page, f"<nav><p>Menu</p></nav><article>{section}</article>", is_notebook=False)


def excerpts(body):
    return [sentence.html for passage in passages_of(body) for sentence in passage.sentences]


@pytest.mark.parametrize(
    "noise",
    [
        '<div class="live-cell"><p>Check</p></div>',
        '<div class="live-bar"><p>Download notebook</p></div>',
        '<script type="application/json">{"text": "<p>Data</p>"}</script>',
        '<div class="fp-stage"><svg><svg><text>0.5</text></svg></svg><p>Readout</p></div>',
        '<div class="fp-check"><p>Not quite.</p></div>',
        "<details><summary><p>Show the code</p></summary><pre>x = 1</pre></details>",
        r'<ul><li><div class="math">\[ \text{all} \]</div></li></ul>',
    ],
)
def test_only_prose_is_indexed(noise):
    assert excerpts(f"{noise}<p>Zebras graze.</p>") == ["Zebras graze."]


def test_a_paragraph_is_cut_into_sentences():
    text = "<strong>Proof.</strong> It is 0.5, e.g. here.\nIs it &lt;b&gt;? <code>f</code> gives"
    assert excerpts(f"<p>{text}</p><p>as claimed.</p>") == [
        "<strong>Proof.</strong> It is 0.5, e.g. here.",
        "Is it &lt;b&gt;?",
        "<code>f</code> gives&nbsp;…",
        "… as claimed.",
    ]


def test_an_excerpt_has_no_tex():
    [shown] = excerpts(r"<p>Take <span>\(\eta. A\)</span> and <span>\(\unheardof\)</span>.</p>")
    assert "<math" in shown and "η" in shown and "\\" not in shown


def test_a_cell_is_shown_with_its_row():
    table = "<table><tr><td><p>Zebra</p></td><td><p>Striped</p></td></tr></table>"
    assert excerpts(table) == ["Zebra<span> · Striped</span>", "<span>Zebra · </span>Striped"]


@pytest.mark.parametrize(
    ("page", "title", "kind"),
    [
        ("chapters/zebras", "2. Zebras", Kind.CHAPTER),
        ("chapters/formulas", "Formula sheet", Kind.REFERENCE),
        ("chapters/library", "The library", Kind.LIBRARY),
        ("assignments/ps1", "1. Zebras", Kind.ASSIGNMENT),
    ],
)
def test_kinds_of_page(page, title, kind):
    assert [passage.kind for passage in passages_of("<p>Text.</p>", page, title)] == [kind]


def test_a_chapters_reading_list_ranks_below_the_chapters():
    books = '<p>Text.</p><section id="books"><h2>In other books</h2><p>Murphy.</p></section>'
    assert [passage.kind for passage in passages_of(books)] == [Kind.CHAPTER, Kind.REFERENCE]


def test_each_name_of_a_term_leads_to_the_sentence_that_explains_it():
    chapter = passages_of(
        """<p>We shall meet the plains zebra. Some have a <strong>mane</strong>.</p>
        <section id="kinds"><h2>Kinds</h2><p>The plains zebra comes next. Stripes to the belly
        mark <strong>plains zebras</strong>. It has a <strong>line of the back</strong>.</p>
        </section>"""
    )
    glossary = passages_of(
        """<dl><dt id="term-plains">Plains (PZ) zebra</dt><dd><p>A grazer. Also called the quagga,
        or the common zebra. <a href="02_zebras.html#kinds">Chapter 2</a></p></dd></dl>""",
        GLOSSARY,
        "Glossary",
    )
    terms = find_terms(chapter + glossary)
    best = {t.name: t.passage.sentences[t.sentence].prose for t in reversed(terms)}
    for name in ("Plains zebra", "PZ zebra", "quagga", "common zebra"):
        assert best[name] == "Stripes to the belly mark plains zebras."
    assert best["mane"] == "Some have a mane."
    assert {term.name for term in abbreviations(terms)} == {"LOTB"}
    assert "Chapter" not in glossary[0].sentences[-1].html


def test_other_spellings_come_from_the_text():
    text = "Regularised, regularised, 'regularized' neighbours, centred on four log-sum-exp sizes"
    assert spellings(text) == {
        "regularized": "regularised",
        "neighbors": "neighbours",
        "centered": "centred",
        "logsumexp": "log sum exp",
    }
