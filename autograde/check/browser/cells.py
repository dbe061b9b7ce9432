"""Run a notebook's cells from the top, statement by statement, as the grader does."""

import ast
import contextlib
import json
import math
import re
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from autograde.check.browser import pictures
from autograde.check.browser.kernel import PageKernel
from autograde.check.browser.packages import Absences
from autograde.check.browser.page import Page
from autograde.check.checker import Checker, WhenShown
from autograde.check.examine.program import remember
from autograde.check.kernel import CannotRun, FirstLines
from autograde.check.probe import without_warnings

_MOST_LINES = 200  # that a statement may print
_CELL = "cell "  # and its name, in place of a file's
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
        drawn, left_out = pictures.take(), pictures.left_out()
        if cell.is_shown:
            self._page.send("pictures", drawn=drawn, left_out=left_out)
        return True

    def _attempt(self, cell: Cell, statement: ast.stmt, is_last: bool) -> None:
        try:
            with self._printing(cell), self._page.interrupted_after(cell.seconds):
                value: Any = self._execute(cell, statement)
                if is_last and value is not None and not isinstance(value, WhenShown):
                    print(repr(value))
                    if cell.is_shown and type(value) in (int, float) and math.isfinite(value):
                        self._page.send("number", value=value)
            if is_last and isinstance(value, WhenShown):
                with self._printing(cell), without_warnings():
                    self._check(cell, value)
        except CannotRun:
            pass
        except BaseException as error:
            self._explain(cell, statement, error)

    def _explain(self, cell: Cell, statement: ast.stmt, error: BaseException) -> None:
        """A blank answer or a failed test further up is no news."""
        is_missing = isinstance(error, ModuleNotFoundError | NameError)
        if is_missing and (package := self._absences.behind(str(error))):
            self._absences.note(statement, package)
            if cell.is_shown:
                self._page.send("absent", package=package, name="")
        elif cell.is_shown and isinstance(error, NotImplementedError):
            self._page.send("blank", name=_own_frames(error)[-1].filename.removeprefix(_CELL))
        elif cell.is_shown or not isinstance(error, NotImplementedError | AssertionError):
            self._report(cell, _described(error, cell))

    @contextlib.contextmanager
    def _printing(self, cell: Cell) -> Iterator[None]:
        printed, warned = FirstLines(_MOST_LINES), FirstLines(_MOST_LINES)
        try:
            with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(warned):
                yield
        finally:
            for kind, stream in ("printed", printed), ("warned", warned):
                if cell.is_shown and stream.summary():
                    self._page.send(kind, text=stream.summary())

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

    def _report(self, cell: Cell, text: str) -> None:
        if cell.is_shown:
            self._page.send("error", text=text.strip("\n"))
        else:
            self._page.send("above", name=cell.name, text=text.strip().splitlines()[-1])


def _file(cell: Cell) -> str:
    return _CELL + cell.name


def _statements(cell: Cell) -> list[ast.stmt]:
    """Lines such as `%matplotlib inline` are passed over."""
    try:
        return ast.parse(cell.source, remember(cell.source, _file(cell))).body
    except SyntaxError:
        source = _FOR_JUPYTER_ONLY.sub("#", cell.source)
        return ast.parse(source, remember(source, _file(cell))).body


def _own_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if frame.filename.startswith(_CELL)]


def _described(error: BaseException, cell: Cell) -> str:
    """The lines of the notebook that led to it, and then the error."""
    own = traceback.format_list(_own_frames(error))
    if isinstance(error, KeyboardInterrupt):
        return f"{''.join(own)}Stopped after {cell.seconds:g} seconds, before it had finished."
    return "".join([*own, *traceback.format_exception_only(error)])
