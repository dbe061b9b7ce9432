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
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from autograde.check.probe import probe
from autograde.check.suite import STOPPED, Outcome, Suite, failure
from autograde.check.words import in_code

Namespace = Mapping[str, Any]

_MOST_LINES = 15  # that a function may print during one check
_MOST_CHARACTERS = 2000
_PATIENCE = 10  # a function that only waits gets this many times the limit on CPU time


def probe_with_care(suite: Suite, namespace: Namespace, seconds: float) -> list[Outcome]:
    """As `probe`, but a function that takes too long is stopped, and only its first prints show."""
    printed, start = _FirstLines(), time.monotonic()
    try:
        with contextlib.redirect_stdout(printed), _interrupted_after(seconds):
            return probe(namespace, suite.name, suite.calls, suite.forbidden)
    except KeyboardInterrupt:  # from the timer, or from the Stop button
        why = f"was stopped after {time.monotonic() - start:.1f} seconds, before it had finished"
        return [failure(STOPPED, why)] * len(suite.cases)
    finally:
        print(printed.summary(), end="")


def why_not_ready(namespace: Namespace, suite: Suite) -> str:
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
        return f"Run the cell above first: `{name}` is not defined yet."
    return ""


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


class _FirstLines(io.StringIO):
    def __init__(self) -> None:
        super().__init__()
        self._lines = 0

    def write(self, text: str) -> int:
        super().write(text[: max(_MOST_CHARACTERS - self.tell(), 0)])
        self._lines += text.count("\n")
        return len(text)

    def summary(self) -> str:
        kept = self.getvalue().splitlines()[:_MOST_LINES]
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
        if _is_importing():  # which is slow once, and leaves a broken module if it is interrupted
            cpu, clock = time.process_time(), time.monotonic()
        if time.process_time() - cpu > seconds or time.monotonic() - clock > _PATIENCE * seconds:
            _thread.interrupt_main()


def _is_importing() -> bool:
    top = sys._current_frames()[threading.main_thread().ident or 0]
    return any("importlib" in frame.f_code.co_filename for frame, _ in traceback.walk_stack(top))
