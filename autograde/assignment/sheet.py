"""One notebook's text, made to fit the exercises that are left and the points that they have."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from autograde.assignment import introduction
from autograde.assignment.headings import NUMBER, POINTS, Heading, headings
from autograde.assignment.master import Notebook
from autograde.assignment.slots import Slot
from autograde.check.words import joined

_REFERENCE = re.compile(
    r"(?<!# )(?<!\*\*)\b(exercise|question|problem)s?\s+"
    r"(\d+(?:(?:,|\s+and|\s+to)\s+\d+)*)(?!\.?\d)",
    flags=re.I,
)
_STAND_IN = 'def {}(*_, **__):\n    raise NotImplementedError("this course leaves it out")\n\n\n'


@dataclass
class Sheet:
    """`kept` has the scored cells and the experiments that remain, by id and with their weights."""

    notebook: Notebook
    kept: Mapping[str, Slot]
    texts: dict[int, str] = field(default_factory=dict)  # by index, for the cells that remain
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._cells = self.notebook.cells
        self._headings = headings(self._cells)
        self._gone = [h for h in self._headings if not any(s.id in self.kept for s in h.scored)]
        self._mentioned: set[int] = set()  # the cells of those of them that other text refers to

    def rewrite(self) -> None:
        self.texts = {index: cell.source for index, cell in enumerate(self._cells)}
        self._remove_dropped_cells()
        prompts = self._take_out_prompts()
        self._follow_references(prompts)
        for heading in self._headings:
            if heading not in self._gone:
                self._replace(heading.cell, heading.line, self._new_line(heading))
        self._restate_introduction()
        self._stand_in_for_dropped_code()
        self._warn_of_unstated_points()
        for index, text in list(self.texts.items()):
            if not text.strip("-\n ") and text != self._cells[index].source:
                del self.texts[index]

    def _is_dropped(self, slot: Slot) -> bool:
        return (slot.points is not None or slot.kind == "experiment") and slot.id not in self.kept

    def _remove_dropped_cells(self) -> None:
        """With a test goes an answer that no other test is about."""
        tests = [slot for slot in self._cells if slot.automatic]
        about = {test.id: self.notebook.answers_of(test) for test in tests}
        needed = {a.id for test in tests if test.id in self.kept for a in about[test.id]}
        spare = {a.id for answers in about.values() for a in answers} - needed - set(self.kept)
        for index, slot in enumerate(self._cells):
            if self._is_dropped(slot) or slot.id in spare:
                del self.texts[index]

    def _take_out_prompts(self) -> dict[int, str]:
        """Returns the text that each heading lost from its own cell."""
        taken = {}
        for heading in reversed(self._gone):
            if heading.cell in self.texts:
                before, line, after = self.texts[heading.cell].partition(heading.line)
                self.texts[heading.cell], taken[heading.cell] = before.rstrip(), line + after
            for index in range(heading.cell + 1, self._cells.index(heading.scored[-1])):
                if self._cells[index].cell_type != "code":
                    self.texts.pop(index, None)
        covered = {slot.id for heading in self._headings for slot in heading.scored}
        for index, slot in enumerate(self._cells):
            if index not in self.texts and slot.id not in covered:
                self._take_out_prompt_above(index)
        return taken

    def _take_out_prompt_above(self, index: int) -> None:
        """Where no heading tells, a prompt is the text just above its answer or experiment."""
        slot, above = self._cells[index], self._cells[index - 1]
        has_heading = any(
            h.cell <= index <= self._cells.index(h.scored[-1]) for h in self._headings
        )
        is_prompt = index > 1 and above.cell_type == "markdown" and above.kind in ("given", "free")
        if (slot.own or slot.kind == "experiment") and is_prompt and not has_heading:
            self.texts.pop(index - 1, None)

    def _follow_references(self, prompts: dict[int, str]) -> None:
        """A prompt that other text builds on comes back, without its number and its points."""
        for index, text in self.texts.items():
            if not self._cells[index].automatic:
                self.texts[index] = self._with_new_numbers(index, text)
        while again := [h for h in self._gone if h.cell in self._mentioned & set(prompts)]:
            heading = again[0]
            level = re.match(r"#*", heading.line + "#")
            line = f"{(level and level[0]) or '####'} {heading.title} (for reference, and not set)"
            text = prompts.pop(heading.cell).replace(heading.line, line)
            text = self._with_new_numbers(heading.cell, text)
            self.texts[heading.cell] = f"{self.texts[heading.cell]}\n\n{text}".strip()

    def _with_new_numbers(self, index: int, text: str) -> str:
        if not self._gone:
            return text
        skipped = introduction.core_paragraph(text)
        return _REFERENCE.sub(
            lambda found: found[0] if found.start() in skipped else self._reference(index, found),
            text,
        )

    def _reference(self, index: int, found: re.Match[str]) -> str:
        series = found[1].lower()
        by_number = {h.number: h for h in self._headings if h.series == series}
        numbers = _numbers(found[2])
        if not set(numbers) <= set(by_number):
            return found[0]
        meant = [by_number[number] for number in numbers]
        left = [str(self._new_number(heading)) for heading in meant if heading not in self._gone]
        parts = [f"{series}{'s' * (len(left) > 1)} {joined(left)}"] if left else []
        for heading in (heading for heading in meant if heading in self._gone):
            parts.append(f"the {series} “{heading.title}”")
            self._mentioned.add(heading.cell)
            self.warnings.append(
                f"{self._cells[index].id} refers to {heading.scored[0].name}, which is dropped, so "
                "that prompt stays in the sheet for reference. See that both still make sense."
            )
        text = joined(parts)
        return text[0].upper() + text[1:] if found[0][0].isupper() else text

    def _new_number(self, heading: Heading) -> int:
        same = [other for other in self._gone if other.series == heading.series]
        return heading.number - sum(other.number < heading.number for other in same)

    def _new_line(self, heading: Heading) -> str:
        kept = [self.kept[slot.id] for slot in heading.scored if slot.id in self.kept]
        points = sum(slot.worth for slot in kept if not slot.is_bonus)
        bonus = sum(slot.worth for slot in kept if slot.is_bonus)

        def stated(found: re.Match[str]) -> str:
            parts = [_amount(points, found[2])] if points or not bonus else []
            return " and ".join(parts + [_amount(bonus, f"bonus {found[2]}")] * bool(bonus))

        def numbered(found: re.Match[str]) -> str:
            return f"{found[0].removesuffix(found[2])}{self._new_number(heading)}"

        line = NUMBER.sub(numbered, heading.line)
        return line if kept == list(heading.scored) else POINTS.sub(stated, line, count=1)

    def _restate_introduction(self) -> None:
        items = []
        for heading in (h for h in self._headings if h.series and h not in self._gone):
            kept = [self.kept[slot.id] for slot in heading.scored if slot.id in self.kept]
            worth = sum(slot.worth for slot in kept if not slot.is_bonus)
            number = self._new_number(heading)
            items.append(introduction.Item(heading.series, number, heading.line, worth))
        kept = [self.kept[slot.id] for slot in self._cells if slot.id in self.kept]
        has_experiment = any(slot.kind == "experiment" for slot in kept)
        for index, text in self.texts.items():
            if self._cells[index].kind == "given":
                self.texts[index] = introduction.restated(text, kept, items, has_experiment)

    def _stand_in_for_dropped_code(self) -> None:
        """An experiment may do without a function that is not written, but it has to exist."""
        names = [name for name, test in self.notebook.tests.items() if self._is_dropped(test)]
        for index, text in self.texts.items():
            if self._cells[index].kind == "experiment":
                used = [name for name in names if re.search(rf"(?<![.\w]){name}\(", text)]
                self.texts[index] = "".join(map(_STAND_IN.format, used)) + text

    def _warn_of_unstated_points(self) -> None:
        covered = {slot.id for heading in self._headings for slot in heading.scored}
        for slot in self._cells:
            if (
                slot.points is not None
                and slot.id not in covered
                and self.kept.get(slot.id) != slot
            ):
                self.warnings.append(
                    f"No heading above {slot.name} states its points, as in (2 points), so the "
                    "sheet's text may not show what course.toml does with it."
                )

    def _replace(self, index: int, old: str, new: str) -> None:
        if index in self.texts:
            self.texts[index] = self.texts[index].replace(old, new, 1)


def _numbers(text: str) -> list[int]:
    """Those of "1 to 3, 5 and 7"."""
    spans = re.findall(r"(\d+)(?:\s+to\s+(\d+))?", text)
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]


def _amount(points: float, unit: str) -> str:
    return f"{round(points, 2):g} {unit}{'s' * (points != 1)}"
