"""The `check` object of an assignment notebook."""

import json
import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from autograde.check import checks_file, panel
from autograde.check.borrowed import Code
from autograde.check.checks_file import CannotCheck, VisibleChecks
from autograde.check.judge import Verdict, judge
from autograde.check.probe import probe
from autograde.check.suite import Suite

Namespace = Mapping[str, Any]


class SuiteSource(Protocol):
    """An assignment's key, as a notebook inside the course folder needs it.

    The full project offers one as the entry point `autograde.keys`. The student pack has none.
    """

    def visible_checks(self) -> VisibleChecks: ...

    def hidden(self, exercise: str, *, hints: bool) -> Suite: ...


class Checker:
    """Checks the exercises of one assignment against the results recorded beside its notebook."""

    def __init__(self, assignment: str) -> None:
        self._assignment = assignment
        self._folder = Path.cwd()

    def __call__(self, exercise: str) -> object:
        """Check one function on the visible cases. Use it as the last line of a cell."""
        namespace = sys._getframe(1).f_globals

        def make_panel() -> panel.Panel:
            verdict = _verdict(self._visible.suites[exercise], namespace)
            return panel.exercise(exercise, verdict, self._visible.sections[exercise])

        return _WhenShown(make_panel)

    def summary(self) -> object:
        """Check every function, and say whether the notebook is ready to hand in."""
        namespace = sys._getframe(1).f_globals

        def make_panel() -> panel.Panel:
            suites = self._visible.suites
            verdicts = {name: _verdict(suite, namespace) for name, suite in suites.items()}
            return panel.summary(verdicts, self._written(namespace))

        return _WhenShown(make_panel)

    def hidden(self, exercise: str) -> float:
        """The points on the hidden cases. It needs the key, so it works in a course folder only.

        The result is the plain float that nbgrader reads as partial credit.
        """
        from IPython.utils.capture import capture_output  # the visible checks do without IPython

        suite = self._key.hidden(exercise, hints=False)
        with capture_output():  # what the function prints would give away the hidden inputs
            return _verdict(suite, sys._getframe(1).f_globals).score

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


def _verdict(suite: Suite, namespace: Namespace) -> Verdict:
    """Probe and judge a function that lives in this kernel."""
    history = namespace.get("_ih", [])
    borrowed = Code(history).borrowed(suite.name, suite.forbidden)
    return judge(suite, probe(namespace, suite.name, suite.calls), borrowed)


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


class _WhenShown:
    """Runs a check only if it is the value of its cell.

    In the graded notebook the hidden test follows it in the same cell and is that value instead,
    so a failing visible check cannot wipe out partial credit.
    """

    def __init__(self, make_panel: Callable[[], panel.Panel]) -> None:
        self._make_panel = make_panel

    def _panel(self) -> panel.Panel:
        try:
            return self._make_panel()
        except CannotCheck as error:
            return panel.Panel(html="", text="", complaint=str(error))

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
