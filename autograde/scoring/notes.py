"""What had to be stopped or skipped in a run, in words for the student and the instructor."""

from collections.abc import Iterable, Iterator

from autograde.intake.statements import split
from autograde.intake.work import Note
from autograde.repair import Laid
from autograde.run.job import Step, Transcript

_MAX_STATEMENT_NOTES = 5
_QUOTED_LENGTH = 50


def run_notes(cells: Iterable[Laid], steps: list[Step], transcript: Transcript) -> list[Note]:
    """`transcript` must not be of a process that saw the hidden inputs, unless it has no errors."""
    skipped = [*_skipped_statements(steps, transcript), *_invalid_statements(cells)]
    if len(skipped) > _MAX_STATEMENT_NOTES:
        rest = f"{len(skipped) - _MAX_STATEMENT_NOTES} more statements were skipped."
        skipped[_MAX_STATEMENT_NOTES:] = [Note(rest)]
    return [*_unfinished(steps, transcript), *skipped]


def _unfinished(steps: list[Step], transcript: Transcript) -> Iterator[Note]:
    """The exercises and experiments that did not come to their end."""
    for index, why in sorted(transcript.stopped.items()):
        step = steps[index]
        if step.kind != "statement":
            what = step.text if step.kind == "probe" else "The experiment"
            yield Note(f"{what} {why}.", attention=True)
    for index, error in _errors(transcript):
        if steps[index].kind == "show":
            yield Note(f"The experiment stopped with an error ({error}).")
    if transcript.hurried:
        yield Note("The notebook was slow, so only what its functions need was run.", True)


def _skipped_statements(steps: list[Step], transcript: Transcript) -> Iterator[Note]:
    for index, why in sorted(transcript.stopped.items()):
        step = steps[index]
        if step.kind == "statement":
            yield Note(f"{_quote(step.text)} {why}. The rest was graded.", attention=True)
    for index, error in _errors(transcript):
        step = steps[index]
        if step.kind != "show":
            yield Note(f"{_quote(step.text)} failed and was skipped ({error}).")


def _invalid_statements(cells: Iterable[Laid]) -> Iterator[Note]:
    code = [laid.cell for laid in cells if laid.own and laid.cell.type == "code"]
    for cell in code:
        for statement in split(cell.source):
            if statement.error:
                yield Note(f"{_quote(statement.code)} is not valid Python and was skipped.")


def _errors(transcript: Transcript) -> list[tuple[int, str]]:
    """By step. A blank answer is no news."""
    errors = sorted(transcript.errors.items())
    return [(i, error) for i, error in errors if not error.startswith("NotImplementedError")]


def _quote(code: str) -> str:
    line = code.strip().partition("\n")[0].replace("`", "'")
    if len(line) > _QUOTED_LENGTH:
        line = line[:_QUOTED_LENGTH] + "..."
    return f"The statement `{line}`"
