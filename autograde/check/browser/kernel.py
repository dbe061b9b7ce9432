"""How a check runs on the site."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from autograde.check.browser.packages import Absences
from autograde.check.browser.page import Page
from autograde.check.compare import entries
from autograde.check.examine import Aim, Finding, Program, capture, examine, floats
from autograde.check.kernel import CannotRun, Kernel, Namespace
from autograde.check.plain import decode
from autograde.check.probe import probe
from autograde.check.suite import Outcome, Suite

_SLOWNESS = 3  # a browser gets this many times a notebook's limit
_SECONDS_TO_EXAMINE = 20
_ONLY_32_BITS = "Cannot cast array data from dtype('int64') to dtype('int32')"


class PageKernel(Kernel):
    """The page runs the cells above a check itself, so it never asks the student to."""

    if_blank = "Replace that with your answer, and check again."
    if_replaced = "If you have written your own, an import has replaced it."
    if_undefined = "`{name}` is not defined. Give your answer that name."
    saving = "Download the notebook to hand it in."

    def __init__(self, page: Page, absences: Absences) -> None:
        self._page, self._absences = page, absences

    def probe(self, suite: Suite, namespace: Namespace, seconds: float) -> list[Outcome]:
        outcomes = super().probe(suite, namespace, seconds)
        for outcome in outcomes:
            if package := self._absences.behind(outcome.message):
                self._page.send("absent", package=package, name=suite.name)
                raise CannotRun
            if outcome.message.startswith(_ONLY_32_BITS):
                self._page.send("narrow", name=suite.name)
                raise CannotRun
        if floats.GO_UNREPORTED and any(map(_has_nan, outcomes)):
            return self._with_mishaps(outcomes, suite, namespace)
        return outcomes

    def _with_mishaps(
        self, outcomes: list[Outcome], suite: Suite, namespace: Namespace
    ) -> list[Outcome]:
        """Known mistakes that end in `nan` are told apart by the way in which it arose."""
        with self._examining(), contextlib.redirect_stdout(None):
            if program := capture(namespace, suite.name):
                again = probe({suite.name: floats.watched(program)}, suite.name, suite.calls)
                pairs = zip(outcomes, again, strict=True)
                return [replace(first, mishap=second.mishap) for first, second in pairs]
        return outcomes

    def examine(self, program: Program, suite: Suite, aim: Aim) -> Iterator[Finding]:
        """The page shows each finding at once, since it may have to end the worker."""
        with self._examining():
            yield from examine(program, suite, aim)

    def interrupted_after(self, seconds: float) -> contextlib.AbstractContextManager[None]:
        return self._page.interrupted_after(_SLOWNESS * seconds)

    @contextlib.contextmanager
    def _examining(self) -> Iterator[None]:
        """A failure here is never the student's."""
        with (
            contextlib.suppress(Exception, KeyboardInterrupt),
            self._page.interrupted_after(_SECONDS_TO_EXAMINE),
        ):
            yield


def _has_nan(outcome: Outcome) -> bool:
    return not outcome.error and bool(np.isnan(entries(decode(outcome.value))).any())
