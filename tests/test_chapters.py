"""What every chapter must have. nbval runs their code, and tests/browser reads the built pages."""

import ast
import inspect
import json
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

CHAPTERS = sorted(ROOT.glob("chapters/[0-9]*.ipynb"))
NOTEBOOKS = [*ROOT.glob("chapters/*.ipynb"), *ROOT.glob("solutions/*/*.ipynb")]
FOLDED = {"hide-input", "remove-input", "remove-cell", "solution"}


def text_of(path, kind):
    cells = json.loads(path.read_bytes())["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == kind)


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_has_all_its_parts(path):
    prose, code = text_of(path, "markdown"), text_of(path, "code")
    assert code.count("page.show(") >= 5 and code.count("page.quick_check(") >= 3
    assert "page.interactive(" in code and "## Takeaways" in prose
    exercises = re.findall(r"\{admonition\} Exercise (\d+\.\d+)", prose)
    assert exercises == [f"{int(path.stem[:2])}.{i + 1}" for i in range(max(len(exercises), 6))]
    assert re.findall(r"\{dropdown\} Solution to (\d+\.\d+)", prose) == exercises


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_cites_no_equation_of_another_which_a_course_may_leave_out(path):
    prose = text_of(path, "markdown")
    assert set(re.findall(r"\{eq\}`(.+?)`", prose)) <= set(re.findall(r"\$\$ \((.+?)\)", prose))


def test_every_interactive_figure_is_used_once_and_compared_with_lib():
    code = "\n".join(text_of(path, "code") for path in CHAPTERS)
    used = sorted(re.findall(r'page\.interactive\(\s*"(\w+)"', code))
    assert used == sorted(path.stem for path in ROOT.glob("lib/page/figures/*.js"))
    tests = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/figures/*.py"))
    assert [name for name in used if f'"{name}"' not in tests] == []


def shown_functions(path):
    """What a notebook passes to `page.source`, found through its imports from `lib`."""
    names = {}
    for statement in ast.parse(text_of(path, "code")).body:
        code = ast.unparse(statement)
        if code.startswith("from lib"):
            exec(code, names)
        elif code.startswith("page.source("):
            yield from (eval(ast.unparse(argument), names) for argument in statement.value.args)


@pytest.mark.parametrize("path", sorted(ROOT.glob("chapters/*.ipynb")), ids=lambda path: path.stem)
def test_the_source_that_is_shown_holds_no_guard(path):
    sources = [inspect.getsource(function) for function in shown_functions(path)]
    assert len(sources) >= text_of(path, "code").count("page.source(")
    assert [source for source in sources if re.search(r"\bcheck\.|\braise ", source)] == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebooks_are_stored_clean_and_folded(path):
    for cell in json.loads(path.read_bytes())["cells"]:
        assert not cell.get("outputs")
        if FOLDED & set(cell["metadata"].get("tags", [])):
            assert cell["metadata"]["jupyter"]["source_hidden"]


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_the_code_on_the_page_needs_no_cell_that_is_removed_from_it(path):
    cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
    shown = [c for c in cells if "remove" not in " ".join(c["metadata"].get("tags", []))]
    code = "\n".join("".join(cell["source"]) for cell in shown)
    line = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", "-"]
    done = subprocess.run(line, input=code, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout
