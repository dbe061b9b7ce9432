"""The Sphinx extension that ends each chapter with a link to its assignment."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

from autograde.assignment.key import load_key
from autograde.course import Course
from autograde.course.book import chapter_number
from autograde.errors import CourseError
from autograde.site.pages import page_of


def assignments_by_chapter(
    chapters: Sequence[str], cited: Mapping[str, set[str]]
) -> dict[str, list[str]]:
    """`cited` has the chapters to which each assignment's key sends students.

    A chapter that no key cites goes with the one before it, unless no later chapter is cited.
    """
    found: dict[str, list[str]] = {}
    waiting: dict[str, list[str]] = {}
    latest: list[str] = []
    for chapter in chapters:
        if names := [name for name in cited if chapter in cited[name]]:
            found |= {**waiting, chapter: names}
            latest = names
        elif latest:
            waiting[chapter] = latest
    return found


def _cited(course: Course, name: str) -> set[str]:
    try:
        exercises = load_key(course, name).exercises.values()
    except CourseError:
        return set()  # an unfinished assignment, which `course book` reports
    return {exercise.section.partition("#")[0] for exercise in exercises if exercise.section}


def _number(env: BuildEnvironment, page: str) -> str:
    return chapter_number(env.titles[page].astext())


def _may_have_assignment(env: BuildEnvironment, page: str) -> bool:
    """A page that is left out has no title to tell by, and keeps its place in the order."""
    return page not in env.titles or bool(_number(env, page))


def plan_links(app: Sphinx, env: BuildEnvironment) -> None:
    """Unpublished assignments count too, so that their chapters do not fall to another."""
    course = Course.at(Path(app.srcdir))
    if env.found_docs.isdisjoint(map(page_of, course.names())):
        return
    chapters = [stem for stem in course.chapters() if _may_have_assignment(env, f"chapters/{stem}")]
    cited = {name: _cited(course, name) for name in course.names()}
    plan = {
        f"chapters/{chapter}": [page for page in map(page_of, names) if page in env.found_docs]
        for chapter, names in assignments_by_chapter(chapters, cited).items()
        if f"chapters/{chapter}" in env.found_docs
    }
    app.connect("doctree-resolved", partial(add_links, plan))


def add_links(
    plan: Mapping[str, list[str]], app: Sphinx, doctree: nodes.document, chapter: str
) -> None:
    for page in plan.get(chapter, []):
        title = nodes.inline("", "", *app.env.titles[page].deepcopy().children)
        link = make_refnode(app.builder, chapter, page, None, title)
        numbers = [_number(app.env, other) for other in plan if page in plan[other]]
        sentence = nodes.paragraph("", "", link, nodes.Text(f" goes with {_chapters(numbers)}."))
        box = nodes.admonition(classes=["seealso", "assignment-link"])
        box += [nodes.title("", "Now try it yourself"), sentence]
        (doctree.next_node(nodes.section) or doctree).append(box)


def _chapters(numbers: list[str]) -> str:
    *others, last = numbers
    return f"chapters {', '.join(others)} and {last}" if others else "this chapter"


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("env-updated", plan_links)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
