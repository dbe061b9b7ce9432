"""The run step: take a job through its steps, and start afresh whenever one has to be stopped."""

from dataclasses import dataclass, field

from autograde.check.suite import STOPPED, Outcome, failure
from autograde.run.client import connect
from autograde.run.connection import Connection
from autograde.run.examining import findings
from autograde.run.failures import Spoiled, Stopped, repeat_if_spoiled
from autograde.run.job import Calls, Job, Step, Transcript
from autograde.run.messages import Reply, Request

# Once top-level statements have used this many steps' worth of time, only essential ones run.
_PATIENCE = 3
_SECONDS_FOR_RESTART = 0.1  # a flat charge, so that a thousand crashes are not free


def run(job: Job) -> Transcript:
    """What a submission does. Raises `Spoiled` if the machine spoils every attempt."""
    try:
        return repeat_if_spoiled(lambda: _attempt(job))
    except Spoiled as error:
        raise Spoiled(f"{error} Every attempt failed. Check the machine and grade again.") from None


def _attempt(job: Job) -> Transcript:
    """Execute a submission twice: once for the hidden cases, and once for all that is shown."""
    runner = _Runner(job)
    transcript = runner.transcript
    hidden = runner.finish(_Phase(job.hidden, shown=False))
    transcript.hidden, transcript.probed_last = hidden.outcomes, hidden.probed_last
    transcript.errors.clear()  # a message could carry hidden inputs
    transcript.visible = runner.finish(_Phase(job.visible, shown=True)).outcomes
    transcript.findings = findings(job, transcript)
    return transcript


class _Restart(Exception):
    """The process is gone, and the remaining steps need another."""


@dataclass
class _Phase:
    """One of the two executions."""

    calls: Calls
    shown: bool
    outcomes: dict[str, list[Outcome]] = field(default_factory=dict)
    probed_last: set[str] = field(default_factory=set)


@dataclass
class _Runner:
    job: Job
    transcript: Transcript = field(default_factory=Transcript)
    seconds_used: float = 0.0
    statement_seconds: float = 0.0

    def finish(self, phase: _Phase) -> _Phase:
        """The phase with outcomes for every exercise, from as many processes as that takes."""
        while self._seconds_left() > 0:
            try:
                with connect(self.job.sandbox, self.job.limits) as process:
                    self._go_through(process, phase)
                break
            except _Restart:
                self.seconds_used += _SECONDS_FOR_RESTART
        for index, step in enumerate(self.job.steps):
            if step.kind == "probe" and step.text not in phase.outcomes:
                late = "was not reached before the submission's time ran out"
                why = self.transcript.stopped.setdefault(index, late)
                phase.outcomes[step.text] = [failure(STOPPED, why)] * len(phase.calls[step.text])
        return phase

    def _go_through(self, process: Connection, phase: _Phase) -> None:
        """Run what has not been stopped. What lacks a name gets a second try at the end."""
        process.send_files(self.job.files)
        steps, stopped = self.job.steps, self.transcript.stopped
        todo = [index for index in range(len(steps)) if self._is_open(index, phase)]
        again = []
        for index in todo:
            if steps[index].kind != "show" and not self._take(process, phase, index, last=False):
                again.append(index)
        again.sort(key=lambda index: steps[index].kind == "probe")
        # A cell that calls a stopped function would only be stopped in its turn.
        if phase.shown and not any(steps[index].kind == "probe" for index in stopped):
            again += [index for index in todo if steps[index].kind == "show"]
        for index in again:
            self._take(process, phase, index, last=True)

    def _is_open(self, index: int, phase: _Phase) -> bool:
        step = self.job.steps[index]
        is_probed = step.kind == "probe" and step.text in phase.outcomes
        return index not in self.transcript.stopped and not is_probed

    def _take(self, process: Connection, phase: _Phase, index: int, last: bool) -> bool:
        """Take one step. Returns False if it deserves a second try."""
        step = self.job.steps[index]
        if self._seconds_left() <= 0:
            raise _Restart
        if self.transcript.hurried and not step.essential:
            return True
        try:
            reply = self._ask(process, phase, step)
        except Stopped as stop:
            self.transcript.stopped[index] = str(stop)
            raise _Restart from None
        if "NameError" in _exceptions(reply) and not last:
            return False
        self._note(phase, index, reply)
        if step.kind == "probe" and last:
            phase.probed_last.add(step.text)
        return True

    def _ask(self, process: Connection, phase: _Phase, step: Step) -> Reply:
        limits = self.job.limits
        calls = tuple(phase.calls[step.text]) if step.kind == "probe" else ()
        suite = self.job.visible_suites.get(step.text) if calls else None
        request = Request(step.kind, step.text, calls, suite.forbidden if suite else ())
        try:
            reply = process.ask(request, limits.seconds_per_step)
        finally:
            self.seconds_used += process.seconds_used
            if step.kind == "statement":
                self.statement_seconds += process.seconds_used
            if self.statement_seconds >= _PATIENCE * limits.seconds_per_step:
                self.transcript.hurried = True
        if len(reply.outcomes) != len(calls):
            raise Stopped("interrupted its own check")
        if "MemoryError" in _exceptions(reply):  # what it holds would starve the steps after it
            raise Stopped(f"needed more than {limits.memory_mb} MB of memory")
        return reply

    def _note(self, phase: _Phase, index: int, reply: Reply) -> None:
        step, transcript = self.job.steps[index], self.transcript
        if step.kind == "probe":
            phase.outcomes[step.text] = list(reply.outcomes)
        elif reply.error:
            transcript.errors[index] = reply.error
        if step.kind == "show":
            transcript.printed[index] = reply.printed[: self.job.limits.output_kb * 1024 + 30]
            transcript.images[index] = list(reply.images)

    def _seconds_left(self) -> float:
        return self.job.limits.seconds_per_submission - self.seconds_used


def _exceptions(reply: Reply) -> set[str]:
    """The kinds of exception that a step met."""
    in_calls = {kind for outcome in reply.outcomes for kind in outcome.error}
    return {reply.error.partition(":")[0], *in_calls}
