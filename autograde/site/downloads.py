"""The Sphinx extension that puts the reader's edition behind each notebook's download button."""

from pathlib import Path

from sphinx.application import Sphinx

from autograde import files
from autograde.course import edition


def write_notebooks(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    for name, notebook in edition.apart(Path(app.srcdir), app.env.found_docs).items():
        source = Path(app.outdir, "_sources", f"{name}.ipynb")
        if source.is_file():
            files.write(source, notebook)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("build-finished", write_notebooks)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
