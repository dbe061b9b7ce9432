"""The Sphinx extension that tells static/progress.js what there is to pass on each page."""

import html
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from docutils import nodes
from jinja2.utils import htmlsafe_json_dumps
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from autograde.course.book import chapter_number

_QUICK_CHECK = re.compile(r'<details name="([^"]+)" class="fp-right"')
_EXERCISE = re.compile(r'<\w[^<>]*\sdata-exercise="([^"]+)"')
_SLOT = re.compile(r'(<script [^>]*id="course-progress"[^>]*>).*?(?=</script>)', re.S)


@dataclass(frozen=True)
class Tasks:
    checks: list[str]  # the fingerprints of their questions
    exercises: list[str]


def tasks_in(page: str) -> Tasks:
    checks, exercises = (
        list(dict.fromkeys(map(html.unescape, pattern.findall(page))))
        for pattern in (_QUICK_CHECK, _EXERCISE)
    )
    return Tasks(checks, exercises)


def _headings(env: BuildEnvironment, name: str) -> dict[str, str]:
    """By their anchors. The page's title has the empty one."""
    links = env.tocs[name].findall(nodes.reference)
    return {link["anchorname"].removeprefix("#"): _words(link) for link in links}


def _words(link: nodes.reference) -> str:
    marks = [part for part in link.findall(nodes.inline) if "optional-mark" in part["classes"]]
    return "".join(part.astext() for part in link.children if part not in marks).strip()


def fill_slots(app: Sphinx, error: Exception | None) -> None:
    """Each page carries the list, so that no cache can pair it with another release's."""
    if error or app.builder.name != "html":
        return
    site, front = Path(app.outdir), app.config.root_doc
    pages = {}
    for name in sorted(app.env.found_docs - {front}):
        tasks = tasks_in((site / f"{name}.html").read_text(encoding="utf-8"))
        if tasks.checks or tasks.exercises or chapter_number(app.env.titles[name].astext()):
            pages[name] = asdict(tasks)
    headings = {name: _headings(app.env, name) for name in pages}
    for name in {*app.env.found_docs, "search", "genindex"}:
        facts = {"pages": pages, "headings": headings} if name == front else {"pages": pages}
        _fill(site / f"{name}.html", htmlsafe_json_dumps(facts, separators=(",", ":")))


def _fill(path: Path, facts: str) -> None:
    if path.is_file():
        page = path.read_text(encoding="utf-8")
        path.write_text(_SLOT.sub(lambda slot: f"{slot[1]}{facts}", page), encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_js_file(None, body='{"pages":{}}', type="application/json", id="course-progress")
    app.add_js_file("progress.js", loading_method="defer")
    app.add_css_file("progress.css")
    app.connect("build-finished", fill_slots)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
