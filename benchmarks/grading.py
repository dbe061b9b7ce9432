"""Grade a simulated class with `course grade` and with `nbgrader autograde`, on the same files.

Times are of the whole command, start-up included. Memory is the peak of the summed proportional
set size of the command and all its descendants. Run with `python -m benchmarks.grading`.
"""

import contextlib
import csv
import random
import shutil
import statistics
import subprocess
import sysconfig
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import psutil
import typer
from nbgrader.api import Gradebook

from autograde.assignment.load import load_assignment
from autograde.authoring import simulate
from autograde.course import Course
from benchmarks import weather

SCRIPTS = Path(sysconfig.get_path("scripts"))
_RUNS = 2


class Cohort(NamedTuple):
    """A simulated class. Student number n makes `n % (most_mistakes + 1)` mistakes."""

    assignment: str
    size: int
    most_mistakes: int


COHORTS = {
    "correct": Cohort("ps4_logistic", 60, 0),
    "mixed": Cohort("ps4_logistic", 100, 4),
    "ordinary": Cohort(weather.NAME, 60, 2),
}


def new_course(root: Path, cohort: Cohort, students: range) -> Path:
    """A course with the release made, and a distinct submission from each student."""
    source, name = Course.at(Path.cwd()), cohort.assignment
    if name == weather.NAME:
        weather.write_master(root / "solutions")
    else:
        shutil.copytree(source.solutions / name, root / "solutions" / name)
        shutil.copy(source.solutions / f"{name}_key.py", root / "solutions")
    shutil.copy(source.root / "nbgrader_config.py", root)
    (root / "chapters").symlink_to(source.root / "chapters")
    subprocess.run([SCRIPTS / "course", "release", name], cwd=root, check=True, capture_output=True)
    assignment = load_assignment(Course.at(root), name)
    write = (
        weather.random_code if name == weather.NAME else partial(simulate.random_code, assignment)
    )
    for number in students:
        code = write(random.Random(number), number % (cohort.most_mistakes + 1))
        code = {exercise: f"{text}  # by student {number}" for exercise, text in code.items()}
        notebooks = simulate.hand_in_of(assignment.master, code, f"Simulated answer {number}.")
        simulate.hand_in(root / "classroom" / "submitted", f"s{number:04}", name, notebooks)
    return root


def measure(command: list[str], *folders: Path, weighs: bool = False) -> tuple[float, float]:
    """Run the command in all the folders at once. Returns seconds and peak megabytes.

    Finding the memory takes CPU time from the command, so that is done only if it `weighs`.
    """
    line, quiet = [str(SCRIPTS / command[0]), *command[1:]], subprocess.DEVNULL
    start, peak, sampled = time.perf_counter(), 0, 0.0
    runs = [psutil.Popen(line, cwd=folder, stdout=quiet, stderr=quiet) for folder in folders]
    while any(run.poll() is None for run in runs):
        if weighs and time.perf_counter() > sampled + 1:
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


def grade(cohort: Cohort, prepared: Path, weighs: bool = False) -> tuple[float, dict[str, float]]:
    """The seconds that `course grade` takes in a copy of the course, and the scores."""
    folder = prepared.with_name("graded")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(prepared, folder, symlinks=True)
    seconds, megabytes = measure(["course", "grade", cohort.assignment], folder, weighs=weighs)
    with (folder / f"classroom/grades/{cohort.assignment}.csv").open(encoding="utf-8") as file:
        scores = {row["student"]: float(row["auto_score"]) for row in csv.DictReader(file)}
    each = 1000 * seconds / len(scores)
    memory = f", {megabytes:.0f} MB" if weighs else ""
    print(f"  ours, {len(scores)}: {seconds:.1f} s, {each:.0f} ms each{memory}")
    return seconds, scores


def compare(cohort: Cohort, top: Path, processes: int) -> None:
    """Ours runs before and after nbgrader, since a machine's speed wanders. The median counts.

    Several nbgrader processes each get a part of the class and a gradebook of their own.
    """
    prepared = new_course(top / "prepared", cohort, range(cohort.size))
    parts = [range(first, cohort.size, processes) for first in range(processes)]
    folders = [new_course(top / f"theirs-{part.start}", cohort, part) for part in parts]
    runs = [grade(cohort, prepared) for _ in range(_RUNS)]
    theirs, _ = measure(["nbgrader", "autograde", cohort.assignment], *folders)
    runs += [grade(cohort, prepared) for _ in range(_RUNS)]
    if any(scores != nbgrader_scores(cohort.assignment, *folders) for _, scores in runs):
        raise RuntimeError("nbgrader's scores differ from ours.")
    ours = statistics.median(seconds for seconds, _ in runs)
    print(f"  nbgrader: {theirs:.1f} s, {theirs / ours:.1f} × our {ours:.1f} s, same scores")


def main(
    only: Annotated[str, typer.Option(help=f"One of {', '.join(COHORTS)} and large.")] = "",
    large: Annotated[int, typer.Option(help="The size of a large class; 0 for none.")] = 1000,
    processes: Annotated[int, typer.Option(help="Of nbgrader, side by side.")] = 1,
) -> None:
    for label, cohort in COHORTS.items():
        if only in ("", label):
            print(f"The {label} class:")
            with tempfile.TemporaryDirectory() as folder:
                compare(cohort, Path(folder), processes)
    if large and only in ("", "large"):
        print("The mixed class, with its memory, and then larger:")
        mixed = COHORTS["mixed"]
        for size in (mixed.size, large):
            with tempfile.TemporaryDirectory() as folder:
                grade(mixed, new_course(Path(folder, "prepared"), mixed, range(size)), weighs=True)


if __name__ == "__main__":
    typer.run(main)
