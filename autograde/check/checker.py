"""The `check` object of an assignment notebook."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from autograde.check import checks_file, panel
from autograde.check.checks_file import CannotCheck, VisibleChecks
from autograde.check.examine import Finding, Program, aim_for, capture
from autograde.check.judge import judge
from autograde.check.kernel import CannotRun, Kernel, Namespace, imported_files, is_own
from autograde.check.listing import Listing
from autograde.check.plain import decode, in_format_1
from autograde.check.probe import probe
from autograde.check.suite import Outcome, Suite
from autograde.check.verdict import Verdict
from autograde.check.words import in_code, joined


class SuiteSource(Protocol):
    """An assignment's key, as a notebook inside the course folder needs it.

    The full project offers one as the entry point `autograde.keys`. The student pack has none.
    """

    def visible_checks(self) -> VisibleChecks: ...

    def hidden(self, exercise: str, *, hints: bool) -> Suite: ...

    def counts(self, exercise: str) -> bool: ...


@dataclass(frozen=True)
class _Checked:
    """An exercise as it stood when its check ran."""

    version: object
    verdict: Verdict
    is_final: bool  # the grader comes back at the end to a blank, and to what lacks a name


class Checker:
    """Checks the exercises of one assignment against the results recorded beside its notebook."""

    _kernel = Kernel()

    def __init__(self, assignment: str) -> None:
        self._assignment = assignment
        self._folder = Path.cwd()
        self._checked: dict[str, _Checked] = {}

    def __call__(self, exercise: str) -> object:
        """Check one answer on the visible cases. Use it as the last line of a cell."""
        namespace = sys._getframe(1).f_globals
        return WhenShown(lambda: self._exercise_panels(exercise, namespace))

    def summary(self) -> object:
        """Say whether the notebook is ready to hand in."""
        namespace = sys._getframe(1).f_globals
        return WhenShown(lambda: [self._summary_panel(namespace)])

    def hidden(self, exercise: str) -> float:
        """The points on the hidden cases. It needs the key, so it works in a course folder only.

        The result is the plain float that nbgrader reads as partial credit.
        """
        from IPython.utils.capture import capture_output  # the visible checks do without IPython

        if not self._key.counts(exercise):
            return 0.0
        suite = self._key.hidden(exercise, hints=False)
        namespace = sys._getframe(1).f_globals
        with capture_output():  # what the function prints would give away the hidden inputs
            return judge(suite, probe(namespace, exercise, suite.calls, suite.forbidden)).score

    def _exercise_panels(self, name: str, namespace: Namespace) -> Iterator[panel.Panel]:
        """The verdict, and then the same with more and more of what the student's code shows."""
        suite = self._suite(name)
        self._checked.pop(name, None)
        if obstacle := self._kernel.why_not_ready(namespace, suite):
            yield panel.not_checked(name, obstacle)
            return
        outcomes, section = self._outcomes(suite, namespace), self._visible.sections.get(name)
        verdict = judge(suite, outcomes)
        lacks_a_name = any("NameError" in outcome.error for outcome in outcomes)
        is_final = verdict.attempted and not lacks_a_name
        self._checked[name] = _Checked(_version(suite, namespace), verdict, is_final)
        verdict = self._with_advice(verdict, name, namespace)
        if suite.form:
            picked = suite.form.picked(decode(outcomes[0].value)) if suite.form.options else []
            yield panel.variable(name, verdict, picked, section)
            return
        yield panel.exercise(name, verdict, [], section)
        if verdict.is_mistaken and (program := capture(namespace, name)):
            aim = aim_for(verdict, outcomes)
            for finding in self._kernel.examine(program, replace(suite, mistakes=()), aim):
                told = replace(verdict, clues=[*verdict.clues, *finding.sentences])
                yield panel.exercise(name, told, _listings(program, finding), section)

    def _with_advice(self, verdict: Verdict, name: str, namespace: Namespace) -> Verdict:
        advice = ""
        if not verdict.attempted:
            advice = self._kernel.if_blank
        elif verdict.is_borrowed and not is_own(namespace[name], namespace):
            advice = self._kernel.if_replaced
        return replace(verdict, problem=f"{verdict.problem} {advice}".strip())

    def _summary_panel(self, namespace: Namespace) -> panel.Panel:
        """The grader's rule: an answer counts as it stands when its check runs."""
        verdicts, rewritten, late = {}, [], []
        for name, suite in self._visible.suites.items():
            checked, now = self._checked.get(name), namespace.get(name)
            if checked and checked.is_final:
                verdicts[name] = checked.verdict
                is_theirs = suite.form or is_own(now, namespace)
                if is_theirs and _version(suite, namespace) != checked.version:
                    rewritten.append(name)
            else:
                with contextlib.suppress(CannotRun):
                    verdicts[name] = judge(suite, self._outcomes(suite, namespace))
                    if checked and verdicts[name].passed:
                        late.append(name)
        remarks = panel.Remarks(rewritten, late, imported_files(self._folder), self._kernel.saving)
        variables = [name for name, suite in self._visible.suites.items() if suite.form]
        return panel.summary(verdicts, variables, self._written(namespace), remarks)

    def _outcomes(self, suite: Suite, namespace: Namespace) -> list[Outcome]:
        outcomes = self._kernel.probe(suite, namespace, self._visible.seconds)
        if self._visible.format == 1:
            return [replace(one, value=in_format_1(one.value)) for one in outcomes]
        return outcomes

    def _suite(self, name: str) -> Suite:
        suites = self._visible.suites
        if not isinstance(name, str) or name not in suites:
            example = f'check("{next(iter(suites))}")'
            raise CannotCheck(
                f"Give the name of an exercise, in quotes, as in {example}. "
                f"This assignment has {joined(map(in_code, suites))}."
            )
        return suites[name]

    @cached_property
    def _key(self) -> SuiteSource:
        from importlib.metadata import entry_points  # slow to import, and students never need it

        for entry in entry_points(group="autograde.keys"):
            return entry.load()(self._folder, self._assignment)
        raise CannotCheck("The key cannot be read here. Install the whole project, not the pack.")

    @cached_property
    def _visible(self) -> VisibleChecks:
        path = self._folder / checks_file.file_name(self._assignment)
        is_master = (self._folder.parent / f"{self._assignment}_key.py").exists()
        if is_master and not path.exists():
            return self._key.visible_checks()
        return checks_file.read(path)

    def _written(self, namespace: Namespace) -> dict[str, bool | None]:
        """Whether each written question has an answer in the saved notebook, if that is known."""
        opened = namespace.get("__session__") or namespace.get("__vsc_ipynb_file__", "")
        texts = _saved_texts(self._folder / f"{self._assignment}.ipynb")
        texts |= _saved_texts(self._folder / Path(opened).name)
        return {
            name: texts[name] not in ("", blank.strip()) if name in texts else None
            for name, blank in self._visible.written.items()
        }


def _listings(program: Program, finding: Finding) -> list[Listing]:
    """The functions with a marked line."""
    listings = []
    for name in dict.fromkeys(mark.function for mark in finding.marks):
        first = program.first_lines[name]
        lines = [first + mark.line - 1 for mark in finding.marks if mark.function == name]
        listings.append(Listing(program.sources[name], lines, first))
    return listings


def _version(suite: Suite, namespace: Namespace) -> object:
    """Something that changes when the answer does, but not when its cell is only run again."""
    if suite.form:
        return repr(probe(namespace, suite.name, suite.calls))
    return _code(namespace.get(suite.name))


def _code(function: object) -> object:
    if isinstance(function, type):
        return [one.__code__ for one in vars(function).values() if hasattr(one, "__code__")]
    return getattr(function, "__code__", function)


def _saved_texts(notebook: Path) -> dict[str, str]:
    """The text of each cell by its id. Empty if the file is no notebook."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
    except (OSError, ValueError, KeyError):
        return {}
    texts = {}
    for cell in cells:
        grade_id = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
        texts[grade_id or cell.get("id")] = "".join(cell["source"]).strip()
    return texts


class WhenShown:
    """Runs a check only if it is the value of its cell.

    In the graded notebook the hidden test follows it in the same cell and is that value instead,
    so a failing visible check cannot wipe out partial credit.
    """

    def __init__(self, make_panels: Callable[[], Iterable[panel.Panel]]) -> None:
        self._make_panels = make_panels

    def panels(self) -> Iterator[panel.Panel]:
        """Each takes the place of the one before."""
        try:
            yield from self._make_panels()
        except CannotCheck as error:
            yield panel.Panel(html="", text="", complaint=str(error))

    def __repr__(self) -> str:
        *_, shown = self.panels()
        return shown.text or shown.complaint

    def _ipython_display_(self) -> None:
        from IPython.display import display  # only IPython calls this method

        *_, shown = self.panels()
        if shown.html:
            display({"text/html": shown.html, "text/plain": shown.text}, raw=True)
        if shown.complaint:  # stderr fails nbgrader's Validate, yet lets "Run All" go on
            print(shown.complaint, file=sys.stderr, flush=True)
