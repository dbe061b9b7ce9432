"""Turn outcomes into points and advice."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from autograde.check.compare import describe, difference
from autograde.check.diagnose import Diagnosis, diagnose
from autograde.check.plain import Encoded, build, decode, encode
from autograde.check.suite import STOPPED, UNCHANGED, Call, Outcome, RecordedCase, Suite, failure

_BORROWED = "Your answer calls"


@dataclass(frozen=True)
class Verdict:
    """What one answer earned, and what to tell its author."""

    earned: dict[str, float]  # by aspect
    possible: dict[str, float]
    hints: list[str] = field(default_factory=list)  # of the known mistakes that it matches
    problem: str = ""  # what else is wrong, in a sentence
    example: str = ""  # a failing case in full. Never show this for a hidden suite.
    attempted: bool = True
    changes_inputs: bool = False

    @property
    def score(self) -> float:
        return round(float(sum(self.earned.values())), 6)

    @property
    def maximum(self) -> float:
        return round(float(sum(self.possible.values())), 6)

    @property
    def moot(self) -> str:
        """The aspect that was lost only because nothing else is right, if there is one."""
        return "" if self.score or self.changes_inputs else UNCHANGED

    @property
    def is_borrowed(self) -> bool:
        """Whether it earned nothing because it calls a forbidden function."""
        return self.problem.startswith(_BORROWED)

    @property
    def passed(self) -> bool:
        return self.earned == self.possible


@dataclass(frozen=True)
class _FailedCase:
    case: RecordedCase
    outcome: Outcome
    reason: str


def judge(suite: Suite, outcomes: Sequence[Outcome], borrowed: str | None = None) -> Verdict:
    """Score `outcomes`. `borrowed` names a library function that the answer must not call."""
    if dismissal := _dismissal(suite, outcomes, borrowed):
        return dismissal

    failures, compared = [], []
    for case, raw in zip(suite.cases, outcomes, strict=True):
        outcome = measured(case.measure, case.call, raw)
        compared.append(outcome)
        if reason := _fault(case, outcome):
            failures.append(_FailedCase(case, outcome, reason))
    changed = _changed_arguments(suite, compared)
    faulty = {failed.case.aspect for failed in failures}
    if changed:
        faulty.add(UNCHANGED)

    verdict = Verdict(_earned(suite, faulty), dict(suite.aspects), changes_inputs=bool(changed))
    if verdict.passed:
        return verdict
    return _advised(verdict, diagnose(suite, compared, faulty), failures, changed)


def measured(measure: Encoded, call: Call, outcome: Outcome) -> Outcome:
    """The outcome with a case's `measure` applied, if it has one."""
    if not measure or outcome.error:
        return outcome
    value = decode(outcome.value)
    try:
        with np.errstate(all="ignore"):
            summary = build(measure)(value, *map(build, call.arguments.values()))
    except Exception:
        return failure("WrongForm", f"the result is not of the form asked for: {describe(value)}")
    return replace(outcome, value=encode(summary))


def _dismissal(suite: Suite, outcomes: Sequence[Outcome], borrowed: str | None) -> Verdict | None:
    """The verdict on an answer that earns nothing, whatever it returned."""
    nothing = Verdict(dict.fromkeys(suite.aspects, 0.0), dict(suite.aspects))
    if borrowed:
        problem = (
            f"{_BORROWED} `{borrowed}`, which does the very thing that this exercise asks "
            "you to write, so it earns nothing. Write it yourself."
        )
        return replace(nothing, problem=problem)
    if all("NotImplementedError" in outcome.error for outcome in outcomes):
        problem = "Not written yet: the function still raises `NotImplementedError`."
        return replace(nothing, problem=problem, attempted=False)
    if outcomes[0].error == (STOPPED,):
        return replace(nothing, problem=f"It {outcomes[0].message}.")
    return None


def _fault(case: RecordedCase, outcome: Outcome) -> str | None:
    if case.expected.error:
        kind = case.expected.error[0]
        return None if kind in outcome.error else f"it should raise {kind}"
    if outcome.error:
        return "the call did not return a usable result"
    if outcome.value == case.expected.value:
        return None
    return difference(decode(case.expected.value), decode(outcome.value), case.rtol, case.atol)


def _changed_arguments(suite: Suite, outcomes: Sequence[Outcome]) -> list[str]:
    """The arguments that the answer altered, where the exercise asks it not to."""
    if UNCHANGED not in suite.aspects:
        return []
    parameters = {name for case in suite.cases for name in case.call.arguments}
    return sorted({name for outcome in outcomes for name in outcome.changed} & parameters)


def _earned(suite: Suite, faulty: set[str]) -> dict[str, float]:
    # Leaving the inputs alone is no achievement for a function that computes nothing right.
    if faulty >= set(suite.aspects) - {UNCHANGED}:
        return dict.fromkeys(suite.aspects, 0.0)
    return {aspect: 0.0 if aspect in faulty else points for aspect, points in suite.aspects.items()}


def _advised(
    verdict: Verdict, diagnosis: Diagnosis, failures: list[_FailedCase], changed: list[str]
) -> Verdict:
    """The verdict with its hints, and with the first fault that no hint accounts for."""
    sentences, example = [], ""
    unexplained = [failed for failed in failures if failed.case.aspect in diagnosis.unexplained]
    if unexplained:
        sentences.append(f"It fails on {unexplained[0].case.label}.")
        example = _example(unexplained[0])
    if UNCHANGED in diagnosis.unexplained:
        names = " and ".join(f"`{name}`" for name in changed)
        sentences.append(f"It changes the caller's {names}. Work on a new array instead.")
    return replace(verdict, hints=diagnosis.hints, problem=" ".join(sentences), example=example)


def _example(failed: _FailedCase) -> str:
    arguments, expected = failed.case.call.arguments, failed.case.expected
    blocks = {
        "Input": "\n".join(f"{name} = {_argument(tree)}" for name, tree in arguments.items()),
        "Expected": expected.error[0] if expected.error else _result(expected),
        "Came back": _result(failed.outcome),
    }
    text = "\n".join(f"{title}:\n{textwrap.indent(body, '  ')}" for title, body in blocks.items())
    return f"{text}\nThe difference: {failed.reason}"


def _result(outcome: Outcome) -> str:
    if outcome.error:
        return f"{outcome.error[0]}: {outcome.message}"
    return describe(decode(outcome.value))


def _argument(tree: Encoded) -> str:
    if isinstance(tree, dict) and "generator" in tree:
        return f"np.random.default_rng({tree['generator']})"
    if isinstance(tree, dict) and "function" in tree:
        bound = "".join(f"\nwith {name} = {_argument(v)}" for name, v in tree["bound"].items())
        return "the function\n" + textwrap.indent(tree["function"] + bound, "  ")
    return describe(decode(tree))
