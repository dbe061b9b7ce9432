"""Probing a function inside a student's own kernel, which must come to no harm."""

import _thread
import ast
import contextlib
import io
import re
import sys
import threading
import time
import traceback
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import FrameType
from typing import Any

from autograde.check.examine import Aim, Finding, Program
from autograde.check.examine.apart import examine_apart
from autograde.check.probe import probe
from autograde.check.suite import STOPPED, Outcome, Suite, failure
from autograde.check.words import in_code

Namespace = Mapping[str, Any]

_MOST_LINES = 15  # that a function may print during one check
_CHARACTERS_A_LINE = 130
_PATIENCE = 10  # a function that only waits gets this many times the limit on CPU time


class CannotRun(Exception):
    """An answer needs what this Python lacks. The kernel has told the student."""


class Kernel:
    """All that a check does differently in Jupyter and on the site, as it is in Jupyter."""

    if_blank = "If you have written it since, run the cell above again."
    if_replaced = "If you have written your own, an import has replaced it: run its cell again."
    if_undefined = "Run the cell above first: `{name}` is not defined yet."
    saving = "Written answers are read from the saved file, so save before you run this cell."

    def why_not_ready(self, namespace: Namespace, suite: Suite) -> str:
        """What the student has to run before the check can mean anything, if anything."""
        name = suite.name
        defines = rf"^{name}\s*=" if suite.form else rf"\b(def|class)\s+{name}\b"
        cells = [cell for cell in namespace.get("_ih", []) if re.search(defines, cell, flags=re.M)]
        if error := _syntax_error(cells[-1]) if cells else None:
            where = f" in {in_code(error.text)}" if error.text else ""
            return (
                f"Your new version of `{name}` did not take effect, because Python cannot read it: "
                f"{error.msg}{where}. Mend that, and run the cell above again."
            )
        may_be_blank = suite.form or suite.cases[0].call.steps  # then its cell need define nothing
        if name not in namespace and not may_be_blank:
            return self.if_undefined.format(name=name)
        return ""

    def probe(self, suite: Suite, namespace: Namespace, seconds: float) -> list[Outcome]:
        """A function that takes too long is stopped, and only its first prints show."""
        printed, start = FirstLines(_MOST_LINES), time.monotonic()
        try:
            with contextlib.redirect_stdout(printed), self.interrupted_after(seconds):
                return probe(namespace, suite.name, suite.calls, suite.forbidden)
        except KeyboardInterrupt:  # from the timer, or from the Stop button
            why = f"was stopped after {time.monotonic() - start:.1f} seconds"
            return [failure(STOPPED, f"{why}, before it had finished")] * len(suite.cases)
        finally:
            print(printed.summary(), end="")

    def examine(self, program: Program, suite: Suite, aim: Aim) -> Iterable[Finding]:
        return [examine_apart(program, suite, aim)]

    def interrupted_after(self, seconds: float) -> contextlib.AbstractContextManager[None]:
        return _interrupted_after(seconds)


def is_own(function: object, namespace: Namespace) -> bool:
    """Whether it was defined in the notebook, as opposed to imported."""
    if isinstance(function, type):
        return function.__module__ == namespace.get("__name__")
    return getattr(function, "__globals__", None) is namespace


def imported_files(folder: Path) -> list[str]:
    """The Python files in `folder` that have been imported."""
    files = (
        getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())
    )
    paths = [Path(file) for file in files if isinstance(file, str)]
    return sorted(path.name for path in paths if path.parent == folder)


def _syntax_error(cell: str) -> SyntaxError | None:
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            compile(cell, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as error:
        return error
    return None


class FirstLines(io.StringIO):
    def __init__(self, most: int) -> None:
        super().__init__()
        self._most, self._lines = most, 0

    def write(self, text: str) -> int:
        super().write(text[: max(self._most * _CHARACTERS_A_LINE - self.tell(), 0)])
        self._lines += text.count("\n")
        return len(text)

    def summary(self) -> str:
        kept = self.getvalue().splitlines()[: self._most]
        if self._lines > len(kept):
            kept.append(f"[and {self._lines - len(kept):,} more printed lines]")
        return "".join(f"{line}\n" for line in kept)


@contextlib.contextmanager
def _interrupted_after(seconds: float) -> Iterator[None]:
    """Press Stop for the student, and go on pressing, since a bare `except` swallows it."""
    if threading.current_thread() is not threading.main_thread() or sys.platform == "emscripten":
        yield
        return
    done = threading.Event()
    timer = threading.Thread(target=_interrupt_late, args=(seconds, done), daemon=True)
    timer.start()
    try:
        yield
    finally:
        done.set()
        timer.join()


def _interrupt_late(seconds: float, done: threading.Event) -> None:
    cpu, clock = time.process_time(), time.monotonic()
    while not done.wait(0.1):
        if is_importing(sys._current_frames()[threading.main_thread().ident or 0]):
            cpu, clock = time.process_time(), time.monotonic()
        if time.process_time() - cpu > seconds or time.monotonic() - clock > _PATIENCE * seconds:
            _thread.interrupt_main()


def is_importing(top: FrameType | None) -> bool:
    """An import is slow once, and leaves a broken module if it is interrupted."""
    return any("importlib" in frame.f_code.co_filename for frame, _ in traceback.walk_stack(top))
