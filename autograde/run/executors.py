"""Where jobs run: on this machine, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

from autograde.errors import CourseError
from autograde.run import client, driver
from autograde.run.job import Job, Mode, Transcript

T = TypeVar("T")


@dataclass(frozen=True)
class Executor:
    submit: Callable[[Job], "Future[Transcript]"]
    width: int  # how many jobs to keep under way
    protections: str

    def run_each(self, jobs: Iterable[tuple[T, Job]]) -> Iterator[tuple[T, Transcript]]:
        """Each job's label and transcript, as they finish. Jobs are drawn only as there is room."""
        waiting = iter(jobs)
        running: dict[Future[Transcript], T] = {}
        while True:
            for label, job in islice(waiting, self.width - len(running)):
                running[self.submit(job)] = label
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


@contextmanager
def local(jobs: int | None, mode: Mode | None) -> Iterator[Executor]:
    """Each thread only waits for one student's process."""
    protections = client.PROTECTIONS[mode or client.best_mode()]
    jobs = jobs or _cores()
    pool = ThreadPoolExecutor(jobs)
    try:
        yield Executor(lambda job: pool.submit(driver.run, job), 2 * jobs, protections)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def cluster(address: str, mode: Mode | None) -> Iterator[Executor]:
    """Dask runs a job again if it loses its worker. Each worker confines jobs as best it can."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CourseError('--scheduler needs Dask. Install it: pip install ".[cluster]"') from None
    try:
        dask = Client(address, timeout=15)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address}: {error}") from None
    with dask:
        threads = sum(dask.nthreads().values())
        if not threads:
            raise CourseError(f"The scheduler at {address} has no workers.")
        modes = {mode} if mode else set(dask.run(client.best_mode).values())
        protections = "; on other workers, ".join(client.PROTECTIONS[m] for m in sorted(modes))
        try:
            yield Executor(
                partial(dask.get_executor(pure=False).submit, driver.run), 2 * threads, protections
            )
        except KilledWorker as error:
            raise CourseError(
                f"The cluster keeps losing workers. Run this again. {error}"
            ) from None


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
