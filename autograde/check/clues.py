"""What can be said about a mistake from the results alone, where the key does not know it."""

import re
from collections.abc import Sequence

import numpy as np

from autograde.check.compare import numbers
from autograde.check.diagnose import Diagnosis, wrong_parts
from autograde.check.plain import Other, build
from autograde.check.relations import relation
from autograde.check.suite import TOO_EARLY, UNCHANGED, Suite
from autograde.check.trial import Trial, changed_arguments, faulty_aspects, of_aspect
from autograde.check.words import in_code, joined


def clues(suite: Suite, trials: Sequence[Trial], diagnosis: Diagnosis) -> list[str]:
    """Past a fault on ordinary inputs, wrong numbers on other inputs say nothing new."""
    found: list[str | None] = []
    first = faulty_aspects(suite, trials)[0]
    if first in diagnosis.unexplained and first != UNCHANGED:
        explained = {part for match in diagnosis.matches for part in match.parts}
        clue = _of_results(suite, of_aspect(trials, first), explained)
        if clue and first != suite.ordinary:
            label = next(trial.case.label for trial in of_aspect(trials, first) if trial.fault)
            clue = f"On {label}: {clue[0].lower()}{clue[1:]}"
        found.append(clue)
    if not any(trial.outcome.error for trial in of_aspect(trials, suite.ordinary)):
        found.append(_missing_raise([t for t in trials if t.case.aspect in diagnosis.unexplained]))
    if UNCHANGED in diagnosis.unexplained:
        changed = changed_arguments(suite, trials)
        if suite.cases[0].call.steps:  # where a second value for `X` is called `X_2`
            changed = list(dict.fromkeys(re.sub(r"_\d+$", "", name) for name in changed))
        names = joined(map(in_code, changed))
        found.append(f"It changes the caller's {names}. Work on a new array instead.")
    return [clue for clue in found if clue]


def _of_results(suite: Suite, trials: Sequence[Trial], explained: set[str]) -> str | None:
    if all("WrongForm" in trial.outcome.error for trial in trials):
        return "The result does not have the form that the exercise asks for."
    returned = [trial for trial in trials if trial.has_values]
    failed = [trial for trial in returned if trial.fault]
    if not failed:
        return None
    if clue := _missing_return(suite, returned, failed) or _wrong_count(suite, failed[0]):
        return clue
    wrong = wrong_parts(suite, returned)
    said = {part: _about(returned, part) for part in wrong if part not in explained}
    if not suite.returns:
        return f"The result {said['']}." if said.get("") else None
    right = [in_code(part) for part in suite.parts if part not in wrong_parts(suite, trials)]
    if not said or not (right or any(said.values())):
        return None
    praise = [f"{_are(right)} right"] if right else []
    faults = []
    for words in dict.fromkeys(filter(None, said.values())):
        names = [in_code(part) for part in said if said[part] == words]
        faults.append(f"{'each of ' * (len(names) > 1)}{joined(names)} {words}")
    if right and (others := [in_code(part) for part, words in said.items() if not words]):
        faults.append(f"{_are(others)} wrong")
    sentence = "; ".join([*praise, *faults])
    return f"{sentence[0].upper()}{sentence[1:]}."


def _are(names: Sequence[str]) -> str:
    return f"{joined(names)} {'is' if len(names) == 1 else 'are'}"


def _about(returned: Sequence[Trial], part: str) -> str | None:
    """A measure's summary has another form than the result, so nothing is read from it."""
    returned = [trial for trial in returned if trial.involves(part)]
    plain = [trial for trial in returned if not trial.case.measure and not trial.case.call.via]
    is_wrong = not all(trial.is_right(part) for trial in plain)
    return (relation(plain, part) if is_wrong else None) or _right_at_zero(returned, part)


def _right_at_zero(trials: Sequence[Trial], part: str) -> str | None:
    """Is there a number among the arguments that is 0 on just those cases that are right?"""
    rights = [trial.is_right(part) for trial in trials]
    for name in trials[0].case.call.arguments if any(rights) else ():
        values = [numbers(build(trial.case.call.arguments.get(name))) for trial in trials]
        are_numbers = all(value is not None and not value.ndim for value in values)
        if are_numbers and [bool(value == 0) for value in values] == rights:
            return f"is right only when {in_code(name)} is 0, so look at where that comes in"
    return None


def _missing_return(suite: Suite, returned: Sequence[Trial], failed: Sequence[Trial]) -> str | None:
    if any(trial.got is not None or trial.expected is None for trial in failed):
        return None
    if len(failed) < len(returned):
        return "On some inputs it returns `None`: it reaches its end without meeting a `return`."
    wanted = joined(map(in_code, suite.returns)) if suite.returns else "the result"
    return f"It returns `None`. Hand back {wanted} with a `return` statement."


def _wrong_count(suite: Suite, trial: Trial) -> str | None:
    got = trial.got
    if isinstance(got, tuple) and not isinstance(trial.expected, tuple | list | dict):
        is_several = numbers(got) is None or not np.ndim(trial.expected)
        return f"It returns {len(got)} results, but should return one." if is_several else None
    count = len(got) if isinstance(got, tuple) else 1
    if not trial.is_tuple or count == len(suite.returns) or "items" not in (trial.fault or ""):
        return None
    single = "a dict" if isinstance(got, dict) else "a single result"
    wanted = joined(map(in_code, suite.returns))
    return f"It returns {single if count == 1 else f'{count} results'}, but should return {wanted}."


def _missing_raise(trials: Sequence[Trial]) -> str | None:
    for trial in trials:
        if trial.fault and trial.case.expected.error:
            due = in_code(trial.case.expected.error[0])
            if isinstance(trial.got, Other) and trial.got.endswith("Error"):
                return f"It returns the {due}. An exception takes effect only with `raise`."
            if TOO_EARLY in trial.outcome.error:
                return f"On {trial.case.label} it raises an error before the step that should."
            instead = in_code(trial.outcome.error[0]) if trial.outcome.error else "nothing"
            return f"On {trial.case.label} it should raise {due}, but it raises {instead}."
    return None
