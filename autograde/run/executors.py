"""Where jobs run: on this machine, or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from autograde.errors import CourseError
from autograde.run import client
from autograde.run.job import Mode

T = TypeVar("T")
R = TypeVar("R")


class Executor:
    def __init__(self, width: int, protections: str, dask: Any = None) -> None:
        """It runs `width` jobs at a time, through a cluster's executor `dask` or else here."""
        self.width, self.protections, self._dask = width, protections, dask
        self._places = threading.Semaphore(width)

    def call(self, driver: Callable[[T], R], job: T) -> R:
        """Have a driver run its job, and wait for it."""
        with self._places:
            return self._dask.submit(driver, job).result() if self._dask else driver(job)

    def each(self, task: Callable[[T], R], items: Iterable[T]) -> Iterator[tuple[T, Future[R]]]:
        """Each item with its finished task. Items are drawn only as there is room.

        A task's failure is raised by its future's `result()`, and the other tasks go on.
        """
        waiting, pool = iter(items), ThreadPoolExecutor(self.width + 1)  # so that a job is ready
        running: dict[Future[R], T] = {}
        try:
            while True:
                for item in islice(waiting, 2 * self.width + 2 - len(running)):
                    running[pool.submit(task, item)] = item
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def local(jobs: int | None, mode: Mode | None) -> Iterator[Executor]:
    yield Executor(jobs or _usable_cpus(), client.PROTECTIONS[mode or client.best_mode()])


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
            yield Executor(2 * threads, protections, dask.get_executor(pure=False))
        except KilledWorker as error:
            raise CourseError(
                f"The cluster keeps losing workers. Run this again. {error}"
            ) from None


def _usable_cpus() -> int:
    """As far as this process's affinity and its container's quota allow."""
    from joblib import cpu_count  # slow to import, and only grading needs it

    return cpu_count()
