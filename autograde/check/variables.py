"""The verdict on an answer that is a variable: a value or a choice."""

from dataclasses import replace

from autograde.check.form import Form
from autograde.check.plain import decode
from autograde.check.suite import STOPPED, Outcome, RecordedMistake, Suite
from autograde.check.trial import Trial, trials_of
from autograde.check.verdict import Verdict


def judge_variable(suite: Suite, form: Form, outcome: Outcome) -> Verdict:
    """A visible suite expects no result, so any answer of the right form passes it."""
    full = Verdict(dict(suite.aspects), dict(suite.aspects))
    nothing = replace(full, earned=dict.fromkeys(suite.aspects, 0.0))
    value = decode(outcome.value)
    is_empty = bool(form.options) and isinstance(value, str | list | tuple) and not value
    if "NotImplementedError" in outcome.error or is_empty:
        problem = f"Not answered yet: `{suite.name}` should be {form.wanted}."
        return replace(nothing, problem=problem, attempted=False)
    if outcome.error:
        why = outcome.message if outcome.error == (STOPPED,) else "could not be read"
        return replace(nothing, problem=f"It {why}.")
    if fault := form.fault(value):
        return replace(nothing, problem=f"`{suite.name}` {fault}.")
    if suite.cases[0].expected.value is None:
        return full
    known = _in_choice(suite, form, value) if form.options else _in_value(suite, outcome)
    return full if known is None else _with_mistakes(suite, nothing, known)


def _in_choice(suite: Suite, form: Form, value: object) -> list[RecordedMistake] | None:
    """The known mistakes in an answer, each a wrong option that it picks. None if it is right."""
    picked, right = (set(form.picked(one)) for one in (value, suite.cases[0].expected.value))
    if picked == right:
        return None
    return [m for m in suite.mistakes if set(form.picked(m.outcomes[0].value)) - right <= picked]


def _in_value(suite: Suite, outcome: Outcome) -> list[RecordedMistake] | None:
    """The known mistakes that have the answer's value. None if it is right."""
    [trial] = trials_of(suite, [outcome])
    if not trial.fault:
        return None
    return [m for m in suite.mistakes if trial.is_like(Trial(trial.case, m.outcomes[0], ("",)))]


def _with_mistakes(suite: Suite, nothing: Verdict, known: list[RecordedMistake]) -> Verdict:
    """A value shows no work, so it has partial credit only where the key states a cost."""
    verdict = replace(nothing, hints=[mistake.hint for mistake in known])
    cost = known[0].cost if len(known) == 1 and suite.partial_credit else None
    if cost is None or cost == 1:
        return verdict
    [(aspect, full)] = suite.aspects.items()
    points = round(max(full - (round(cost * full, 2) or 0.01), 0.0), 6)
    credit = f"Partial credit: {points:g} of {full:g} for the value (a known slip)."
    return replace(verdict, earned={aspect: points}, spared=[aspect], credit=credit)
