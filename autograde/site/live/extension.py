"""The Sphinx extension that brings the editors to life, and has the directive `try-exercise`."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from autograde import files
from autograde.course import Course
from autograde.site.live import bundles, runtime
from autograde.site.pages import page_of
from autograde.site.preview import one_exercise
from autograde.site.released import student_files


class TryExercise(SphinxDirective):
    """One exercise, named after its assignment, below the content. Nothing if it is not set."""

    required_arguments = 2
    has_content = True

    def run(self) -> list[nodes.Node]:
        name, exercise = self.arguments
        self.env.note_reread()
        if page_of(name) not in self.env.found_docs:
            return []
        text = one_exercise(name, student_files(Course.at(Path(self.env.srcdir)), name), exercise)
        if not text:
            return []
        box = nodes.container("", *self.parse_text_to_nodes(text), classes=["live-try"])
        return [*self.parse_content_to_nodes(), box]


def add_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if 'class="live-data"' not in context.get("body", ""):
        return
    is_hosted = Path(app.outdir, runtime.HOSTED).is_dir()
    options: dict[str, Any] = {
        "data-python": f"{runtime.HOSTED}/" if is_hosted else runtime.OFFICIAL
    }
    app.add_css_file("live/live.css")
    app.add_js_file("live/page.js", type="module", **options)


def write_bundles(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    course, site = Course.at(Path(app.srcdir)), Path(app.outdir)
    files.write(site / "_static" / "live" / "library.bundle", bundles.library())
    for name in course.published():
        if page_of(name) in app.env.found_docs:
            bundle = bundles.assignment(course, name, student_files(course, name))
            files.write(site / f"{page_of(name)}.bundle", bundle)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("try-exercise", TryExercise)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", write_bundles)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
