"""The reader's edition of the chapters."""

import io
import json
import posixpath
import re
import subprocess
import sys
import zipfile
from urllib.parse import unquote

import nbformat
import pytest

from autograde import files
from autograde.assignment.pack import PACK, pack
from autograde.course import edition
from autograde.errors import CourseError
from tests.site.samples import cell, notebook
from tests.support import COURSE, ROOT

TWO = (
    "# 2. Two\n\n$$ a $$\n\n(old)=\n## It's here\n\n$$ b $$ (eq-b)\n\n```python\n# no heading\n```"
)
RUN_CELLS = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.display_formatter.active_types = shell.display_formatter.format_types
shell.display_pub.publish = lambda data, **_: print(data["text/html"])
for code in json.loads(sys.argv[1]):
    shell.run_cell(code).raise_error()
"""
SITE = "https://example.org/ml"


def code(source, *tags):
    return cell("code", source, metadata={"tags": list(tags)}, outputs=["stale"])


def write_book(root, *cells, settings=""):
    files.write(root / "course.toml", f'omit_chapters = ["gone"]\n{settings}')
    listed = [{"file": f"chapters/{stem}"} for stem in ("one", "two", "gone", "library")]
    files.write(root / "_toc.yml", json.dumps({"chapters": [*listed, {"glob": "chapters/*/*"}]}))
    files.write(root / "chapters/one.ipynb", notebook("# 1. One", *cells))
    for stem in ("two", "gone", "draft", "library", "slides/one"):
        files.write(root / f"chapters/{stem}.md", TWO if stem == "two" else "# Page")


def sources(data):
    return ["".join(each["source"]) for each in json.loads(data)["cells"]]


def test_every_link_of_the_book_leads_to_a_cell_and_no_check_is_left():
    assignments = {name: {f"{name}.ipynb": notebook()} for name in COURSE.names()}
    book = edition.together(ROOT, assignments)
    cells = {path: json.loads(data)["cells"] for path, data in book.items()}
    places = {f"{path}#cell-id={each['id']}" for path in cells for each in cells[path]}
    places |= {*book, *(f"{name}/{name}.ipynb" for name in assignments)}
    for path, data in book.items():
        nbformat.validate(json.loads(data))
        assert not re.search(r"^\s*assert |\{eq\}|\$\$ \(", "\n".join(sources(data)), re.M)
        prose = "".join("".join(c["source"]) for c in cells[path] if c["cell_type"] == "markdown")
        links = re.findall(r"\]\((?!http)([^)]*)\)", prose)
        assert {posixpath.normpath(f"chapters/{unquote(link)}") for link in links} <= places
        [original] = ROOT.glob(path.replace(".ipynb", ".*"))
        to_places = re.findall(r"\]\((?!http)[^)]*#|\{eq\}", original.read_text("utf-8"))
        assert sum("#cell-id=" in link for link in links) == len(to_places), path


HEADING = ("[a](two.ipynb#cell-id=cell-1)", "[a](@/chapters/two.html#it-s-here)")
EQUATION = ("[(2.1)](two.ipynb#cell-id=cell-1)", "[(2.1)](@/chapters/two.html#equation-eq-b)")
NOT_OURS = "`f[0](x)` $g[0](x)$ [a](https://example.org)\n```\nf[0](x)\n```"


@pytest.mark.parametrize(
    ("written", "in_pack", "alone"),
    [
        ("[a $[0, 1]$](two.md)", "[a $[0, 1]$](two.ipynb)", "[a $[0, 1]$](@/chapters/two.html)"),
        ("[a](two.md#its-here)", *HEADING),
        ("{ref}`a <old>`", *HEADING),
        ("{eq}`eq-b`", *EQUATION),
        ("{doc}`two`", "[2. Two](two.ipynb)", "[2. Two](@/chapters/two.html)"),
        ("[a](../assignments/hw.md)", "[a](../hw/part%201.ipynb)", "[a](@/assignments/hw.html)"),
        ("[a](library.md#x)", "[a](@/chapters/library.html#x)", "[a](@/chapters/library.html#x)"),
        ("[a](gone.md#x) [b](draft.md) [c](../assignments/later.md)", "a b c", "a b c"),
        ("![a](<my plot.png>)", "![a](my%20plot.png)", "a"),
        (NOT_OURS, NOT_OURS, NOT_OURS),
    ],
)
def test_a_link_leads_to_the_readers_copy_or_the_site_or_is_text(tmp_path, written, in_pack, alone):
    on_site = {"chapters/one", "chapters/two", "chapters/library", "assignments/hw"}
    files.write(tmp_path / "chapters/my plot.png", b"")
    write_book(tmp_path, written, settings=f'book_url = "{SITE}/"')
    book = edition.together(tmp_path, {"hw": {"part 1.ipynb": b"", "a.csv": b""}})
    assert sources(book["chapters/one.ipynb"])[1] == in_pack.replace("@", SITE)
    assert sources(edition.apart(tmp_path, on_site)["chapters/one"])[1] == alone.replace("@", SITE)
    assert "$$ b\n\\tag*{(2.1)}\n$$" in sources(book["chapters/two.ipynb"])[1]

    write_book(tmp_path, written)
    text = re.sub(r"\[(.*)\]\(@.*\)", r"\1", alone)
    assert sources(edition.apart(tmp_path, on_site)["chapters/one"])[1] == text


def test_checks_are_gone_and_a_solution_shows_nothing_until_it_is_unfolded(tmp_path):
    write_book(
        tmp_path,
        code("x = 40", "remove-cell"),
        ":::{dropdown} Solution to 1.1\nAdd two.\n:::",
        code("print('<b>')\nx + 2", "solution"),
        code("assert x == 0", "remove-cell"),
    )
    cells = json.loads(edition.apart(tmp_path, set())["chapters/one"])["cells"]
    cells = [each for each in cells if each["cell_type"] == "code"]
    assert [each["metadata"]["jupyter"]["source_hidden"] for each in cells] == [True] * 3
    assert not any(each["outputs"] for each in cells)
    assert cells[-1]["source"][0] == "%%folded Solution to 1.1\n"  # the line that JupyterLab shows
    program = json.dumps(["".join(each["source"]) for each in cells])
    shown = subprocess.check_output([sys.executable, "-c", RUN_CELLS, program], text=True)
    assert re.fullmatch("<details><summary.*&lt;b&gt;.*42</pre></details>\n", shown, re.S)


def test_the_pack_gets_the_listed_pages_and_only_the_files_that_they_name(tmp_path):
    uses = "import tools\nopen('data/a.csv')\npage.interactive('own')  # answers"
    write_book(tmp_path, code(uses), "[a](slides/a.png) [b](key.py) [c](../solutions/key.py)")
    taken = {"tools.py", "data/a.csv", "data/b.csv", "figures/own.js"}
    for path in (*taken, "a.csv", "answers.py", "slides/a.png", "../solutions/key.py"):
        files.write(tmp_path / "chapters" / path, "'data/b.csv'")
    (tmp_path / "chapters/key.py").symlink_to(tmp_path / "solutions/key.py")
    names = zipfile.ZipFile(io.BytesIO(pack({}, tmp_path))).namelist()
    found = {name.removeprefix(f"{PACK}/chapters/") for name in names if "/chapters/" in name}
    assert found == taken | {"one.ipynb", "two.ipynb"}


def test_a_notebook_in_markdown_is_folded_too(tmp_path):
    write_book(tmp_path)
    head = "---\njupytext: {text_representation: {format_name: myst}}\n---\n# Two\n"
    files.write(tmp_path / "chapters/two.md", head + "```{code-cell}\n:tags: [solution]\n42\n```")
    assert sources(edition.together(tmp_path, {})["chapters/two.ipynb"])[-1].startswith("%%folded")


def test_an_assignment_may_be_called_chapters(tmp_path):
    write_book(tmp_path)
    (tmp_path / "solutions/chapters").mkdir(parents=True)
    archive = zipfile.ZipFile(io.BytesIO(pack({"chapters": {"one.ipynb": b"mine"}}, tmp_path)))
    assert archive.read(f"{PACK}/chapters/one.ipynb") == b"mine"
    assert b"1. One" in archive.read(f"{PACK}/_chapters/one.ipynb")
    assert b"`_chapters`" in archive.read(f"{PACK}/README.md")


def test_a_damaged_chapter_is_named(tmp_path):
    write_book(tmp_path)
    files.write(tmp_path / "chapters/one.ipynb", "{")
    with pytest.raises(CourseError, match="chapters/one.ipynb cannot be read"):
        pack({}, tmp_path)
