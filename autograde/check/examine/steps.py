"""The order in which a wrong answer is examined."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Literal

from autograde.check.diagnose import wrong_parts
from autograde.check.examine import floats, reading, traces
from autograde.check.examine.crashes import explain_crash
from autograde.check.examine.finding import Finding
from autograde.check.examine.program import Program
from autograde.check.examine.runner import Run
from autograde.check.examine.search import Search
from autograde.check.probe import seeded, without_warnings
from autograde.check.suite import STOPPED, UNCHANGED, Outcome, Suite
from autograde.check.trial import Trial, faulty_aspects, of_aspect
from autograde.check.verdict import Verdict

# What is sought: an endless loop, the line of a mistake that the key has named, or an unknown one.
Aim = Literal["loop", "line", "mistake"]

CALLS = 4000  # of a search
CALLS_FOR_A_KNOWN_MISTAKE = 500  # one that has a repair is mostly found early, in one edit
_MOST_STEPS = 200_000  # of one call
_STEPS_FOR_ANY_EDIT = 1000  # an edit may also take three times as many as the answer did


def aim_for(verdict: Verdict, outcomes: Sequence[Outcome]) -> Aim:
    if outcomes[0].error == (STOPPED,):
        return "loop"
    return "line" if verdict.hints else "mistake"


def examine(program: Program, suite: Suite, aim: Aim) -> Iterator[Finding]:
    """First what one run shows, and then that together with what the search adds."""
    if suite.form:  # a variable has no code to run
        return
    with (
        contextlib.redirect_stdout(None),
        seeded(suite.name),
        without_warnings(),
    ):
        function, runs, trials = program.function(), [], []
        for case in suite.cases:
            runs.append(Run(_MOST_STEPS))
            trials.append(runs[-1].trial(function, case, tuple(suite.parts)))
            if trials[-1].outcome.error == (STOPPED,):
                yield traces.explain_loop(program, runs[-1]) if aim == "loop" else Finding()
                return
        if aim != "loop":
            yield from _examine(program, suite, trials, runs, is_named=aim == "line")


def _examine(
    program: Program, suite: Suite, trials: Sequence[Trial], runs: Sequence[Run], is_named: bool
) -> Iterator[Finding]:
    faulty = faulty_aspects(suite, trials)
    changing = _changing_line(program, trials) if UNCHANGED in faulty else Finding()
    if faulty in ([], [UNCHANGED]):
        yield changing
        return
    failed = [trial for trial in of_aspect(trials, faulty[0]) if trial.fault]
    traced = _traced(program, failed[0], runs[trials.index(failed[0])])
    yield traced + changing

    most_steps = _STEPS_FOR_ANY_EDIT + 3 * max(run.steps for run in runs)
    calls = CALLS_FOR_A_KNOWN_MISTAKE if is_named else CALLS
    search = Search(failed, [trial for trial in trials if trial not in failed], most_steps, calls)
    branch = traces.explain_branch(program, trials, runs, failed)
    if failed[0].case.expected.error:
        return  # many an edit makes it raise by accident
    if faulty[0] == suite.ordinary:
        idle = reading.idle_statement(program)
        with_pairs = not traced and not is_named
        found = traced + (
            idle or search.repair(program, with_additions=True, with_pairs=with_pairs)
        )
        found = found or branch or _read(program, suite, failed)
        yield reading.arrays_from_outside(program) + found + changing
    elif not traced:
        # An edit that gets round a failure on one odd input is often nonsense, so few are tried.
        found = search.repair(program, with_additions=False, with_pairs=False)
        yield (found if not branch or found.marks == branch.marks else branch) + changing


def _read(program: Program, suite: Suite, failed: Sequence[Trial]) -> Finding:
    wrong = wrong_parts(suite, failed)
    line = reading.line_behind(program, [part in wrong for part in suite.parts])
    return reading.unused_arguments(program) + line


def _traced(program: Program, failed: Trial, run: Run) -> Finding:
    if failed.case.expected.error:
        return Finding()
    if run.error:
        return explain_crash(program, run.error)
    if all(map(failed.is_finite, failed.names)):
        return Finding()
    if floats.GO_UNREPORTED:
        run = Run(_MOST_STEPS)
        run.trial(floats.watched(program), failed.case, failed.names)
    return traces.explain_mishaps(program, run)


def _changing_line(program: Program, trials: Sequence[Trial]) -> Finding:
    trial = next(trial for trial in trials if trial.outcome.changed)
    run = traces.WatchedRun(_MOST_STEPS)
    run.trial(program.function(), trial.case, trial.names)
    return traces.explain_change(program, run)
