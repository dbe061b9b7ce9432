"""The Sphinx extension that gives each published assignment a page, and builds the student pack.

The pages are written to `assignments/`, which git ignores. They are made from the student version,
so the site never reads a solution.
"""

import json
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError

from autograde import files
from autograde.assignment.pack import PACK, pack
from autograde.course import Course
from autograde.errors import CourseError
from autograde.site.released import student_files

_NOTICE = """
:::{{note}}
This is a preview. To do the assignment, {{download}}`download the student pack <{pack}.zip>`,
[set it up](../chapters/assignments.md) and open the folder `{name}`.
:::
"""


def preview(name: str, notebook: bytes) -> str:
    """The student version as a Markdown page."""
    blocks = []
    for cell in json.loads(notebook)["cells"]:
        text = "".join(cell["source"])
        if cell["cell_type"] == "code":
            text = f"````python\n{text}\n````"
        elif cell["metadata"]["nbgrader"]["solution"]:
            text = "*Your answer goes here.*"
        blocks.append(text)
    title, _, rest = "\n\n".join(blocks).partition("\n")
    if not title.startswith("# "):
        title, rest = f"# {name}", f"{title}\n{rest}"
    return f"{title}\n{_NOTICE.format(pack=PACK, name=name)}{rest}\n"


def write_pages(app: Sphinx, config: Config) -> None:
    try:
        course = Course.at(Path(app.srcdir))
        contents = {name: student_files(course, name) for name in course.published()}
    except CourseError as error:
        raise ExtensionError(str(error)) from None
    folder, site = course.root / "assignments", Path(app.outdir)
    if {page.stem for page in folder.glob("*.md")} != set(contents):
        app.connect("env-updated", lambda app, env: list(env.all_docs))  # every page has the menu
    for name, own in contents.items():
        files.write(folder / f"{name}.md", preview(name, own[f"{name}.ipynb"]))
    files.write(folder / f"{PACK}.zip", pack(contents, course.root))
    # Sphinx would leave the page of a withdrawn assignment on the site.
    for place in (folder, site / "assignments", site / "_sources" / "assignments"):
        for page in place.glob("*.*"):
            if page.suffix != ".zip" and page.stem not in contents:
                page.unlink()


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", write_pages, priority=100)  # before the table of contents is read
    return {"parallel_read_safe": True, "parallel_write_safe": True}
