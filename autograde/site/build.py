"""The program that `course book` runs: Jupyter Book, with today's extensions.

A folder of the first release holds the whole code of that release's extensions. Unless the
instructor edited it, today's code stands in for it, so that every setting works there too.
"""

import importlib
import sys
from pathlib import Path

from autograde.upstream import history

_EXTENSIONS = {
    "chapters/_ext/assignment_pages.py": "autograde.site.assignment_pages",
    "chapters/_ext/course_site.py": "autograde.site.theme",
}


def edited_old_extensions(root: Path) -> list[Path]:
    """The files that neither load today's code nor give way to it."""
    edited = [root / path for path in _EXTENSIONS if not history.is_untouched(root, path)]
    return [
        file for file in edited if file.is_file() and b"autograde.site" not in file.read_bytes()
    ]


def main(root: str, toc: str) -> None:
    from jupyter_book.cli.main import main as jupyter_book

    for path, module in _EXTENSIONS.items():
        if history.is_untouched(Path(root), path):
            sys.modules[Path(path).stem] = importlib.import_module(module)
    jupyter_book(["build", "-W", "--keep-going", "--toc", toc, root])


if __name__ == "__main__":
    main(*sys.argv[1:])
