"""Points for a wrong answer. They follow from what it returned, and never from how it is written.

docs/grading.md states these rules for instructors.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from autograde.check.compare import entries, numbers
from autograde.check.diagnose import Diagnosis, Match, wrong_parts
from autograde.check.plain import build
from autograde.check.suite import UNCHANGED, Suite
from autograde.check.trial import Trial, changed_arguments, faulty_aspects, of_aspect
from autograde.check.words import in_code, joined

DEFAULT_COST = 0.4  # of the results that a slip spoils: the median of the course's own costs
COST_OF_FORM = 0.2  # of a result that has the right numbers in another shape or place


@dataclass(frozen=True)
class Credit:
    earned: dict[str, float]  # by aspect
    reasons: str = ""


@dataclass(frozen=True)
class _Share:
    value: float  # of what one result is worth, from 0 to 1
    reason: str


_WRONG_FORM = _Share(1 - COST_OF_FORM, "the right numbers in the wrong form")


def by_aspect(suite: Suite, trials: Sequence[Trial]) -> Credit:
    """Without partial credit, an aspect is earned when all its cases pass."""
    faulty = faulty_aspects(suite, trials)
    # Leaving the inputs alone is no achievement for a function that computes nothing right.
    if set(faulty) >= set(suite.aspects) - {UNCHANGED}:
        faulty.append(UNCHANGED)
    return Credit({name: 0.0 if name in faulty else full for name, full in suite.aspects.items()})


def partial(suite: Suite, trials: Sequence[Trial], diagnosis: Diagnosis) -> Credit:
    """Each result earns its share, and one slip is charged once.

    An honest attempt never gets less than it would by aspect.
    """
    faulty = faulty_aspects(suite, trials)
    if suite.ordinary not in faulty:
        return _right_on_ordinary_inputs(suite, trials, diagnosis)
    nothing = Credit(dict.fromkeys(suite.aspects, 0.0))
    if not any(_shows_work(trials, part) for part in suite.parts):
        return nothing
    options = [_by_result(suite, trials, diagnosis) or nothing, by_aspect(suite, trials)]
    return max(options, key=lambda credit: sum(credit.earned.values()))


def _by_result(suite: Suite, trials: Sequence[Trial], diagnosis: Diagnosis) -> Credit | None:
    """None if no result that takes any work earns anything."""
    ordinary = of_aspect(trials, suite.ordinary)
    shares = {part: _share(suite, ordinary, diagnosis, part) for part in suite.parts}
    if not any(share.value and _shows_work(ordinary, part) for part, share in shares.items()):
        return None
    if not wrong_parts(suite, ordinary):  # every result is there, with something else around it
        shares = dict.fromkeys(shares, _WRONG_FORM)
    others = faulty_aspects(suite, trials)[1:]
    excused = [aspect for aspect in others if _is_same_slip(suite, trials, diagnosis, aspect)]
    kept = {a: full for a, full in suite.aspects.items() if a not in others or a in excused}
    worth = {part: fraction * sum(kept.values()) for part, fraction in suite.parts.items()}
    loss = sum(worth[part] * (1 - share.value) for part, share in shares.items())
    earned = _deduct(suite, kept, loss, first=[suite.ordinary, *excused])
    return Credit(earned, _reasons(shares, worth, excused))


def _right_on_ordinary_inputs(
    suite: Suite, trials: Sequence[Trial], diagnosis: Diagnosis
) -> Credit:
    """A known slip costs the first aspect that it fails, or else what the key says."""
    strict, faulty = by_aspect(suite, trials), faulty_aspects(suite, trials)
    spoiled = [aspect for aspect in faulty if aspect not in diagnosis.unexplained]
    if not spoiled:
        return strict
    loss = suite.aspects[spoiled[0]]
    if all(costs := [match.mistake.cost or 0 for match in diagnosis.matches]):
        at_most = sum(suite.aspects[aspect] for aspect in spoiled)
        loss = min(sum(costs) * sum(suite.aspects.values()), at_most)
    kept = {a: full for a, full in suite.aspects.items() if a not in diagnosis.unexplained}
    earned = _deduct(suite, kept, loss, first=spoiled)
    return strict if earned == strict.earned else Credit(earned, "The slip is charged once.")


def _share(suite: Suite, ordinary: Sequence[Trial], diagnosis: Diagnosis, part: str) -> _Share:
    if all(trial.is_right(part) for trial in ordinary):
        return _Share(1, "right")
    shares = [_Share(0, "wrong")]
    if _shows_work(ordinary, part):
        for match in diagnosis.matches:
            if part in match.parts:
                return _Share(1 - _cost(suite, match), "a known slip")
        if all(_has_right_numbers(trial, part) for trial in ordinary):
            shares.append(_WRONG_FORM)
    kinds = _by_label(ordinary)
    failed = [kind for kind in kinds if not all(trial.is_right(part) for trial in kind)]
    if right := sum(kind not in failed and _is_telling(kind, part) for kind in kinds):
        total = right + len(failed)
        # One slip costs once, however many kinds of input the key has that show it.
        value = max(right / total, 1 - DEFAULT_COST)
        shares.append(_Share(value, f"right on {right} of {total} kinds of input"))
    return max(shares, key=lambda share: share.value)


def _cost(suite: Suite, match: Match) -> float:
    """What a slip takes from each result that it spoils, as a fraction of that result."""
    spoiled = wrong_parts(suite, of_aspect(match.trials, suite.ordinary)) or match.parts
    if match.mistake.cost is None:
        return DEFAULT_COST
    return min(match.mistake.cost / sum(suite.parts[part] for part in spoiled), 1)


def _has_right_numbers(trial: Trial, part: str) -> bool:
    """Whether the result is there, but reshaped, transposed, or in the place of another."""
    due = numbers(trial.expected_parts[part])
    if not trial.has_values or due is None:
        return trial.is_right(part)
    returned = [*trial.got_parts.values(), *(trial.got if isinstance(trial.got, tuple) else ())]
    arrays = [a for a in map(numbers, returned) if a is not None and a.size == due.size]
    forms = (form.reshape(due.shape) for array in arrays for form in (array, array.T))
    return any(not trial.differ(due, form) for form in forms)


def _by_label(trials: Sequence[Trial]) -> list[list[Trial]]:
    """The draws of each case."""
    kinds = defaultdict(list)
    for trial in trials:
        kinds[trial.case.label].append(trial)
    return list(kinds.values())


def _is_telling(kind: Sequence[Trial], part: str) -> bool:
    """Whether only an answer that does the work can get every draw of this case right."""
    if any(trial.case.expected.error for trial in kind):
        return False
    return _needs_work(kind, [trial.expected_parts[part] for trial in kind])


def _shows_work(trials: Sequence[Trial], part: str) -> bool:
    """Whether on some case the answer's result is neither a constant nor an argument."""
    kinds = [kind for kind in _by_label(trials) if all(t.is_finite(part) for t in kind)]
    return any(_needs_work(kind, [t.got_parts[part] for t in kind]) for kind in kinds)


def _needs_work(kind: Sequence[Trial], values: Sequence[object]) -> bool:
    varies = any(kind[0].differ(values[0], value) for value in values[1:])
    is_flat = len(np.unique(entries(list(values)))) < 2
    return varies and not is_flat and not all(map(_is_an_argument, kind, values))


def _is_an_argument(trial: Trial, value: object) -> bool:
    arguments = (numbers(build(tree)) for tree in trial.case.call.arguments.values())
    return any(a is not None and not trial.differ(a, value) for a in arguments)


def _is_same_slip(suite: Suite, trials: Sequence[Trial], diagnosis: Diagnosis, aspect: str) -> bool:
    """Whether what is wrong on ordinary inputs is enough to account for failing `aspect`."""
    if aspect == UNCHANGED:
        return any(changed_arguments(suite, match.trials) for match in diagnosis.matches)
    wrong = wrong_parts(suite, of_aspect(trials, suite.ordinary))
    for i, trial in enumerate(trials):
        for part in wrong_parts(suite, [trial]) if trial.case.aspect == aspect else ():
            theirs = [match.trials[i] for match in diagnosis.matches]
            is_known = any(trial.is_like(other, part) for other in theirs)
            # A crash or a `nan` is a fault of its own, unless the slip alone leads to one.
            returns = not trial.case.expected.error
            is_lost_anyway = returns and not all(other.is_finite(part) for other in theirs)
            if not (is_known or is_lost_anyway or (part in wrong and trial.is_finite(part))):
                return False
    return True


def _deduct(
    suite: Suite, kept: dict[str, float], loss: float, first: Sequence[str]
) -> dict[str, float]:
    """Take `loss` from the aspects in `kept`, beginning with `first`. The others earn nothing."""
    earned = dict.fromkeys(suite.aspects, 0.0) | kept
    loss = round(loss, 2) or 0.01  # a wrong answer never has full marks
    for aspect in dict.fromkeys([*first, *kept]):
        taken = min(loss, earned[aspect])
        earned[aspect], loss = round(earned[aspect] - taken, 6), round(loss - taken, 6)
    return earned


def _reasons(shares: dict[str, _Share], worth: dict[str, float], excused: Sequence[str]) -> str:
    clauses = []
    for share in dict.fromkeys(shares.values()):
        parts = [part for part in shares if shares[part] == share]
        names = joined(in_code(part) if part else "the result" for part in parts)
        full = sum(worth[part] for part in parts)
        points = f"{round(share.value * full, 2):g} of {round(full, 2):g}"
        clauses.append(f"{points} for {names} ({share.reason})")
    again = f" The same slip is not charged again under {joined(excused)}." if excused else ""
    return f"Partial credit: {'; '.join(clauses)}.{again}"
