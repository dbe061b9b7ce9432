"""Name the mistake behind a wrong answer, by what it does on the cases."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograde.check.compare import difference
from autograde.check.plain import decode
from autograde.check.suite import UNCHANGED, Outcome, RecordedCase, RecordedMistake, Suite


@dataclass(frozen=True)
class Diagnosis:
    hints: list[str]
    unexplained: set[str]  # the faulty aspects that no hint accounts for


def diagnose(suite: Suite, outcomes: Sequence[Outcome], faulty: set[str]) -> Diagnosis:
    """Match an answer that fails the aspects in `faulty` against the known mistakes.

    A mistake that behaves like the answer on every case is the diagnosis. Failing that, a mistake
    accounts for an aspect if it behaves like the answer on all of that aspect's cases. It is named
    only if it alone accounts for the first faulty aspect, since an answer that is wrong on ordinary
    inputs may resemble a mistake elsewhere by coincidence.
    """
    first = next(aspect for aspect in suite.aspects if aspect in faulty)
    suspects = []
    for mistake in suite.mistakes:
        unlike = _aspects_unlike(suite, mistake, outcomes)
        if not unlike and _changes_inputs(suite, mistake) == (UNCHANGED in faulty):
            return Diagnosis([mistake.hint], set())
        explained = faulty - unlike - {UNCHANGED}
        if first in explained:
            suspects.append(Diagnosis([mistake.hint], faulty - explained))
    return suspects[0] if len(suspects) == 1 else Diagnosis([], faulty)


def _aspects_unlike(
    suite: Suite, mistake: RecordedMistake, outcomes: Sequence[Outcome]
) -> set[str]:
    """The aspects with a case on which the mistake and the answer behave differently."""
    unlike: set[str] = set()
    for case, theirs, ours in zip(suite.cases, mistake.outcomes, outcomes, strict=True):
        if case.aspect not in unlike and not _alike(case, theirs, ours):
            unlike.add(case.aspect)
    return unlike


def _changes_inputs(suite: Suite, mistake: RecordedMistake) -> bool:
    return UNCHANGED in suite.aspects and any(outcome.changed for outcome in mistake.outcomes)


def _alike(case: RecordedCase, a: Outcome, b: Outcome) -> bool:
    if a.error or b.error:
        same_kind = a.error[:1] == b.error[:1]
        return same_kind and (bool(case.expected.error) or a.message == b.message)
    if a.value == b.value:
        return True
    return difference(decode(a.value), decode(b.value), case.rtol, case.atol) is None
