"""Grade a simulated class with `course grade` and with `nbgrader autograde`, on the same files.

Times are of the whole command, start-up included. Memory is the peak of the summed proportional
set size of the command and all its descendants. Run with `python -m benchmarks.grading`.
"""

import contextlib
import csv
import random
import shutil
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import Annotated

import psutil
import typer
from nbgrader.api import Gradebook

from autograde.assignment.load import load_assignment
from autograde.authoring import simulate
from autograde.course import Course

SCRIPTS = Path(sysconfig.get_path("scripts"))


def new_course(root: Path, name: str, students: range) -> Path:
    """A course with the release made, and a distinct submission from each student."""
    source = Course.at(Path.cwd())
    shutil.copytree(source.solutions, root / "solutions")
    shutil.copy(source.root / "nbgrader_config.py", root)
    (root / "chapters").symlink_to(source.root / "chapters")
    subprocess.run([SCRIPTS / "course", "release", name], cwd=root, check=True, capture_output=True)
    assignment = load_assignment(source, name)
    master = assignment.master
    for number in students:
        code = simulate.random_code(assignment, random.Random(number), mistakes=number % 5)
        code = {exercise: f"{text}  # by student {number}" for exercise, text in code.items()}
        notebook = simulate.hand_in_of(master, code, f"Simulated answer {number}.")
        simulate.hand_in(root / "classroom" / "submitted", f"s{number:04}", name, notebook)
    return root


def measure(command: list[str], *folders: Path) -> tuple[float, float]:
    """Run the command in all the folders at once. Returns seconds and peak megabytes."""
    line, quiet = [str(SCRIPTS / command[0]), *command[1:]], subprocess.DEVNULL
    start, peak, sampled = time.perf_counter(), 0, 0.0
    runs = [psutil.Popen(line, cwd=folder, stdout=quiet, stderr=quiet) for folder in folders]
    while any(run.poll() is None for run in runs):
        if time.perf_counter() > sampled + 1:
            sampled = time.perf_counter()
            peak = max(peak, sum(_memory(run) for run in runs))
        time.sleep(0.02)
    if any(run.returncode for run in runs):
        raise RuntimeError(f"{' '.join(command)} failed.")
    return time.perf_counter() - start, peak / 2**20


def _memory(run: psutil.Process) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):  # any of them may end meanwhile
        for process in [run, *run.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


def nbgrader_scores(name: str, *folders: Path) -> dict[str, float]:
    scores: dict[str, float] = {}
    for folder in folders:
        with Gradebook(f"sqlite:///{folder}/classroom/gradebook.db") as book:
            scores |= {s.student_id: s.code_score for s in book.assignment_submissions(name)}
    return scores


def main(
    name: str = "ps4_logistic",
    size: int = 100,
    large: Annotated[int, typer.Option(help="The size of a second class; 0 for none.")] = 1000,
    peer: Annotated[bool, typer.Option(help="Also time nbgrader.")] = True,
) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        top = Path(temporary)
        ours = {}
        for count in filter(None, (size, large)):
            folder = new_course(top / f"ours-{count}", name, range(count))
            ours[count], megabytes = measure(["course", "grade", name], folder)
            each = 1000 * ours[count] / count
            print(f"ours, {count}: {ours[count]:.1f} s, {each:.0f} ms each, {megabytes:.0f} MB")
        with (top / f"ours-{size}/classroom/grades/{name}.csv").open(encoding="utf-8") as file:
            expected = {row["student"]: float(row["auto_score"]) for row in csv.DictReader(file)}

        # Two nbgrader processes each get half the class and a gradebook of their own.
        for processes in (1, 2) if peer else ():
            parts = [range(first, size, processes) for first in range(processes)]
            folders = [new_course(top / f"{processes}-{p.start}", name, p) for p in parts]
            seconds, _ = measure(["nbgrader", "autograde", name], *folders)
            if nbgrader_scores(name, *folders) != expected:
                raise RuntimeError("nbgrader's scores differ from ours.")
            ratio = seconds / ours[size]
            print(
                f"nbgrader × {processes}, {size}: {seconds:.1f} s, {ratio:.1f} × ours, same scores"
            )


if __name__ == "__main__":
    typer.run(main)
