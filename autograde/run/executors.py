"""Where jobs run: on this machine, or on a Dask cluster."""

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

    def run_each(self, jobs: Iterable[tuple[T, Job]]) -> Iterator[tuple[T, Future[Transcript]]]:
        """Each job's label and finished future. Jobs are drawn only as there is room.

        A job's failure is raised by its future's `result()`, and the other jobs go on.
        """
        waiting = iter(jobs)
        running: dict[Future[Transcript], T] = {}
        while True:
            for label, job in islice(waiting, self.width - len(running)):
                running[self.submit(job)] = label
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future


@contextmanager
def local(jobs: int | None, mode: Mode | None) -> Iterator[Executor]:
    """Each thread only waits for one student's process."""
    protections = client.PROTECTIONS[mode or client.best_mode()]
    jobs = jobs or _usable_cpus()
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
        raise CourseError("--scheduler needs Dask. Install it: pip install distributed") from None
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


def _usable_cpus() -> int:
    """As far as this process's affinity and its container's quota allow."""
    from joblib import cpu_count  # slow to import, and only grading needs it

    return cpu_count()
