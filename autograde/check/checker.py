"""The `check` object of an assignment notebook."""

import json
import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from autograde.check import panel
from autograde.check.borrowed import Code
from autograde.check.judge import Sheet, Verdict, judge
from autograde.check.probe import probe

FORMAT = 1  # of NAME.checks.json


class Checker:
    """Checks the exercises of one assignment against the results recorded beside its notebook."""

    def __init__(self, assignment: str) -> None:
        self._assignment, self._folder = assignment, Path.cwd()

    def __call__(self, exercise: str) -> object:
        """Check one function on the visible cases. Use it as the last line of a cell."""
        namespace = sys._getframe(1).f_globals

        def report() -> panel.Panel:
            sheet = self._recorded["exercises"][exercise]
            return panel.exercise(exercise, verdict(sheet, namespace), sheet["section"])

        return _WhenShown(report)

    def summary(self) -> object:
        """Check every function, and say whether the notebook is ready to hand in."""
        namespace = sys._getframe(1).f_globals

        def report() -> panel.Panel:
            sheets = self._recorded["exercises"].items()
            verdicts = {name: verdict(sheet, namespace) for name, sheet in sheets}
            return panel.summary(verdicts, self._written(namespace))

        return _WhenShown(report)

    def hidden(self, exercise: str) -> float:
        """The points on the hidden cases. It needs the key, so it works in a course folder only."""
        from autograde.assignment.kernel import score  # not part of the student pack

        return score(self._folder, self._assignment, exercise, sys._getframe(1).f_globals)

    @cached_property
    def _recorded(self) -> dict[str, Any]:
        path = self._folder / f"{self._assignment}.checks.json"
        if not path.exists() and (self._folder.parent / f"{self._assignment}_key.py").exists():
            from autograde.assignment.kernel import visible  # this is the master notebook

            return visible(self._folder, self._assignment)
        try:
            recorded = json.loads(path.read_bytes())
        except (OSError, ValueError):
            raise _CannotCheck(
                f"The checks need the file {path.name} in the same folder as this notebook, and it "
                "is missing or damaged. Copy it there from the student pack. Your work is not "
                "affected."
            ) from None
        if recorded["format"] > FORMAT:
            raise _CannotCheck("This assignment needs a newer student pack. Install that one.")
        return recorded

    def _written(self, namespace: Mapping[str, Any]) -> dict[str, bool | None]:
        """Whether each written question has an answer in the saved notebook, if that is known."""
        opened = Path(namespace.get("__session__") or namespace.get("__vsc_ipynb_file__", "")).name
        texts = {}
        for name in (f"{self._assignment}.ipynb", opened):
            try:
                cells = json.loads((self._folder / name).read_bytes())["cells"]
            except (OSError, ValueError, KeyError):
                continue
            for cell in cells:
                identity = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
                texts[identity or cell.get("id")] = "".join(cell["source"]).strip()
        return {
            name: texts[name] not in ("", blank.strip()) if name in texts else None
            for name, blank in self._recorded["written"].items()
        }


def verdict(sheet: Sheet, namespace: Mapping[str, Any]) -> Verdict:
    """Probe and judge a function that lives in this kernel."""
    borrowed = Code(namespace.get("_ih", [])).borrowed(sheet["name"], sheet["forbidden"])
    return judge(sheet, probe(namespace, sheet["name"], sheet["cases"]), borrowed)


class _CannotCheck(Exception):
    pass


class _WhenShown:
    """Runs a check only if it is the value of its cell.

    In the graded notebook the hidden test follows it in the same cell and is that value instead,
    so a failing visible check cannot wipe out partial credit.
    """

    def __init__(self, report: Callable[[], panel.Panel]) -> None:
        self._report = report

    def _panel(self) -> panel.Panel:
        try:
            return self._report()
        except _CannotCheck as error:
            return panel.Panel("", "", str(error))

    def __repr__(self) -> str:
        shown = self._panel()
        return shown.text or shown.complaint

    def _ipython_display_(self) -> None:
        from IPython.display import display  # only IPython calls this method

        shown = self._panel()
        if shown.html:
            display({"text/html": shown.html, "text/plain": shown.text}, raw=True)
        if shown.complaint:  # stderr fails nbgrader's Validate, yet lets "Run All" go on
            print(shown.complaint, file=sys.stderr, flush=True)
