"""Run a notebook's cells from the top, statement by statement, as the grader does."""

import ast
import contextlib
import json
import re
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from autograde.check.browser import pictures
from autograde.check.browser.kernel import PageKernel
from autograde.check.browser.packages import Absences, Absent
from autograde.check.browser.page import Page
from autograde.check.checker import Checker, WhenShown
from autograde.check.examine.program import remember
from autograde.check.kernel import FirstLines
from autograde.check.probe import without_warnings

_MOST_LINES = 200  # that a statement may print
_FOR_JUPYTER_ONLY = re.compile(r"^[%!]", flags=re.M)


@dataclass(frozen=True)
class Cell:
    name: str
    source: str
    seconds: float  # for each statement
    is_shown: bool  # of any other cell, the student hears only that it failed


def run(request: str, post: Callable[[str], None], set_alarm: Callable[[float], None]) -> None:
    """The worker's way in. `request` has the cells as JSON, and all that they show is posted."""
    session = _Session(Page(post, set_alarm))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*non-interactive")  # from `plt.show()`
        for cell in json.loads(request):
            if not session.run(Cell(**cell)):
                break


class _Session:
    def __init__(self, page: Page) -> None:
        self._page, self._absences = page, Absences()
        self._namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
        Checker._kernel = PageKernel(page, self._absences)

    def run(self, cell: Cell) -> bool:
        """Whether there is any sense in going on to the next cell."""
        self._page.send("cell", name=cell.name)
        try:
            statements = _statements(cell)
        except (SyntaxError, ValueError) as error:
            self._report(cell, "".join(traceback.format_exception_only(error)))
            return not cell.is_shown
        for statement in statements:
            self._attempt(cell, statement, is_last=statement is statements[-1])
        drawn, is_left_out = pictures.take(), pictures.were_left_out()
        if cell.is_shown:
            self._page.send("pictures", drawn=drawn, is_left_out=is_left_out)
        return True

    def _attempt(self, cell: Cell, statement: ast.stmt, is_last: bool) -> None:
        try:
            with self._printing(cell), self._page.interrupted_after(cell.seconds):
                value = self._execute(cell, statement)
                if is_last and value is not None and not isinstance(value, WhenShown):
                    print(repr(value))
            if is_last and isinstance(value, WhenShown):
                with self._printing(cell), without_warnings():
                    self._check(cell, value)
        except BaseException as error:
            package = str(error) if isinstance(error, Absent) else self._absence_behind(error)
            if not package:
                self._report(cell, _described(error, cell), type(error))
                return
            self._absences.note(statement, package)
            if cell.is_shown:
                self._page.send("absent", package=package)

    @contextlib.contextmanager
    def _printing(self, cell: Cell) -> Iterator[None]:
        printed = FirstLines(_MOST_LINES)
        try:
            with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
                yield
        finally:
            if cell.is_shown and printed.summary():
                self._page.send("printed", text=printed.summary())

    def _execute(self, cell: Cell, statement: ast.stmt) -> object:
        if isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), _file(cell), "eval")
        else:
            code = compile(ast.Module([statement], []), _file(cell), "exec")
        return eval(code, self._namespace)

    def _check(self, cell: Cell, check: WhenShown) -> None:
        for panel in check.panels():
            if not cell.is_shown:
                return  # the summary needs its verdict only
            if panel.html:
                self._page.send("panel", html=panel.html, passed=not panel.complaint)
            else:
                self._report(cell, panel.complaint)

    def _absence_behind(self, error: BaseException) -> str:
        is_candidate = isinstance(error, ModuleNotFoundError | NameError)
        return self._absences.behind(str(error)) if is_candidate else ""

    def _report(self, cell: Cell, text: str, kind: type[BaseException] = Exception) -> None:
        """A blank answer or a failed test further up is no news."""
        if cell.is_shown:
            self._page.send("error", text=text.strip("\n"), is_blank=kind is NotImplementedError)
        elif kind not in (NotImplementedError, AssertionError):
            self._page.send("above", name=cell.name, text=text.strip().splitlines()[-1])


def _file(cell: Cell) -> str:
    return f"cell {cell.name}"


def _statements(cell: Cell) -> list[ast.stmt]:
    """Lines such as `%matplotlib inline` are passed over."""
    try:
        return ast.parse(cell.source, remember(cell.source, _file(cell))).body
    except SyntaxError:
        source = _FOR_JUPYTER_ONLY.sub("#", cell.source)
        return ast.parse(source, remember(source, _file(cell))).body


def _described(error: BaseException, cell: Cell) -> str:
    """The lines of the notebook that led to it, and then the error."""
    frames = traceback.extract_tb(error.__traceback__)
    own = traceback.format_list([one for one in frames if one.filename.startswith("cell ")])
    if isinstance(error, KeyboardInterrupt):
        return f"{''.join(own)}Stopped after {cell.seconds:g} seconds, before it had finished."
    return "".join([*own, *traceback.format_exception_only(error)])
