"""Small books, built for real. They start from a folder of the first release."""

import gzip
import re
import shutil
import zipfile

import pytest
from bs4 import BeautifulSoup

from autograde import files
from autograde.course import Course
from autograde.papers.bank import read_bank
from autograde.site.live.runtime import HOSTED, OFFICIAL
from autograde.site.pages import SCHEDULE, page_of
from autograde.site.preview import preview
from tests.site.samples import awkward_files, cell, notebook
from tests.support import ROOT, command, course

pytestmark = pytest.mark.sweep

SETTINGS = """
title = "R&D <One>"
author = "Ada & <Bob>"
omit_chapters = ["02_zebras"]
[deadlines.week1]
due = 2020-01-15T23:59:00
[deadlines.week2]
release = 2999-01-01T09:00:00
"""
FRONT = """# From Probability to Classifiers

```{chapter-figure} 08_logistic_regression cell-019
Gone with its chapter.
```

```{chapter-map}
02_zebras: {text: Black and white}
```
"""


@pytest.fixture
def book(tmp_path):
    leave = shutil.ignore_patterns("classroom", "01_scores.ipynb")
    book = shutil.copytree(ROOT / "tests/formats/1/course", tmp_path / "book", ignore=leave)
    files.write(book / "course.toml", "")
    scores = notebook("# 1. Scores", "See [two](02_zebras.md#stripes).")
    files.write(book / "chapters/01_scores.ipynb", scores)
    files.write(book / "chapters/02_zebras.md", "# 2. Quagga\n\n## Stripes\n\nOkapi.")
    list_in_toc(book, "chapters/02_zebras")
    files.write(book / "chapters/index.md", FRONT)
    return book


def list_in_toc(book, page):
    files.write(book / "_toc.yml", (book / "_toc.yml").read_text() + f"  - file: {page}\n")


def page(book, name):
    return BeautifulSoup((book / f"_build/html/{name}.html").read_bytes(), "html.parser")


def on_the_map(book):
    return [link.text for link in page(book, "chapters/index").select(".map-cards a")]


def traces(book, pattern):
    found = [path for path in (book / "_build/html").rglob("*") if path.is_file()]
    return {path.name for path in found if re.search(pattern, path.name + text_of(path), re.I)}


def text_of(path):
    data = path.read_bytes()
    is_pagefind = path.suffix.startswith(".pf_")
    return (gzip.decompress(data) if is_pagefind else data).decode("utf-8", "replace")


def test_the_settings_change_a_site_that_is_already_built(book):
    course(book, "new", "ps7")
    shutil.copy(ROOT / "chapters/08_logistic_regression.ipynb", book / "chapters")  # for its hint
    files.write(book / "_build/html" / HOSTED / "pyodide.mjs", "of an earlier --host-python")
    command("book", cwd=book)
    assert "02_zebras.html" in traces(book, "okapi")
    kinds = {name.rpartition(".")[2] for name in traces(book, "okapi")}
    assert {"js", "pf_fragment", "pf_index"} <= kinds  # the search's files
    assert page(book, "assignments/ps7").select("article h2")
    assert page(book, "assignments/ps7").select_one("[data-python]")["data-python"] == OFFICIAL
    assert not page(book, "chapters/01_scores").select("[data-python]")
    assert not (book / "_build/html/python").exists()
    assert not (book / f"_build/html/{SCHEDULE}.html").exists()
    assert on_the_map(book) == ["1 Scores", "2 Quagga"]

    files.write(book / "course.toml", SETTINGS)
    files.write(book / "solutions/ps7_key.py", "(")
    said = command("book", cwd=book).stdout
    assert "ps7 is left off the site" in said and "week2 is held back until" in said
    assert traces(book, "quagga|okapi|ps7\\.html|week2\\.html") == set()
    [pack] = (book / "_build/html").rglob("*.zip")
    assert not re.search("week2|zebras", " ".join(zipfile.ZipFile(pack).namelist()))
    assert b"See two." in zipfile.ZipFile(pack).read("student-pack/chapters/01_scores.ipynb")
    assert "01_scores.ipynb" in traces(book, r"See two\.")

    front, first = page(book, "chapters/index"), page(book, "chapters/01_scores")
    assert front.select_one("article h1").text == "R&D <One>#"
    assert on_the_map(book) == ["1 Scores"] and "Gone with" not in front.text
    assert first.select_one("[property='og:site_name']")["content"] == "R&D <One>"
    assert first.select_one("[name=description]")["content"] == "See two."
    assert first.title.text.endswith("R&D <One>")
    assert first.select_one(".logo__title").text == "R&D <One>"
    assert first.select_one(".bd-sidenav__home-link").text.strip() == "R&D <One>"
    assert first.select_one(".component-author").text.strip() == "By Ada & <Bob>"
    assert first.select_one("article p").text == "See two."
    assert [link["href"] for link in first.select("article p a")] == ["../assignments/week1.html"]
    assert [link["href"] for link in page(book, SCHEDULE).select("td a")] == ["../week1.html"]

    assert "01_scores.html" in traces(book, "week1")
    files.write(book / "course.toml", "published = []")
    (book / "solutions/ps7_key.py").unlink()
    shutil.rmtree(book / "solutions/ps7")
    command("book", cwd=book)
    assert traces(book, "week1") == set()
    packs = map(zipfile.ZipFile, (book / "_build/html").rglob("*.zip"))
    assert not any("week1" in " ".join(pack.namelist()) for pack in packs)


def test_a_chapter_can_be_taken_out_of_the_table_but_a_broken_link_stops_every_build(book):
    files.write(book / "course.toml", "published = []")
    shutil.copy(ROOT / "tests/formats/1/course/_toc.yml", book)
    links = "[a](06_generative_discriminative.ipynb#x), {doc}`02_zebras`, [b](02_zebars.md)"
    files.write(book / "chapters/index.md", f"# Home\n\n{links}")
    for _ in range(2):
        done = command("book", cwd=book, check=False)
        [warning] = re.findall("WARNING: .*", done.stdout)
        assert done.returncode and "02_zebars" in warning


def test_no_markdown_of_an_assignment_breaks_the_build(book):
    files.write(book / "course.toml", "published = []")
    name = "Sheet #1 [draft] `ü`?"
    path = page_of(name).replace("assignments/", "chapters/")  # where no build would remove it
    text = preview(name, awkward_files()).replace("<student-pack", "</assignments/student-pack")
    files.write(book / f"{path}.md", text)
    list_in_toc(book, path)
    command("book", cwd=book)
    built = page(book, path)
    assert [heading.text for heading in built.select("article h1")] == [f"{name}#"]
    assert "\\newpage <b>" in built.article.text and built.select("script[src*=mathjax]")
    assert "published = []" not in built.text


def test_a_figure_of_ones_own_is_shown_and_followed(book):
    files.write(book / "course.toml", "published = []")
    code = "from lib import page\npage.interactive('own', caption='Mine.')"
    sheet = notebook("# Own", cell("code", code, outputs=[], execution_count=None))
    files.write(book / "chapters/03_own.ipynb", sheet)
    list_in_toc(book, "chapters/03_own")
    script = (ROOT / "lib/page/figures/bayes_areas.js").read_text("utf-8")
    for version in ("// first draft", "// second draft"):
        files.write(book / "chapters/figures/own.js", f"{version}\n{script}")
        command("book", cwd=book)
        assert traces(book, version) == {"03_own.html"}
    assert on_the_map(book) == ["1 Scores", "2 Quagga", "Own"]
    pictures = [each["src"] for each in page(book, "chapters/index").select(".chapter-map img")]
    assert len({(book / "_build/html/chapters" / path).read_text() for path in pictures}) == 2


def test_a_deck_comes_and_goes_with_its_chapter_and_a_mistake_in_it_stops_the_build(book):
    files.write(book / "course.toml", "published = []")
    files.write(book / "chapters/02_zebras.md", NUMBERED)
    files.write(book / "chapters/slides/02_zebras.md", "## Okapi\n@equation eq-c")
    command("book", cwd=book)
    assert page(book, "slides/02_zebras").select_one(".eqno").text == "(7.2)"
    [link] = page(book, "chapters/02_zebras").select(".slides-link a")
    assert link["href"] == "../slides/02_zebras.html"
    assert not page(book, "chapters/01_scores").select(".slides-link")

    files.write(book / "course.toml", 'published = []\nomit_chapters = ["02_zebras"]')
    files.write(book / "chapters/slides/01_scores.md", "## Scores\n@equation eq-c")
    files.write(book / "chapters/slides/03_nothing.md", "")
    wrong = [
        "{chapter-figure} 01_scores lost",
        "{chapter-figure} 01_scroes a",
        "{chapter-map}\na: 1",
    ]
    files.write(book / "chapters/index.md", "# Home\n" + "".join(f"```{x}\n```\n" for x in wrong))
    done = command("book", cwd=book, check=False)
    assert done.returncode and traces(book, "okapi") == set()
    for problem in ("a figure and the id lost", "no chapter 01_scroes", "In the map, a: "):
        assert re.search(f"index.md:.*{problem}", done.stdout)
    assert re.search("01_scores.md:2: WARNING: @equation: .* eq-c", done.stdout)
    assert re.search("03_nothing.md:1: WARNING: Name this deck", done.stdout)


def test_the_sample_exam_is_all_that_the_site_and_the_pack_get_of_the_problems(book):
    shutil.copytree(ROOT / "solutions/papers", book / "solutions/papers")
    shutil.copy(ROOT / "chapters/sample_exam.md", book / "chapters")
    files.write(book / "chapters/formulas.md", "# Formulas\n\nTry the [exam](sample_exam.md).")
    list_in_toc(book, "chapters/formulas")
    list_in_toc(book, "chapters/sample_exam")
    command("book", cwd=book)
    assert traces(book, "A prize in a box") == {"paper.html", "solutions.html"}
    secret = "|".join(f"{p.name}|{re.escape(p.title)}" for p in read_bank(Course.at(book)))
    assert traces(book, secret) == set()
    [pack] = (book / "_build/html").rglob("*.zip")
    assert not re.search(f"papers|{secret}", " ".join(zipfile.ZipFile(pack).namelist()))

    files.write(book / "course.toml", 'omit_chapters = ["sample_exam"]')
    command("book", cwd=book)
    assert traces(book, "A prize in a box|sample_exam.html") == set()


NUMBERED = """# 7. Quagga

$$ a = 1 $$

$$ b = 2 $$ (eq-b)

## Stripes

*Optional.* See {eq}`eq-c`.

$$ c = 3 $$ (eq-c)

## Hooves

*Optional* parts may be skipped.
"""


def test_equations_take_the_number_in_the_title_and_optional_sections_are_marked(book):
    files.write(book / "course.toml", "published = []")
    files.write(book / "chapters/02_zebras.md", NUMBERED)
    command("book", cwd=book)
    built = page(book, "chapters/02_zebras")
    assert [number.text for number in built.select(".eqno")] == ["(7.1)#", "(7.2)#"]
    assert built.select_one("#stripes p").text == "Optional See (7.2)."
    assert [section["id"] for section in built.select("section.side-topic")] == ["stripes"]
