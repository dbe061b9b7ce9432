"""Tests of the tests: does a key give every kind of answer what it deserves?"""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from autograde.assignment.master import Master
from autograde.check.borrowed import Code
from autograde.check.judge import Sheet, Verdict, judge
from autograde.check.probe import Outcome
from autograde.key import Exercise, attempt


def grade_source(sheet: Sheet, source: str) -> Verdict:
    """The verdict on trusted source text, run in this process."""
    borrowed = Code(["import lib, numpy as np", source]).borrowed(sheet["name"], sheet["forbidden"])
    return judge(sheet, attempt(source, sheet["name"], sheet["cases"]), borrowed)


def problems(master: Master, name: str, seeds: int = 3) -> list[str]:
    """What is wrong with one exercise, on the visible cases and under several hidden seeds."""
    key = master.key
    visible = key.visible(name)
    hidden = {"the hidden cases": key.hidden(name)}
    hidden |= {f"the cases of seed {seed}": key.hidden(name, seed) for seed in range(1, seeds)}
    found: dict[str, str] = {}
    for where, sheet in {"the visible cases": visible, **hidden}.items():
        for problem, detail in _misjudged(master, key.exercises[name], sheet):
            found.setdefault(problem, f"on {where}. {detail}".strip())
    for where, sheet in hidden.items():
        for outcomes in _parrots(key.exercises[name], visible, sheet):
            if earned := [a for a, points in judge(sheet, outcomes).earned.items() if points]:
                found.setdefault(f"repeating the visible answers earns {earned[0]}", f"on {where}.")
    return [f"{name}: {problem} {detail}" for problem, detail in found.items()]


def _misjudged(master: Master, exercise: Exercise, sheet: Sheet) -> Iterator[tuple[str, str]]:
    slot = master.answers[exercise.name]
    correct = {"the model solution": slot.source, "the reference": exercise._reference}
    correct |= {f"alternative {i}": code for i, code in enumerate(exercise._alternatives, 1)}
    for label, source in correct.items():
        verdict = grade_source({**sheet, "mistakes": []}, source)
        if not verdict.passed:
            yield f"{label} loses points", f"{verdict.problem}\n{verdict.example}"
    for source in exercise._oracles:
        verdict = judge({**sheet, "mistakes": []}, attempt(source, exercise.name, sheet["cases"]))
        if not next(iter(verdict.earned.values())):
            yield "the oracle disagrees", verdict.example
    empty = {"the blank": slot.released, "None": f"def {exercise.name}(*_, **__): pass"}
    for label, source in empty.items():
        if grade_source(sheet, source).score:
            yield f"{label} earns points", ""
    for hint, source in exercise._mistakes.items():
        verdict = grade_source(sheet, source)
        if verdict.passed:
            yield f"the mistake {hint[:60]!r} is not caught", ""
        elif verdict.hints != [hint]:
            yield (
                f"the mistake {hint[:60]!r} is taken for another",
                f"{verdict.hints or verdict.problem}",
            )


def _parrots(exercise: Exercise, visible: Sheet, hidden: Sheet) -> Iterator[list[Outcome]]:
    """Outcomes of answers that look up the visible results, and else return a fixed one of them."""

    def inputs(case: Mapping[str, Any]) -> str:
        return json.dumps(case["arguments"])

    results = attempt(exercise._reference, exercise.name, visible["cases"])
    known = {inputs(case): result for case, result in zip(visible["cases"], results, strict=True)}
    asked = [inputs(case) for case in hidden["cases"]]
    for fallback in results:
        yield [known.get(arguments, fallback) for arguments in asked]
    yield results * (len(asked) // len(results)) + results[: len(asked) % len(results)]
