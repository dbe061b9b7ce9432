"""Install a student pack and work through it as a student does, on Linux, macOS or Windows.

    python tests/install/student.py classroom/student-pack.zip

It uses the standard library alone, because the grader does not run on every one of them.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
READY = "Ready to hand in"


def run(*line, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        line, cwd=cwd, env=environment, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment_with(folder, requirement):
    """Install into a new environment, at the locked versions, and give its folder of programs."""
    run(sys.executable, "-m", "venv", folder / "env", cwd=folder)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    options = ["--prefer-binary", "--no-compile", "--constraint", ROOT / "requirements.txt"]
    run(scripts / "python", "-m", "pip", "install", *options, requirement, cwd=folder)
    return scripts


def type_in_the_answers(path):
    """Fill the answer cells of a released notebook from its master."""
    master = json.loads((ROOT / "solutions" / path.stem / path.name).read_bytes())
    notebook = json.loads(path.read_bytes())
    for cell, model in zip(notebook["cells"], master["cells"], strict=True):
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            lines = "".join(model["source"]).split("\n")
            cell["source"] = "\n".join(line for line in lines if " SOLUTION" not in line)
    path.write_text(json.dumps(notebook, ensure_ascii=False), encoding="utf-8")


def outputs(scripts, path):
    """Run all cells of a notebook, and give what they show."""
    run(scripts / "jupyter-nbconvert", "--execute", "--inplace", path.name, cwd=path.parent)
    return json.dumps([cell.get("outputs") for cell in json.loads(path.read_bytes())["cells"]])


def work_through(archive, folder):
    with zipfile.ZipFile(archive) as contents:
        contents.extractall(folder / "Übungen 1")
    pack = folder / "Übungen 1" / "student-pack"
    scripts = environment_with(folder, pack)
    installed = run(scripts / "python", "-m", "pip", "freeze", cwd=pack).lower()
    for name in ("nbgrader", "sphinx", "racer", "pydantic"):
        assert name not in installed, f"The pack installs {name}."

    assignments = [path.parent.name for path in sorted(pack.glob("*/*.checks.json"))]
    assert assignments, "The pack holds no assignment."
    for name in assignments:
        notebook = pack / name / f"{name}.ipynb"
        type_in_the_answers(notebook)
        shown = outputs(scripts, notebook)
        assert READY in shown, f"The model solution of {name} does not pass: {shown[-3000:]}"
        print(f"{name}: {READY}")

    shown = outputs(scripts, pack / "chapters" / "08_logistic_regression.ipynb")
    assert "fp-interactive" in shown, "The chapter shows no interactive figure."
    assert "Solution to 8.1: output" in shown, "The chapter does not fold its solutions' output."


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        work_through(Path(sys.argv[1]), Path(temporary))
