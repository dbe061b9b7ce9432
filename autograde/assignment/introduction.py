"""The sums in the introduction of this course's own sheets, written again for other points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from autograde.assignment.slots import Slot
from autograde.check.words import joined

_TOTALS = re.compile(r"There\s+are\s+[\d.]+\s+points\s+for\s+code\s+and\s+[^.]+\.")
_CORE = re.compile(r"^\*\*The core\*\*[\s\S]*?(?=\n\n|\Z)", flags=re.M)
_COUNT = re.compile(r"\b(?:five|six)\s+(?=(?:problems|results|ideas)\s+that\s+the\s+book)")


@dataclass(frozen=True)
class Item:
    """An exercise or a question that is set."""

    series: str
    number: int
    heading: str
    scored: Sequence[Slot]


def restated(text: str, kept: Sequence[Slot], items: Sequence[Item]) -> str:
    """`kept` are the scored cells and the experiments that remain, with their weights."""
    text = _TOTALS.sub(lambda _: _totals(kept), text)
    return _COUNT.sub("", _CORE.sub(lambda _: _core(kept, items), text))


def without_core(text: str) -> str:
    """`text` without the paragraph that `restated` writes afresh."""
    return _CORE.sub("", text)


def points_and_bonus(slots: Sequence[Slot]) -> tuple[float, float]:
    bonus = sum(slot.worth for slot in slots if slot.is_bonus)
    return round(sum(slot.worth for slot in slots) - bonus, 6), bonus


def _totals(kept: Sequence[Slot]) -> str:
    code, _ = points_and_bonus([slot for slot in kept if slot.automatic])
    total, bonus = points_and_bonus(kept)
    sentence = f"There are {code:g} points for code"
    if total > code:
        sentence += f" and {total - code:g} for written answers"
    return f"{sentence}, with {bonus:g} more as a bonus." if bonus else f"{sentence}."


def _core(kept: Sequence[Slot], items: Sequence[Item]) -> str:
    counted = [item for item in items if points_and_bonus(item.scored)[0]]
    challenges = [item for item in counted if "challenge" in item.heading]
    core = [item for item in counted if item not in challenges]
    sentences = [f"The assignment takes about {_time(counted)}."]
    if core and challenges:
        worth, _ = points_and_bonus([slot for item in core for slot in item.scored])
        experiment = ", with the experiment" if any(s.kind == "experiment" for s in kept) else ""
        sentences = [
            f"**The core** is {_named(core)}{experiment}. It is worth {worth:g} of the "
            f"{points_and_bonus(kept)[0]:g} points and takes about {_time(core)}. Do it first.",
            f"For a **challenge**, go on to {_named(challenges)}, and allow about "
            f"{_time(challenges)} more.",
        ]
    others = [item for item in items if item not in counted]
    if bonus := [item for item in others if points_and_bonus(item.scored)[1]]:
        sentences.append(f"You can earn bonus points in {_named(bonus)}.")
    if void := [item for item in others if item not in bonus]:
        sentences.append(f"There are no points for {_named(void)}.")
    sentences.append("Where there are folded steps of help, open one at a time when you are stuck.")
    return "\n".join(sentences)


def _named(items: Sequence[Item]) -> str:
    groups = []
    for series in dict.fromkeys(item.series for item in items):
        numbers = [str(item.number) for item in items if item.series == series]
        groups.append(f"{series}{'s' * (len(numbers) > 1)} {joined(numbers)}")
    return " and ".join(groups)


def _time(items: Sequence[Item]) -> str:
    minutes = sum(int(m) for item in items for m in re.findall(r"(\d+) minutes", item.heading))
    return f"{minutes} minutes" if minutes < 90 else f"{round(minutes / 30) / 2:g} hours"
