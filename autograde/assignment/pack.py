"""The pack that students download."""

import json
from collections.abc import Mapping
from pathlib import Path
from string import Template

import autograde
import lib
from autograde import files
from autograde.course import edition
from autograde.course.cover import Cover, cover_of

PACK = "student-pack"


def pack(assignments: Mapping[str, Mapping[str, bytes]], root: Path) -> bytes:
    """A zip of the assignments and the chapters, with `lib` and the visible checks to install."""
    engine = Path(autograde.__path__[0])
    contents = {
        f"{name}/{path}": data for name, own in assignments.items() for path, data in own.items()
    }
    contents |= edition.together(root, assignments)
    contents |= _tree("support/lib", Path(lib.__path__[0]))
    for figure in root.glob("chapters/figures/*.js"):  # for students who run the chapters
        contents[f"support/lib/page/figures/{figure.name}"] = figure.read_bytes()
    contents["support/lib/page/_edition.py"] = b"STUDENT_PACK = True\n"
    contents |= _tree("support/autograde/check", engine / "check")
    contents["support/autograde/__init__.py"] = b""
    cover = cover_of(root)
    contents["pyproject.toml"] = _metadata(cover)
    contents["README.md"] = _readme(cover, edition.folder_name(root))
    for source, name in (("LICENSE", "LICENSE"), ("chapters/data.md", "support/DATA.md")):
        if (root / source).is_file():
            contents[name] = (root / source).read_bytes()
    return files.zipped((f"{PACK}/{path}", data) for path, data in sorted(contents.items()))


def _readme(cover: Cover, chapters: str) -> bytes:
    byline = f"\nBy {cover.author}\n" if cover.author else ""
    return _filled("pack.md", title=cover.title, byline=byline, chapters=chapters)


def _metadata(cover: Cover) -> bytes:
    description = _quoted(f"The library and the visible checks of {cover.title}")
    authors = f"[{{ name = {_quoted(cover.author)} }}]" if cover.author else "[]"
    return _filled("pack.toml", description=description, authors=authors)


def _quoted(text: str) -> str:
    """A string as TOML writes it, which is as JSON does."""
    return json.dumps(text, ensure_ascii=False)


def _filled(template: str, **values: str) -> bytes:
    path = Path(autograde.__path__[0]) / "templates" / template
    return Template(path.read_text(encoding="utf-8")).substitute(values).encode()


def _tree(prefix: str, folder: Path) -> dict[str, bytes]:
    paths = [path for path in folder.rglob("*.*") if path.is_file() and path.suffix != ".pyc"]
    return {f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}
