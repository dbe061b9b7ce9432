"""After a submission has been run for its score: look for the line at fault in each wrong answer.

Edited copies of the student's code run here, so this has a process of its own and a time of its
own. Whatever goes wrong costs a finding, and never a point.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from autograde.check.examine import Finding, aim_for
from autograde.check.judge import judge
from autograde.course.settings import Limits
from autograde.run.client import connect
from autograde.run.connection import Connection
from autograde.run.failures import Spoiled, Stopped
from autograde.run.job import Job, Step, Transcript
from autograde.run.messages import Request

_MOST_PROCESSES = 3  # a search that has to be stopped takes its process with it


def findings(job: Job, transcript: Transcript) -> dict[str, Finding]:
    """By exercise."""
    todo, found = _requests(job, transcript), dict[str, Finding]()
    for _ in range(_MOST_PROCESSES):
        if todo and not transcript.hurried:
            with suppress(Stopped, Spoiled), connect(job.sandbox, job.limits) as process:
                process.send_files(job.files)
                for name, finding in _ask(process, _steps(job, transcript), todo, job.limits):
                    found[name] = finding
    return found


def _ask(
    process: Connection, steps: list[Step], todo: dict[str, Request], limits: Limits
) -> Iterator[tuple[str, Finding]]:
    """Each request leaves `todo` before it is sent, so that one that hangs is not sent again."""
    for step in steps:
        if step.kind == "statement" and todo:
            process.ask(Request("statement", step.text), limits.seconds_per_step)
        elif step.text in todo:
            yield step.text, process.ask(todo.pop(step.text), limits.seconds_per_step).finding


def _requests(job: Job, transcript: Transcript) -> dict[str, Request]:
    """One for each exercise whose answer is wrong on the visible cases."""
    requests = {}
    for name, suite in job.examined.items():
        outcomes = transcript.outcomes[name]
        if (verdict := judge(suite, outcomes)).is_mistaken:
            aim = aim_for(verdict, outcomes)
            requests[name] = Request("examine", suite=replace(suite, mistakes=()), aim=aim)
    return requests


def _steps(job: Job, transcript: Transcript) -> list[Step]:
    """The statements that functions need, and each probe at the place where it counted."""
    steps = [
        step
        for index, step in enumerate(job.steps)
        if step.kind == "probe"
        or (step.kind == "statement" and step.essential and index not in transcript.stopped)
    ]
    return sorted(steps, key=lambda s: s.kind == "probe" and s.text in transcript.probed_last)
