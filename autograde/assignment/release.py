"""The student version of an assignment, and the pack that students download."""

import io
import json
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import autograde
import lib
from autograde.assignment.master import Master
from autograde.check.checker import FORMAT
from autograde.record import gradebook as record

PACK = "student-pack"


def student_files(master: Master) -> dict[str, bytes]:
    """What a student receives for one assignment, by path. The gradebook is not touched."""
    with tempfile.TemporaryDirectory() as folder:
        generated = record.generate(master, Path(folder)) / master.path.name
        notebook = json.loads(generated.read_bytes())
    for cell in notebook["cells"]:
        if "experiment" in cell["metadata"].get("tags", []):
            # With unfinished answers it fails, and "Run All" should still reach the summary.
            cell["metadata"]["tags"].append("raises-exception")
    checks = {
        "format": FORMAT,
        "exercises": {name: master.key.visible(name) for name in master.tests},
        "written": {slot.id: slot.released for slot in master.slots if slot.kind == "written"},
    }
    return master.side_files() | {
        master.path.name: (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode(),
        f"{master.name}.checks.json": json.dumps(checks, separators=(",", ":")).encode(),
    }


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
    return zipped((f"{PACK}/{path}", data) for path, data in sorted(contents.items()))


def zipped(contents: Iterable[tuple[str, bytes]]) -> bytes:
    """An archive that is the same, byte for byte, whenever its contents are."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in contents:
            entry = zipfile.ZipInfo(path, (2020, 1, 1, 0, 0, 0))
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _tree(prefix: str, folder: Path) -> dict[str, bytes]:
    paths = [path for path in folder.rglob("*.*") if path.is_file() and path.suffix != ".pyc"]
    return {f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}
