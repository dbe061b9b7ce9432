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
    worth: float  # without any bonus


def restated(text: str, scored: Sequence[Slot], items: Sequence[Item], has_experiment: bool) -> str:
    """`scored` are the cells that remain, with their weights."""
    text = _TOTALS.sub(lambda _: _totals(scored), text)
    return _COUNT.sub("", _CORE.sub(lambda _: _core(items, has_experiment), text))


def _totals(scored: Sequence[Slot]) -> str:
    code = sum(slot.worth for slot in scored if slot.automatic and not slot.is_bonus)
    written = sum(slot.worth for slot in scored if slot.manual and not slot.is_bonus)
    bonus = sum(slot.worth for slot in scored if slot.is_bonus)
    sentence = f"There are {code:g} points for code"
    if written:
        sentence += f" and {written:g} for written answers"
    return f"{sentence}, with {bonus:g} more as a bonus." if bonus else f"{sentence}."


def _core(items: Sequence[Item], has_experiment: bool) -> str:
    challenges = [item for item in items if "challenge" in item.heading]
    core = [item for item in items if item not in challenges]
    sentences = []
    if core and challenges:
        worth, total = (sum(item.worth for item in group) for group in (core, items))
        experiment = ", with the experiment" if has_experiment else ""
        sentences += [
            f"**The core** is {_named(core)}{experiment}.",
            f"It is worth {worth:g} of the {total:g} points and takes {_time(core)}. Do it first.",
            f"**The challenge** of {_named(challenges)} goes further, and takes another "
            f"{_time(challenges).removeprefix('about ')} or so.",
        ]
    else:
        sentences.append(f"The assignment takes {_time(items)}.")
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
    if minutes < 90:
        return f"about {minutes} minutes"
    return f"about {round(minutes / 30) / 2:g} hours"


def core_paragraph(text: str) -> range:
    """The place in `text` of the paragraph that `restated` writes afresh."""
    found = _CORE.search(text)
    return range(*found.span()) if found else range(0)
