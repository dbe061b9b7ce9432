"""The files that the chapters need beside them. Only what a page names goes to students."""

import re
from collections.abc import Iterable
from pathlib import Path

from autograde.course.edition.pages import Page, public_files


def side_files(folder: Path, pages: Iterable[Page]) -> dict[str, bytes]:
    """By their paths within `folder`. A module that is taken may name further files."""
    text = "\n".join(cell["source"] for page in pages for cell in page.cells)
    waiting = [path for path in public_files(folder) if path.suffix not in (".ipynb", ".md")]
    found: dict[str, bytes] = {}
    while named := [path for path in waiting if _is_named(path.relative_to(folder), text)]:
        waiting = [path for path in waiting if path not in named]
        found |= {path.relative_to(folder).as_posix(): path.read_bytes() for path in named}
        modules = [path for path in named if path.suffix == ".py"]
        text = "\n".join(path.read_text("utf-8", "replace") for path in modules)
    return found


def _is_named(path: Path, text: str) -> bool:
    """By its path, or as a module or package is imported, or as a figure is asked for."""
    spellings = {path.as_posix(), path.as_posix().replace(" ", "%20")}
    whole = "|".join(map(re.escape, spellings))
    patterns = [rf"(?<![\w/.-])(\./|/chapters/|(\.\./)+)?({whole})(?![\w-])"]
    if path.suffix == ".py":
        module = re.escape(path.parts[0].removesuffix(".py"))
        patterns.append(rf"^[ \t]*(from|import) +{module}\b")
    if path.match("figures/*.js"):
        patterns.append(rf"interactive\(\s*['\"]{re.escape(path.stem)}['\"]")
    is_mentioned = path.parts[0].removesuffix(".py") in text or path.stem.split(" ")[0] in text
    return is_mentioned and re.search("|".join(patterns), text, re.M) is not None
