"""Grade answers that were written without sight of the keys, and compare with their labels.

Run with `python -m benchmarks.diagnosis [FILE ...]`. Each answer is handed in as a notebook and
graded as a class's would be, with partial credit. `--out FILE` saves what each one was told, which
is what a judge of the messages needs.
"""

import argparse
import contextlib
import json
import statistics
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path

from autograde.assignment.load import Assignment, load_assignment
from autograde.authoring.verify import grade_source
from autograde.check.examine import aim_for, capture
from autograde.check.examine.apart import examine_apart
from autograde.check.judge import judge
from autograde.check.kernel import Kernel
from autograde.check.verdict import Verdict
from autograde.course import Course
from autograde.intake.work import Cell
from autograde.key.source import executed
from autograde.repair import repair
from autograde.run.executors import Executor
from autograde.run.job import Sandbox
from autograde.scoring.by_key import ByKey
from autograde.scoring.scheme import Machine

ANSWERS = Path(__file__).with_name("answers")


@dataclass(frozen=True)
class Answer:
    id: str
    assignment: str
    function: str
    code: str
    right: bool
    bug: str
    lines: list[int]
    fair: list[float]


@dataclass(frozen=True)
class Graded:
    answer: Answer
    verdict: Verdict
    passes_check: bool

    @property
    def share(self) -> float:
        return self.verdict.score / self.verdict.maximum

    @property
    def is_fair(self) -> bool:
        low, high = self.answer.fair
        return low <= round(self.share, 6) <= high


def read(path: Path) -> Iterator[Answer]:
    for item in json.loads(path.read_bytes()):
        yield Answer(**{name: item.get(name, []) for name in Answer.__annotations__})


def grade(scheme: ByKey, answer: Answer) -> Graded:
    """The answer in a notebook in which all else is left blank."""
    assignment, name = scheme.assignment, answer.function
    code = {assignment.master.answers[name].id: answer.code}
    slots = scheme.notebook.slots
    cells = [Cell(slot.cell_type, code.get(slot.id, slot.released), (slot.id,)) for slot in slots]
    machine = Machine(Executor(1, ""), Sandbox(None, ()))
    findings = scheme.score(repair(assignment.master, cells), {}, machine)
    check = grade_source(assignment.key.visible(name), answer.code)
    return Graded(answer, findings.verdicts[name], check.passed)


def seconds_in_notebook(assignment: Assignment, answer: Answer) -> float:
    """How long a student waits for the check."""
    suite, namespace = assignment.key.visible(answer.function), executed(answer.code)
    start = time.perf_counter()
    outcomes = Kernel().probe(
        suite, namespace, assignment.course.settings.limits.seconds_per_step / 3
    )
    verdict = judge(suite, outcomes)
    if verdict.is_mistaken and (program := capture(namespace, suite.name)):
        examine_apart(program, suite, aim_for(verdict, outcomes))
    return time.perf_counter() - start


def report(graded: list[Graded]) -> None:
    wrong = [one for one in graded if not one.answer.right]
    right = [one for one in graded if one.answer.right]
    marked = [one for one in wrong if one.verdict.lines]
    marks = [(one, line) for one in marked for line in one.verdict.lines]
    _row("right answers with full marks", [one.verdict.passed for one in right])
    _row("wrong answers with less", [not one.verdict.passed for one in wrong])
    _row("check and grade agree", [one.passes_check == one.verdict.passed for one in graded])
    _row("wrong answers in the fair range", [one.is_fair for one in wrong])
    _row("  above it", [not one.is_fair and one.share > one.answer.fair[1] for one in wrong])
    _row("  with no points", [not one.share for one in wrong])
    _row("named by the key", [bool(one.verdict.hints) for one in wrong])
    _row("with a hint or a clue", [bool(one.verdict.hints + one.verdict.clues) for one in wrong])
    _row("with a marked line", [bool(one.verdict.lines) for one in wrong])
    _row(
        "  of which one is labelled", [bool({*m.verdict.lines} & {*m.answer.lines}) for m in marked]
    )
    _row("marked lines that are labelled", [line in one.answer.lines for one, line in marks])


def _row(what: str, results: list[bool]) -> None:
    print(
        f"{what:34} {sum(results):3} of {len(results):3}  {sum(results) / max(len(results), 1):.0%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[ANSWERS / "third.json"])
    parser.add_argument("--out", type=Path)
    parser.add_argument("--time", action="store_true", help="also time each failing check")
    options = parser.parse_args()
    answers = sorted((a for path in options.files for a in read(path)), key=lambda a: a.assignment)
    graded, seconds = [], []
    for name, group in groupby(answers, key=lambda answer: answer.assignment):
        assignment = load_assignment(Course.at(Path.cwd()), name)
        scheme = ByKey(assignment, assignment.master.notebooks[0])
        for answer in group:
            graded.append(grade(scheme, answer))
            if options.time and graded[-1].verdict.is_mistaken:
                with contextlib.suppress(SyntaxError), contextlib.redirect_stdout(None):
                    seconds.append(seconds_in_notebook(scheme.assignment, answer))
    report(graded)
    if seconds:
        _row("failing checks within 2 s", [one <= 2 for one in seconds])
        print(f"median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s")
    if options.out:
        rows = [asdict(one) | {"share": one.share} for one in graded]
        options.out.write_text(json.dumps(rows, indent=1, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    main()
