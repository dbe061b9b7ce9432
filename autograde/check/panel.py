"""What a student sees under a check."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from string import Template

from autograde.check.checks_file import Section
from autograde.check.judge import Verdict


@dataclass(frozen=True)
class Panel:
    """A report as HTML and as text. `complaint` is empty when all is well."""

    html: str
    text: str
    complaint: str


def prose(text: str) -> str:
    """`text` as HTML, with the parts in backticks set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def exercise(name: str, verdict: Verdict, section: Section) -> Panel:
    """The result of one check."""
    if verdict.passed:
        title = f"`{name}` passes its check."
    else:
        title = f"`{name}` is not right yet." if verdict.attempted else f"`{name}` is still to do."
    earned = verdict.earned if verdict.attempted else {}
    rows = {aspect: points > 0 for aspect, points in earned.items() if aspect != verdict.moot}
    advice = [*(f"Hint: {hint}" for hint in verdict.hints), verdict.problem]
    reading = section if verdict.attempted and not verdict.passed else None
    complaint = "" if verdict.passed else f"{name} does not pass its check."
    return _panel(title, rows, advice, complaint, verdict.example, reading)


def summary(verdicts: Mapping[str, Verdict], written: Mapping[str, bool | None]) -> Panel:
    """The state of the whole notebook."""
    rows = {f"`{name}`": verdict.passed for name, verdict in verdicts.items()}
    rows |= {
        f"written answer: {n.replace('_', ' ')}": v for n, v in written.items() if v is not None
    }
    left = sum(not done for done in rows.values())
    title = f"Not ready yet: {left} of {len(rows)} parts to go." if left else "Ready to hand in."
    advice = [
        "Written answers are read from the saved file, so save before you run this cell."
        if None not in written.values()
        else "Your written answers were not found in the saved file. Check them yourself.",
        "The grader uses other inputs of the same kinds. Unfinished work can still earn points.",
    ]
    return _panel(title, rows, advice, "The notebook is not finished." if left else "")


def _panel(
    title: str,
    rows: Mapping[str, bool],
    advice: list[str],
    complaint: str,
    example: str = "",
    reading: Section | None = None,
) -> Panel:
    lines = [f"{'✓' if done else '✗'} {label}" for label, done in rows.items()]
    advice = [sentence for sentence in advice if sentence]
    link = ""
    if reading:
        link = html.escape(reading.title)
        if reading.url:
            link = f'<a href="{html.escape(reading.url)}">{link}</a>'
    page = Template(Path(__file__).with_name("panel.html").read_text(encoding="utf-8")).substitute(
        state="open" if complaint else "done",
        title=prose(title),
        rows="".join(f"<li>{prose(line)}</li>" for line in lines),
        advice="".join(f"<p>{prose(sentence)}</p>" for sentence in advice),
        example=html.escape(example),
        reading=link and f"In the book: {link}",
    )
    return Panel(page, "\n".join([title, *lines, *advice, example]).strip(), complaint)
