"""nbgrader's AUTOTEST lines, turned into tests once and then kept.

Writing the tests takes a run of the master, which may give other values each time. Students have
to be graded by the tests that they were given.
"""

import hashlib
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import InstantiateTests

from autograde import files
from autograde.assignment.generator import Generator

_TEMPLATES = "autotests.yml"


def fill_in_autotests(
    notebook: NotebookNode, side_files: Mapping[str, bytes], generator: Generator, store: Path
) -> None:
    """Raises ValueError if that cannot be done."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    delimiter = InstantiateTests(config=generator.config).autotest_delimiter
    if not any(delimiter in cell.source for cell in cells):
        return
    contents = {_TEMPLATES: _templates(side_files, generator.root), **side_files}
    digest = hashlib.sha256(repr([[cell.source for cell in cells], contents]).encode())
    kept = store / f"{digest.hexdigest()}.json"
    if not kept.exists():
        files.write(kept, json.dumps(_instantiated(notebook, contents, generator)))
    for cell, source in zip(cells, json.loads(kept.read_bytes()), strict=True):
        cell.source = source


def _templates(side_files: Mapping[str, bytes], root: Path) -> bytes:
    if _TEMPLATES in side_files:
        return side_files[_TEMPLATES]
    if not (root / _TEMPLATES).is_file():
        raise ValueError(
            f"there are AUTOTEST lines, but no {_TEMPLATES} beside it or in the course folder. "
            "Copy that file from the top of your nbgrader course."
        )
    return (root / _TEMPLATES).read_bytes()


def _instantiated(
    notebook: NotebookNode, contents: Mapping[str, bytes], generator: Generator
) -> list[str]:
    """The master runs in a folder of its own, so that what it writes does not reach students."""
    metadata = {"kernelspec": {"name": "python3"}}
    with tempfile.TemporaryDirectory() as folder:
        for path, data in contents.items():
            files.write(Path(folder, path), data)
        try:
            runnable = NotebookNode(notebook, metadata=metadata)
            done = generator.apply([InstantiateTests], runnable, folder)
        except Exception as error:
            cause = str(error).strip() or "one is in a cell that is not a test"
            raise ValueError(f"nbgrader cannot make tests of the AUTOTEST lines: {cause}") from None
    return [cell.source for cell in done.cells if cell.cell_type == "code"]
