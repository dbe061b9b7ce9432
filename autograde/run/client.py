"""Start confined processes for students' code, by way of the fork server."""

import atexit
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import psutil

import autograde
from autograde.course.settings import Limits
from autograde.errors import CourseError
from autograde.run.connection import Connection
from autograde.run.failures import Spoiled, repeat_if_spoiled
from autograde.run.job import Mode, Sandbox
from autograde.run.messages import Reply, Setup, receive_number
from autograde.run.meter import Family, Meter

_START_SECONDS = 120
_PASSED_ON = ("HOME", "PATH", "TMPDIR", "LD_LIBRARY_PATH", "MPLCONFIGDIR", "OPENBLAS_CORETYPE")
# The collector waits until the libraries are loaded, since it would search them in vain.
_SERVE = "import gc; gc.disable(); from autograde.run import server; server.main()"
_lock = threading.Lock()

PROTECTIONS: dict[Mode, str] = {
    "namespaces": "files, network, processes, time, memory, output and disk (Linux namespaces)",
    "landlock": "files, network, time, memory, output and disk, and no new processes "
    "(Landlock and seccomp)",
    "none": "time, output and disk only, and memory on Linux. The code runs with all your rights",
}


@dataclass(frozen=True)
class _Server:
    process: subprocess.Popen[bytes]
    control: socket.socket

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.control.close()


@cache
def _server() -> _Server:
    if not hasattr(os, "fork"):
        raise CourseError("Grading needs Linux, or macOS with --no-sandbox. On Windows, use WSL 2.")
    ours, theirs = socket.socketpair()
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environment |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "PYTHONUTF8"), "1")
    environment |= {"MPLBACKEND": "agg", "PYTHONHASHSEED": "0", "MALLOC_ARENA_MAX": "1"}
    # Memory that is given back to the system after each array is slow to get again.
    environment |= dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(2**25))
    environment["PYTHONPATH"] = str(Path(autograde.__path__[0]).parent)
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, str(theirs.fileno())],
            env=environment,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
    ours.settimeout(_START_SECONDS)
    server = _Server(process, ours)
    atexit.register(server.stop)
    return server


def _discard_server() -> None:
    _server().stop()
    _server.cache_clear()


def start_server() -> None:
    """Let the fork server load its libraries while this process does something else."""
    with _lock:
        _server()


@contextmanager
def connect(sandbox: Sandbox, limits: Limits) -> Iterator[Connection]:
    """A confined process. When the block ends, it and all that it started are gone."""
    secrets = (*sandbox.secrets, str(Path.home()))
    setup = Setup(
        mode=sandbox.mode or best_mode(),
        limits=limits,
        secrets=secrets,
        libraries=sandbox.libraries,
    )
    (channel, far_channel), (lifeline, far_lifeline) = socket.socketpair(), socket.socketpair()
    with channel, lifeline:
        with far_channel, far_lifeline:
            _request_process(setup, far_channel, far_lifeline)
        channel.settimeout(_START_SECONDS)
        lifeline.settimeout(_START_SECONDS)
        try:
            family = _await_process(channel, lifeline)
            try:
                yield Connection(channel, lifeline, Meter(family), limits)
            except Spoiled:
                family.kill()  # its warden may be gone
                raise
        finally:
            _await_end(lifeline)


def _request_process(setup: Setup, channel: socket.socket, lifeline: socket.socket) -> None:
    """Hand the far ends of both lines to the fork server, or to a new one if it has died."""
    with _lock:
        if _server().process.poll() is not None:
            _discard_server()
        control, handles = _server().control, [channel.fileno(), lifeline.fileno()]
        try:
            socket.send_fds(control, [setup.model_dump_json().encode()], handles)
            if not control.recv(1):
                raise ConnectionError("it has exited")
        except OSError as error:
            _discard_server()
            raise Spoiled(f"The process that runs submissions failed: {error}.") from None


def _await_process(channel: socket.socket, lifeline: socket.socket) -> Family:
    """No student's code has run yet, so whatever goes wrong here spoils the run."""
    try:
        with channel.makefile("rb") as lines:
            greeting = lines.readline()
        failure = Reply.from_line(greeting).error if greeting else ""
        if greeting and not failure and (pid := receive_number(lifeline)):
            return Family(pid)
    except (OSError, psutil.Error) as error:
        failure = str(error)
    raise Spoiled(f"A process for a submission could not be set up: {failure or 'it has exited'}.")


def _await_end(lifeline: socket.socket) -> None:
    """Have the warden end the process, and wait until it has cleaned up."""
    with suppress(OSError):
        lifeline.shutdown(socket.SHUT_WR)
        while receive_number(lifeline) is not None:
            continue


def _try_mode(mode: Mode) -> Mode:
    with connect(Sandbox(mode, ()), Limits()):
        return mode


@cache
def best_mode() -> Mode:
    """The strongest confinement that works on this machine."""
    reasons = []
    modes: tuple[Mode, ...] = ("namespaces", "landlock") if sys.platform == "linux" else ()
    for mode in modes:
        try:
            return repeat_if_spoiled(partial(_try_mode, mode))
        except CourseError as error:
            reasons.append(f"With {mode}: {error}")
    raise CourseError(
        "Students' code cannot be confined on this machine, so nothing was graded. "
        f"{' '.join(reasons) or 'Confinement needs Linux.'} Grade on another machine, or pass "
        "--no-sandbox if you trust every submission with your files and your network."
    )
