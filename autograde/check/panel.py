"""What a student sees under a check."""

import html
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from autograde.check.checks_file import Section
from autograde.check.listing import Listing
from autograde.check.verdict import Verdict
from autograde.check.words import in_code, joined


@dataclass(frozen=True)
class Panel:
    """A report as HTML and as text. `complaint` is empty when all is well."""

    html: str
    text: str
    complaint: str


def prose(text: str) -> str:
    """`text` as HTML, with the parts in backticks set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def exercise(
    name: str, verdict: Verdict, listings: Sequence[Listing], section: Section | None
) -> Panel:
    """The result of one check."""
    complaint = "" if verdict.passed else f"{name} does not pass its check."
    if not verdict.attempted:
        return _Content(f"`{name}` is still to do.", advice=[verdict.problem]).panel(complaint)
    rows = {a: points > 0 for a, points in verdict.earned.items() if a != verdict.moot}
    if verdict.passed:
        return _Content(f"`{name}` passes its check.", rows).panel(complaint)
    advice = [*(f"Hint: {hint}" for hint in verdict.hints), *verdict.clues]
    title, case = f"`{name}` is not right yet.", (verdict.problem, verdict.example)
    return _Content(title, rows, advice, listings, *case, section).panel(complaint)


def variable(name: str, verdict: Verdict, picked: Sequence[str], section: Section | None) -> Panel:
    """The result of a check that knows the form of the answer, but not the answer."""
    if not verdict.attempted:
        return exercise(name, verdict, [], section)
    if not verdict.passed:
        content = _Content(f"`{name}` is not in the right form yet.", advice=[verdict.problem])
        return content.panel(f"{name} does not pass its check.")
    title = f"`{name}`: you picked {joined(picked)}." if picked else f"`{name}` has the right form."
    what = "choice" if picked else "value"
    advice = f"The {what} is judged at grading. This check cannot tell whether it is right."
    return _Content(title, advice=[advice], reading=section).panel("")


def not_checked(name: str, obstacle: str) -> Panel:
    content = _Content(f"`{name}` has not been checked.", advice=[obstacle])
    return content.panel(f"{name} has not been checked.")


@dataclass(frozen=True)
class Remarks:
    """What a summary has to point out."""

    rewritten: Sequence[str]  # answers that have changed since their checks
    late: Sequence[str]  # answers that pass only with what is defined below their checks
    files: Sequence[str]  # that the notebook imports from its folder
    saving: str  # what to do so that the written answers are found

    def sentences(self) -> list[str]:
        remarks = {
            "You defined {} again after the check had run. What counts is the version above the "
            "check, so put your final one there and run the check.": self.rewritten,
            "Part of your work on {} came after the check. The grader allows for that, but it is "
            "safer above the check.": self.late,
            "The notebook imports {}. The grader will not have a file that you wrote unless you "
            "hand it in too, so copy what you need into the notebook.": self.files,
        }
        return [
            text.format(joined(map(in_code, names))) for text, names in remarks.items() if names
        ]


def summary(
    verdicts: Mapping[str, Verdict],
    variables: Collection[str],
    written: Mapping[str, bool | None],
    remarks: Remarks,
) -> Panel:
    """The state of the whole notebook."""
    rows = {_row(name, one, name in variables): one.passed for name, one in verdicts.items()}
    rows |= {
        f"written answer: {n.replace('_', ' ')}": v for n, v in written.items() if v is not None
    }
    left = sum(not done for done in rows.values())
    title = f"Not ready yet: {left} of {len(rows)} parts to go." if left else "Ready to hand in."
    advice = [
        *remarks.sentences(),
        remarks.saving
        if None not in written.values()
        else "Your written answers were not found in the saved file. Check them yourself.",
        "The grader runs your notebook from top to bottom, on other inputs of the same kinds. You "
        "may hand in unfinished work: a part that you leave out costs only its own points.",
    ]
    return _Content(title, rows, advice).panel("The notebook is not finished." if left else "")


def _row(name: str, verdict: Verdict, is_variable: bool) -> str:
    if not verdict.attempted:
        return f"`{name}` (not attempted)"
    is_open = is_variable and verdict.passed
    return f"`{name}` (answered; judged at grading)" if is_open else f"`{name}`"


@dataclass(frozen=True)
class _Content:
    """The parts of a panel, from top to bottom."""

    title: str
    rows: Mapping[str, bool] = field(default_factory=dict)
    advice: Sequence[str] = ()
    listings: Sequence[Listing] = ()
    problem: str = ""
    example: str = ""
    reading: Section | None = None

    def panel(self, complaint: str) -> Panel:
        lines = [f"{'✓' if done else '✗'} {label}" for label, done in self.rows.items()]
        template = Template(Path(__file__).with_name("panel.html").read_text(encoding="utf-8"))
        page = template.substitute(
            state="open" if complaint else "done",
            title=prose(self.title),
            rows="".join(f"<li>{prose(line)}</li>" for line in lines),
            advice="".join(f"<p>{prose(sentence)}</p>" for sentence in self.advice),
            code="\n\n".join(listing.html() for listing in self.listings),
            problem=prose(self.problem),
            example=html.escape(self.example),
            reading=self._link(),
        )
        code = [listing.text() for listing in self.listings]
        text = [self.title, *lines, *self.advice, *code, self.problem, self.example]
        return Panel(page, "\n".join(filter(None, text)), complaint)

    def _link(self) -> str:
        if not self.reading:
            return ""
        link = html.escape(self.reading.title)
        if self.reading.url:
            link = f'<a href="{html.escape(self.reading.url)}">{link}</a>'
        return f"In the book: {link}"
