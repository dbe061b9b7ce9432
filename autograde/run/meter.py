"""How much time a student's process has used, measured from outside it.

Computing counts in full, and sleeping or blocking counts for a part. Time in which the process was
paused, or stood in line for a CPU or the disk, is the machine's doing and counts for nothing.
"""

import sys
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

_SLEEP_WEIGHT = 1 / 3
_SAMPLE_SECONDS = 0.2
_LONGEST_SAMPLE = 0.3  # in a longer gap between two samples, the grader itself was held up
_STATES_ARE_KNOWN = sys.platform == "linux"  # macOS can report a sleeping process as running
_IDLE_SHARE = 0.01  # of a CPU: where states are not known, a process that uses less is asleep


class Family:
    """A process and all that it has started."""

    def __init__(self, pid: int) -> None:
        self._head = psutil.Process(pid)
        self._members = [self._head]
        self._own_seconds: dict[psutil.Process, float] = {}
        self.cpu_seconds = 0.0  # as last measured

    def find_members(self) -> None:
        """This reads the machine's whole process table, so it is too slow for every step."""
        with suppress(psutil.Error):
            self._members = [self._head, *self._head.children(recursive=True)]

    def measure_cpu(self) -> float:
        """The CPU seconds so far, including those of members that have ended.

        A child's time passes to the parent that waits for it. If none does, its last reading
        stands. Parents are read before their children, so that no time is counted twice.
        """
        with_ended_children = 0.0
        for member in self._members:
            with suppress(psutil.Error):
                times = member.cpu_times()
                own = self._own_seconds[member] = times.user + times.system
                with_ended_children += own + times.children_user + times.children_system
        as_last_read = sum(self._own_seconds.values())
        self.cpu_seconds = max(self.cpu_seconds, with_ended_children, as_last_read)
        return self.cpu_seconds

    def is_asleep(self, cpu_share: float) -> bool:
        """Whether every living thread waits of its own accord. `cpu_share` is the recent use."""
        try:
            if self._head.status() in (psutil.STATUS_ZOMBIE, psutil.STATUS_STOPPED):
                return False
            if not _STATES_ARE_KNOWN:
                return cpu_share < _IDLE_SHARE
            threads = [thread.id for member in self._members for thread in member.threads()]
            states = {psutil.Process(thread).status() for thread in threads}
        except psutil.Error:
            return False
        return states <= {psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE}

    def kill(self) -> None:
        self.find_members()
        for member in self._members:
            with suppress(psutil.Error):
                member.kill()


class Meter:
    """The time that the current step has used. Sleep is found by taking samples."""

    def __init__(self, family: Family) -> None:
        self._family = family
        family.measure_cpu()
        self._sampled_at = time.monotonic()
        self._cpu_at_sample = self._cpu_at_start = self._seconds_asleep = 0.0
        self.clock = 0.0  # the seconds for which the step has been watched

    def start_step(self) -> None:
        """What was used since the last step was measured counts for this one."""
        self._cpu_at_start = self._family.cpu_seconds
        self._seconds_asleep = self.clock = 0.0

    def measure(self) -> float:
        cpu_seconds = self._family.measure_cpu() - self._cpu_at_start
        return cpu_seconds + _SLEEP_WEIGHT * self._seconds_asleep

    def seconds_to_sample(self) -> float:
        return max(self._sampled_at + _SAMPLE_SECONDS - time.monotonic(), 0)

    def sample(self, waits_for_grader: Callable[[], bool]) -> None:
        """Count the time since the last sample as sleep, if the process is asleep at this one."""
        self._family.find_members()
        now, cpu = time.monotonic(), self._family.measure_cpu()
        gap = now - self._sampled_at
        seconds = min(gap, _LONGEST_SAMPLE)
        self.clock += seconds
        # In this order, since a process that has replied sleeps until the next request.
        if self._family.is_asleep((cpu - self._cpu_at_sample) / gap) and not waits_for_grader():
            self._seconds_asleep += seconds
        self._sampled_at, self._cpu_at_sample = now, cpu
