"""After a submission has been run for its score: look for the line at fault in each wrong answer.

Edited copies of the student's code run here, so this has a process of its own and a time of its
own. Whatever goes wrong costs a finding, and never a point.
"""

from contextlib import suppress

from autograde.check.examine import Finding
from autograde.check.judge import judge
from autograde.check.suite import STOPPED
from autograde.run.client import connect
from autograde.run.connection import Connection
from autograde.run.failures import Spoiled, Stopped
from autograde.run.job import Job, Step, Transcript
from autograde.run.messages import Request

_MOST_PROCESSES = 3  # a search that has to be stopped takes its process with it


def findings(job: Job, transcript: Transcript) -> dict[str, Finding]:
    """By exercise."""
    suites, found = job.visible_suites, dict[str, Finding]()
    todo = {name for name in suites if judge(suites[name], transcript.visible[name]).is_mistaken}
    for _ in range(_MOST_PROCESSES):
        if todo and not transcript.hurried:
            with suppress(Stopped, Spoiled), connect(job.sandbox, job.limits) as process:
                process.send_files(job.files)
                _go_through(process, job, transcript, todo, found)
    return found


def _go_through(
    process: Connection, job: Job, transcript: Transcript, todo: set[str], found: dict[str, Finding]
) -> None:
    seconds = job.limits.seconds_per_step
    for step in _steps(job, transcript):
        if step.kind == "statement" and todo:
            process.ask(Request("statement", step.text), seconds)
        elif step.text in todo:
            todo.remove(step.text)
            was_stopped = transcript.visible[step.text][0].error == (STOPPED,)
            suite = job.visible_suites[step.text]
            request = Request("find loop" if was_stopped else "examine", suite=suite)
            found[step.text] = process.ask(request, seconds).finding


def _steps(job: Job, transcript: Transcript) -> list[Step]:
    """The statements that functions need, and each probe at the place where it counted."""
    steps = [
        step
        for index, step in enumerate(job.steps)
        if step.kind == "probe"
        or (step.kind == "statement" and step.essential and index not in transcript.stopped)
    ]
    return sorted(steps, key=lambda s: s.kind == "probe" and s.text in transcript.probed_last)
