"""The pack that students download."""

from collections.abc import Mapping
from pathlib import Path

import autograde
import lib
from autograde import files

PACK = "student-pack"


def pack(assignments: Mapping[str, Mapping[str, bytes]], root: Path) -> bytes:
    """A zip of the assignments, `lib`, the visible checks' code, and the files to install them."""
    engine = Path(autograde.__path__[0])
    contents = {
        f"{name}/{path}": data for name, own in assignments.items() for path, data in own.items()
    }
    contents |= _tree("support/lib", Path(lib.__path__[0]))
    contents["support/lib/page/_edition.py"] = b"STUDENT_PACK = True\n"
    contents |= _tree("support/autograde/check", engine / "check")
    contents["support/autograde/__init__.py"] = b""
    contents["pyproject.toml"] = (engine / "templates" / "pack.toml").read_bytes()
    contents["README.md"] = (engine / "templates" / "pack.md").read_bytes()
    for source, name in (("LICENSE", "LICENSE"), ("chapters/data.md", "support/DATA.md")):
        if (root / source).is_file():
            contents[name] = (root / source).read_bytes()
    return files.zipped((f"{PACK}/{path}", data) for path, data in sorted(contents.items()))


def _tree(prefix: str, folder: Path) -> dict[str, bytes]:
    paths = [path for path in folder.rglob("*.*") if path.is_file() and path.suffix != ".pyc"]
    return {f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}
