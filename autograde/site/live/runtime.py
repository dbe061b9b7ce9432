"""Where a page gets Python: from Pyodide's own distribution, or from a copy in the site."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from autograde import files
from autograde.errors import CourseError

PYODIDE = "314.0.8"
OFFICIAL = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"
HOSTED = f"python/{PYODIDE}"  # in the site

_NUMPY = "2.6.0"
_PLATFORM = "pyemscripten_2026_0_wasm32"
_RUNTIME_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_NOTICE = f"""\
Pyodide {PYODIDE}, unchanged but for NumPy's entry in its lock file. It is under the Mozilla Public
License 2.0, and its source, with the licences of what it contains, is at
https://github.com/pyodide/pyodide. NumPy {_NUMPY} has its licences inside its wheel.
"""


@dataclass(frozen=True)
class Package:
    """A file as its makers publish it, and the command that brings it to the current folder."""

    file: str
    sha256: str
    command: tuple[str, ...]


_PYODIDE_PACKAGE = Package(
    f"pyodide-{PYODIDE}.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    ("npm", "pack", "--ignore-scripts", f"pyodide@{PYODIDE}"),
)
_NUMPY_PACKAGE = Package(
    f"numpy-{_NUMPY}-cp314-cp314-{_PLATFORM}.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    (sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:")
    + (f"--platform={_PLATFORM}", "--python-version=3.14", f"numpy=={_NUMPY}"),
)


def host(site: Path, cache: Path) -> None:
    """Put the runtime and NumPy in the site. Each is downloaded once, to `cache`."""
    runtime, wheel = (_fetched(one, cache) for one in (_PYODIDE_PACKAGE, _NUMPY_PACKAGE))
    contents = {name: _member(runtime, name) for name in _RUNTIME_FILES}
    lock = json.loads(_member(runtime, "pyodide-lock.json"))
    ours = {"version": _NUMPY, "file_name": wheel.name, "sha256": _NUMPY_PACKAGE.sha256}
    lock["packages"]["numpy"] |= ours
    contents["pyodide-lock.json"] = json.dumps(lock).encode()
    contents |= {wheel.name: wheel.read_bytes(), "NOTICE.txt": _NOTICE.encode()}
    for name, data in contents.items():
        files.write(site / HOSTED / name, data)


def withdraw(site: Path) -> None:
    shutil.rmtree((site / HOSTED).parent, ignore_errors=True)


def _member(archive: Path, name: str) -> bytes:
    with tarfile.open(archive) as package:
        member = package.extractfile(f"package/{name}")
        assert member, "the archive's digest was checked"
        return member.read()


def _fetched(package: Package, cache: Path) -> Path:
    kept = cache / package.file
    if not kept.is_file():
        files.write(kept, _downloaded(package, kept))
    if hashlib.sha256(kept.read_bytes()).hexdigest() != package.sha256:
        raise CourseError(f"{kept} is not the file that its makers published. Delete it and retry.")
    return kept


def _downloaded(package: Package, kept: Path) -> bytes:
    name, *arguments = package.command
    other_way = f"Or download that file elsewhere, and put it in {kept.parent}."
    program = shutil.which(name)
    if not program:
        raise CourseError(
            f"--host-python needs {name}, which comes with Node.js, to fetch {package.file}. "
            f"Install it. {other_way}"
        )
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            cause = "\n".join(done.stderr.strip().splitlines()[-5:])
            raise CourseError(
                f"{package.file} could not be downloaded:\n{cause}\n"
                f"Check the network, and try again. {other_way}"
            )
        return Path(folder, package.file).read_bytes()
