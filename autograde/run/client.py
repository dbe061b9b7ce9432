"""The grader's end of a session with a student's process."""

import atexit
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import autograde
from autograde.course.settings import Limits
from autograde.errors import CourseError
from autograde.run.job import Mode, Sandbox
from autograde.run.messages import Reply, Request, Setup

_MAX_REPLY = 64 * 2**20
_START_SECONDS = 120
_PASSED_ON = ("HOME", "PATH", "TMPDIR", "LD_LIBRARY_PATH", "MPLCONFIGDIR", "OPENBLAS_CORETYPE")
_lock = threading.Lock()

PROTECTIONS: dict[Mode, str] = {
    "namespaces": "files, network, processes, time, memory, output and disk (Linux namespaces)",
    "landlock": "files, network, time, memory, output and disk, and no new processes "
    "(Landlock and seccomp)",
    "none": "time, output and disk only, and memory on Linux. The code runs with all your rights",
}


class Stopped(Exception):
    """The student's process cannot go on. The message completes the sentence "It ..."."""


class Connection:
    """The line to one student's process."""

    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel

    def ask(self, request: Request | None, seconds: float) -> Reply:
        """Send a request, if there is one, and wait up to `seconds` for the reply."""
        try:
            line = self._exchange(request.to_line() if request else b"", seconds)
        except TimeoutError:
            raise Stopped(f"ran for more than {seconds:.3g} seconds and was stopped") from None
        except OSError:
            raise Stopped("crashed or ended the Python process, or filled the disk") from None
        try:
            return Reply.from_line(line)
        except Exception:
            raise Stopped("disturbed the grader's connection") from None

    def _exchange(self, line: bytes, seconds: float) -> bytes:
        deadline, reply = time.monotonic() + seconds, bytearray()
        self._channel.settimeout(seconds)
        if line:
            self._channel.sendall(line)
        while not reply.endswith(b"\n") and len(reply) < _MAX_REPLY:
            self._channel.settimeout(max(deadline - time.monotonic(), 1e-3))
            if time.monotonic() > deadline + 1:
                raise TimeoutError
            chunk = self._channel.recv(2**16)
            if not chunk:
                raise ConnectionError
            reply += chunk
        return bytes(reply)


@cache
def _server() -> socket.socket:
    if not hasattr(os, "fork"):
        raise CourseError("Grading needs Linux, or macOS with --no-sandbox. On Windows, use WSL 2.")
    ours, theirs = socket.socketpair()
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environment |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "PYTHONUTF8"), "1")
    environment |= {"MPLBACKEND": "agg", "PYTHONHASHSEED": "0", "MALLOC_ARENA_MAX": "1"}
    environment["PYTHONPATH"] = str(Path(autograde.__path__[0]).parent)
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "autograde.run.server", str(theirs.fileno())],
            env=environment,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
    atexit.register(process.wait)
    atexit.register(process.kill)
    ours.settimeout(_START_SECONDS)
    return ours


def start_server() -> None:
    """Let the fork server load its libraries while this process does something else."""
    with _lock:
        _server()


@contextmanager
def connect(sandbox: Sandbox, limits: Limits) -> Iterator[Connection]:
    """A confined process. When the block ends, it and all that it started are gone."""
    secrets = (*sandbox.secrets, str(Path.home()))
    setup = Setup(mode=sandbox.mode or best_mode(), limits=limits, secrets=secrets)
    (channel, far_channel), (lifeline, far_lifeline) = socket.socketpair(), socket.socketpair()
    with channel, lifeline:
        with _lock, far_channel, far_lifeline:
            try:
                handles = [far_channel.fileno(), far_lifeline.fileno()]
                socket.send_fds(_server(), [setup.model_dump_json().encode()], handles)
                if not _server().recv(1):
                    raise ConnectionError("it has exited")
            except OSError as error:
                _server.cache_clear()
                raise CourseError(f"The process that runs submissions failed: {error}.") from None
        try:
            try:
                failure = Connection(channel).ask(None, _START_SECONDS).error
            except Stopped as stop:
                failure = f"it {stop}"
            if failure:  # no student's code has run yet, so this must not become a grade
                raise CourseError(f"A process for a submission could not be set up: {failure}.")
            yield Connection(channel)
        finally:
            lifeline.shutdown(socket.SHUT_WR)
            lifeline.recv(1)


@cache
def best_mode() -> Mode:
    """The strongest confinement that works on this machine."""
    reasons = []
    modes: tuple[Mode, ...] = ("namespaces", "landlock") if sys.platform == "linux" else ()
    for mode in modes:
        try:
            with connect(Sandbox(mode, ()), Limits()):
                return mode
        except CourseError as error:
            reasons.append(f"With {mode}: {error}")
    raise CourseError(
        "Students' code cannot be confined on this machine, so nothing was graded. "
        f"{' '.join(reasons) or 'Confinement needs Linux.'} Grade on another machine, or pass "
        "--no-sandbox if you trust every submission with your files and your network."
    )
