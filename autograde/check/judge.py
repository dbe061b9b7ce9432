"""Turn outcomes into points and advice."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from autograde.check import credit
from autograde.check.clues import clues
from autograde.check.compare import describe
from autograde.check.diagnose import diagnose
from autograde.check.plain import Encoded, decode
from autograde.check.suite import STOPPED, Outcome, Suite
from autograde.check.tables import is_table
from autograde.check.trial import Trial, changed_arguments, faulty_aspects, trials_of
from autograde.check.variables import judge_variable
from autograde.check.verdict import BORROWED, Verdict


def judge(suite: Suite, outcomes: Sequence[Outcome]) -> Verdict:
    if suite.form:
        return judge_variable(suite, suite.form, outcomes[0])
    if dismissal := dismiss(suite, outcomes):
        return dismissal
    trials, possible = trials_of(suite, outcomes), dict(suite.aspects)
    if not (faulty := faulty_aspects(suite, trials)):
        return Verdict(dict(possible), possible)

    diagnosis = diagnose(suite, trials)
    if suite.partial_credit:
        points = credit.partial(suite, trials, diagnosis)
    else:
        points = credit.by_aspect(suite, trials)
    unexplained = [t for aspect in diagnosis.unexplained for t in trials if _fails(t, aspect)]
    return Verdict(
        points.earned,
        possible,
        hints=diagnosis.hints,
        problem=_problem(suite, trials, unexplained[0]) if unexplained else "",
        example=_example(unexplained[0]) if unexplained else "",
        changes_inputs=bool(changed_arguments(suite, trials)),
        clues=clues(suite, trials, diagnosis),
        spared=[aspect for aspect in faulty if points.earned[aspect]],
        credit=points.reasons,
    )


def dismiss(suite: Suite, outcomes: Sequence[Outcome]) -> Verdict | None:
    """The verdict on an answer that earns nothing, whatever it returned."""
    nothing = Verdict(dict.fromkeys(suite.aspects, 0.0), dict(suite.aspects))
    if borrowed := next((outcome.borrowed for outcome in outcomes if outcome.borrowed), ""):
        return replace(nothing, problem=borrowing(f"`{borrowed}`"))
    if all("NotImplementedError" in outcome.error for outcome in outcomes):
        kind = "class" if suite.cases[0].call.steps else "function"
        problem = f"Not written yet: the {kind} still raises `NotImplementedError`."
        return replace(nothing, problem=problem, attempted=False)
    if outcomes[0].error == (STOPPED,):
        return replace(nothing, problem=f"It {outcomes[0].message}.")
    return None


def borrowing(function: str) -> str:
    return (
        f"{BORROWED} {function}, which does the work that this exercise asks of you, so it earns "
        "nothing. Write it yourself."
    )


def _fails(trial: Trial, aspect: str) -> bool:
    return trial.case.aspect == aspect and bool(trial.fault)


def _problem(suite: Suite, trials: Sequence[Trial], failed: Trial) -> str:
    """A case's label points to the cause only if the answer is right on ordinary inputs."""
    if suite.ordinary in faulty_aspects(suite, trials):
        return "Here is a case that it gets wrong."
    return f"It is right on ordinary inputs, but fails on {failed.case.label}."


def _example(failed: Trial) -> str:
    arguments, expected = failed.case.call.arguments, failed.case.expected
    blocks = {
        "Input": "\n".join(f"{name} = {_argument(tree)}" for name, tree in arguments.items()),
        "Calls": "\n".join(step.code for step in failed.case.call.steps),
        "Expected": expected.error[0] if expected.error else _result(failed, expected),
        "Came back": _result(failed, failed.outcome),
    }
    text = "\n".join(f"{k}:\n{textwrap.indent(body, '  ')}" for k, body in blocks.items() if body)
    return f"{text}\nThe difference: {failed.fault}"


def _result(trial: Trial, outcome: Outcome) -> str:
    if outcome.error:
        return f"{outcome.error[0]}: {outcome.message}"
    value = decode(outcome.value)
    if trial.is_tuple and isinstance(value, tuple) and len(value) == len(trial.names):
        value = dict(zip(trial.names, value, strict=True))
    if trial.case.call.steps and isinstance(value, dict):
        return "\n".join(_labelled(f"{text}: ", describe(one)) for text, one in value.items())
    return describe(value)


def _labelled(label: str, text: str) -> str:
    """A text of several lines goes below its label, so that its columns stay in line."""
    return f"{label.rstrip()}\n{textwrap.indent(text, '  ')}" if "\n" in text else label + text


def _argument(tree: Encoded) -> str:
    if isinstance(tree, dict) and "generator" in tree:
        return f"np.random.default_rng({tree['generator']})"
    if isinstance(tree, dict) and "function" in tree:
        bound = "".join(f"\nwith {name} = {_argument(v)}" for name, v in tree["bound"].items())
        return "the function\n" + textwrap.indent(tree["function"] + bound, "  ")
    value = decode(tree)
    return "\n" + textwrap.indent(describe(value), "  ") if is_table(value) else describe(value)
