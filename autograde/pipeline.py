"""A submission's way from the download to the grades."""

from collections.abc import Iterator, Sequence

from autograde.intake.download import Submission
from autograde.record.record import Record
from autograde.record.results import Result
from autograde.repair import Repaired, repair
from autograde.run.executors import Executor
from autograde.run.job import Job, Sandbox
from autograde.scoring.scheme import Scheme
from autograde.scoring.scored import Scored, try_model_solution


def grade(
    submissions: Sequence[Submission],
    record: Record,
    scheme: Scheme,
    executor: Executor,
    sandbox: Sandbox,
    force: bool,
) -> Iterator[str]:
    """Grade what is new, changed or stale, and yield each student whose work was run."""
    master, handed_in = record.assignment.master, {s.student: s for s in submissions}

    def jobs() -> Iterator[tuple[tuple[Result, Repaired, Job], Job]]:
        students = sorted({*handed_in, *record.results.students()})
        results = (record.to_run(s, handed_in.get(s), force) for s in students)
        for number, result in enumerate(filter(None, results)):
            if number == 0:
                try_model_solution(master, scheme, executor, sandbox)
            assert result.work
            repaired = repair(master, result.work.cells)
            job = scheme.job(repaired, result.work.files, sandbox)
            yield (result, repaired, job), job

    for (result, repaired, job), transcript in executor.run_each(jobs()):
        verdicts = scheme.verdicts(repaired, job, transcript)
        record.complete(result, Scored(repaired, job, transcript, verdicts))
        yield result.student
    record.results.unfinished.unlink(missing_ok=True)
