"""The Sphinx extension that fits Jupyter Book to this course."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError

import lib

# These labels hide the visible text from voice control, which axe reports as serious.
_MISMATCHED_LABELS = re.compile(
    r'(<summary|<button class="[^"]*search-button-field[^>]*?) aria-label="[^"]*"'
)


def add_static_files(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(Path(__file__).with_name("static"))]
    app.add_css_file("site.css")
    app.add_js_file("print-light.js")


def fold_solution_code(app: Sphinx, doctree: nodes.document) -> None:
    """Move each code cell tagged `solution` into the dropdown just above it."""
    for cell in list(doctree.findall(nodes.container)):
        if "tag_solution" not in cell["classes"]:
            continue
        dropdown = cell.previous_sibling()
        if not isinstance(dropdown, nodes.container) or "opened" not in dropdown:
            raise ExtensionError(f"{app.env.docname}: a solution cell must follow its dropdown.")
        cell.parent.remove(cell)
        dropdown.append(cell)


def keep_punctuation(app: Sphinx, doctree: nodes.document) -> None:
    """Keep a comma or full stop on the same line as the formula before it."""
    for formula in list(doctree.findall(nodes.math)):
        parent = formula.parent
        index = parent.index(formula)
        after = parent[index + 1] if index + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and (mark := re.match(r"[.,;:?)]+", str(after))):
            together = nodes.inline("", "", formula.deepcopy(), nodes.Text(mark[0]))
            together["classes"].append("together")
            parent[index : index + 2] = [together, nodes.Text(str(after)[mark.end() :])]


def depend_on_lib(app: Sphinx, doctree: nodes.document) -> None:
    """Run a notebook again when `lib` changes, or one of the interactive figures that it names."""
    notebook = Path(app.env.doc2path(app.env.docname))
    if notebook.suffix != ".ipynb":
        return
    text = notebook.read_text(encoding="utf-8")
    for path in [*Path(lib.__file__).parent.rglob("*.*"), *notebook.parent.glob("figures/*.js")]:
        if path.suffix != ".pyc" and (path.parent.name != "figures" or path.stem in text):
            app.env.note_dependency(str(path))


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Remove the unused scripts for live kernels, which throw an error on every page."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if "thebe" not in f"{asset.filename} {asset.attributes.get('body')}".lower()
        ]


def mend_labels(app: Sphinx, error: Exception | None) -> None:
    """Let buttons be named by the text that they show."""
    for page in Path(app.outdir).rglob("*.html"):
        html, mended = _MISMATCHED_LABELS.subn(r"\1", page.read_text(encoding="utf-8"))
        if mended:
            page.write_text(html, encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    extensions = ["own_course", "numbering", "assignment_links", "slides.extension", "sample_exam"]
    extensions += ["downloads", "progress"]
    for extension in extensions:
        app.setup_extension(f"autograde.site.{extension}")
    app.setup_extension("autograde.site.search.extension")
    app.setup_extension("autograde.site.look")
    app.connect("config-inited", add_static_files)
    app.connect("doctree-read", fold_solution_code)
    app.connect("doctree-read", keep_punctuation)
    app.connect("doctree-read", depend_on_lib)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("build-finished", mend_labels)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
