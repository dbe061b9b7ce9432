"""A small book, built and printed for real, and then read back from its PDF."""

import re
import shutil

import pytest
from pypdf import PdfReader

from autograde import files
from autograde.assignment.load import load_assignment
from autograde.authoring import leaks
from autograde.course import Course
from tests.site.samples import cell, notebook
from tests.support import ROOT, command

SETTINGS = """
title = 'R&D "One" </style>'
author = "Ada & <Bob>"
book_url = "https://example.org/book"
omit_chapters = ["03_okapis"]
"""
TOC = """
format: jb-book
root: chapters/index
parts:
  - caption: I. Animals
    chapters:
      - file: chapters/01_scores
      - file: chapters/02_zebras
      - file: chapters/03_okapis
  - caption: Assignments
    chapters:
      - file: chapters/assignments
      - glob: assignments/*
"""
FIGURES = """
odds = {"prior": 0.2, "hit": 0.8, "alarm": 0.1}
page.interactive("bayes_areas", caption="Areas are $p$. Drag the slider.", **odds)
page.quick_check("Is $1 < 2$?", {"Never": "Count again.", "Always": "Peano."}, correct="Always")
"""
EXERCISE = """
## Exercises

:::{admonition} Exercise 1.1: Stripes
:class: exercise
How many stripes?
:::

:::{dropdown} Solution to 1.1
Eighty, by {eq}`eq-wide`.
:::
"""
FRONT = """# From Probability to Classifiers

Welcome.

```{chapter-map}
01_scores: {text: Worth a look}
```

:::{container} screen-only
Press the button.
:::
"""
WIDE = " + ".join(["x"] * 45)
FILLER = "\n\n".join(["A zebra grazes. " * 30] * 14)
ZEBRAS = f"""
# 2. Zebras

{FILLER}

## Exercises

See [the first ones](01_scores.ipynb#exercises), [a relative](03_okapis.md) and $x^1^2$.
"""


def code(source, *tags):
    return cell("code", source.strip(), outputs=[], execution_count=None, metadata={"tags": tags})


@pytest.fixture(scope="module")
def book(chromium, tmp_path_factory):
    leave = shutil.ignore_patterns("classroom", "01_scores.ipynb")
    book = tmp_path_factory.mktemp("pdf") / "my #1 böok"
    shutil.copytree(ROOT / "tests/formats/1/course", book, ignore=leave)
    scores = notebook(
        f"# 1. Scores\n\n$$ {WIDE} = \\frac{{2024}}{{7}} $$ (eq-wide)",
        code("from lib import page\nshown = '" + "long " * 40 + "tail'"),
        code("folded = 1\nprint('drawn'.upper())", "hide-input"),
        code(FIGURES, "remove-input"),
        EXERCISE,
        code("print(79 + 1, 'counted'.upper())", "solution"),
    )
    files.write(book / "chapters/01_scores.ipynb", scores)
    files.write(book / "chapters/02_zebras.md", ZEBRAS)
    files.write(book / "chapters/03_okapis.md", "# 3. Okapis")
    files.write(book / "chapters/index.md", FRONT)
    files.write(book / "_toc.yml", TOC)
    files.write(book / "course.toml", SETTINGS)
    files.write(book / "said", command("book", "--pdf", cwd=book).stdout)
    return book


@pytest.fixture(scope="module")
def pdf(book):
    return PdfReader(book / "_build/html/book.pdf")


@pytest.fixture(scope="module")
def pages(pdf):
    """The text of each page by its number, without spaces, of which a PDF keeps no true record."""
    return {number: squeezed(page.extract_text()) for number, page in enumerate(pdf.pages, 1)}


def squeezed(text):
    return "".join(text.replace("ﬁ", "fi").split())


def having(pages, text):
    return [number for number, page in pages.items() if squeezed(text) in page]


def test_the_title_page_heads_and_numbers_follow_the_settings(pdf, pages):
    assert (pdf.metadata.title, pdf.metadata.author) == ('R&D "One" </style>', "Ada & <Bob>")
    assert having(pages, pdf.metadata.title) == list(pages)
    assert having(pages, "Ada & <Bob>") == having(pages, "CC BY 4.0") == [1]
    grazing = having(pages, "A zebra grazes")
    assert len(grazing) > 1 and set(grazing) <= set(having(pages, "2. Zebras"))
    assert all(str(number) in pages[number].replace("2.Zebras", "") for number in grazing)


def test_the_contents_and_the_bookmarks_give_the_true_pages(pdf, pages):
    texts = ("Welcome", "DRAWN", "How many stripes", "A zebra grazes", "a relative", "Peano")
    preface, scores, exercises, zebras, more, back = (having(pages, text)[0] for text in texts)
    listed = f"""Preface {preface} I. ANIMALS 1. Scores {scores} Exercises {exercises}
        2. Zebras {zebras} Exercises {more} Answers and solutions {back} 1. Scores {back}"""
    assert squeezed(listed) in pages[2]

    def tree(items):
        return [
            tree(item) if isinstance(item, list) else (item.title, page_of(pdf, item))
            for item in items
        ]

    chapters = [("1. Scores", scores), [("Exercises", exercises)]]
    chapters += [("2. Zebras", zebras), [("Exercises", more)]]
    assert tree(pdf.outline) == [
        *[("Contents", 2), ("Preface", preface), ("I. Animals", scores), chapters],
        *[("Answers and solutions", back), [("1. Scores", back)]],
    ]


def page_of(pdf, destination):
    return pdf.get_destination_page_number(destination) + 1


def test_answers_are_at_the_back_and_point_both_ways(pages):
    [question], [exercise] = having(pages, "(a) Never (b) Always"), having(pages, "How many")
    for answer in ("(b) Right. Peano. (a) Wrong. Count again.", "Eighty, by (1.1)", "80 COUNTED"):
        assert having(pages, answer) == [len(pages)]
    assert having(pages, f"Answer on page {len(pages)}") == [question]
    assert having(pages, f"Solution on page {len(pages)}") == [exercise]
    assert having(pages, f"Question on page {question}") == [len(pages)]
    assert having(pages, f"Exercise on page {exercise}") == [len(pages)]


def test_links_lead_within_the_pdf_or_to_the_published_site(pdf, pages):
    [exercises] = having(pages, "How many stripes")
    [source] = having(pages, f"the first ones (p. {exercises})")
    ends = [pdf.named_destinations[link["/Dest"]] for link in pdf.pages[source - 1]["/Annots"]]
    assert {page_of(pdf, end) for end in ends} == {exercises}
    links = [link for page in pdf.pages for link in page.get("/Annots", [])]
    outside = {link["/A"]["/URI"] for link in links if "/A" in link}
    assert "https://example.org/book/chapters/01_scores.html#figure-1-1" in outside
    assert all(address.startswith("https://example.org/book") for address in outside)


def test_maths_code_and_figures_suit_paper(book, pages):
    assert having(pages, "2024") and not having(pages, "frac")
    assert having(pages, "long tail") and having(pages, "DRAWN")
    assert not having(pages, "folded = 1") and not having(pages, "Show the code")
    assert having(pages, "site. Drag the slider.") and not having(pages, "Reset")
    assert having(pages, "Prior p(heavy): 0.20")
    # So nothing runs into the margin, though a formula and a line of code are too wide.
    [flaw] = re.findall("In the PDF.*", (book / "said").read_text("utf-8"))
    assert "2. Zebras: a formula has the error “Double exponent" in flaw


def test_the_preface_has_the_map_and_nothing_that_needs_a_screen(pages):
    assert having(pages, "1 Scores Worth a look 2 Zebras") == having(pages, "Welcome")
    assert not having(pages, "Press the button") and not having(pages, "Doing the assignments")


def test_nothing_is_printed_that_is_left_out_or_secret(book, pages):
    assert not having(pages, "Okapis") and not having(pages, "def ")
    secrets = leaks.secrets(load_assignment(Course.at(book), "week1"))
    manuscript = (book / "_build/print/book.html").read_bytes()
    assert secrets and list(leaks.find(secrets, [("book.html", manuscript)])) == []


def test_the_site_offers_the_pdf_only_while_it_is_there(book, pdf):
    site = book / "_build/html"

    def offers():
        texts = {page.stem: page.read_text("utf-8") for page in site.rglob("*.html")}
        return {name: re.findall(r'"([./]*book\.pdf)"', text) for name, text in texts.items()}

    assert offers()["02_zebras"] == ["../book.pdf"]
    assert "The whole book as a PDF" in (site / "chapters/index.html").read_text("utf-8")
    command("book", cwd=book)
    assert not any(offers().values()) and not (site / "book.pdf").exists()
