"""The fork server: it imports the libraries once, and forks a warden for each session.

It is a fresh interpreter that never reads a submission or a case, so a fork inherits no secret.
A warden builds the confinement, forks the student's process, and ends it when its lifeline to the
grader closes. That also happens when the grader is killed. If the process ends first, the warden
tells the grader how.
"""

import contextlib
import gc
import os
import select
import shutil
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from autograde.course.settings import Limits
from autograde.run import confine, session, syscalls
from autograde.run.messages import Reply, Setup, send_number
from autograde.run.shell import Shell, preload, warm_up


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    shell = warm_up()
    if sys.platform == "linux":
        syscalls.build(True)
        syscalls.build(False)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with contextlib.suppress(ConnectionError):  # the grader was killed
        _serve(control, shell)


def _serve(control: socket.socket, shell: Shell) -> None:
    loaded = None
    while True:
        message, handles, _, _ = socket.recv_fds(control, 2**16, 2)
        if not message:
            return
        setup = Setup.model_validate_json(message)
        if setup.libraries != loaded:
            preload(loaded := setup.libraries)
            gc.freeze()  # or the collector would make every fork copy these pages
            gc.enable()
        paths = confine.readable(setup.secrets)
        with socket.socket(fileno=handles[0]) as channel, socket.socket(fileno=handles[1]) as line:
            _fork(channel, control, partial(_warden, setup, paths, channel, line, shell))
        control.sendall(b".")


def _fork(channel: socket.socket, unwanted: socket.socket, work: Callable[[], None]) -> int:
    """Do `work` in a child that holds no `unwanted` socket, and reports a failure on `channel`."""
    if child := os.fork():
        return child
    try:
        unwanted.close()
        work()
    except BaseException as error:
        channel.sendall(Reply(error=str(error) or repr(error)).to_line())
    finally:
        os._exit(0)


def _warden(
    setup: Setup,
    paths: list[str],
    channel: socket.socket,
    lifeline: socket.socket,
    shell: Shell,
) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or it would pass for the student's exception
    mode, limits = setup.mode, setup.limits
    statm = Path("/proc/self/statm")
    size = int(statm.read_text().split()[0]) * os.sysconf("SC_PAGESIZE") if statm.exists() else 0
    scratch = confine.prepare(mode, paths, limits)

    def student() -> None:
        null = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(null, stream)
        confine.restrict(mode, paths, limits, scratch, size)
        session.serve(channel, shell, limits.output_kb * 1024)

    child = _fork(channel, lifeline, student)
    channel.close()
    status = None
    try:
        send_number(lifeline, child)
        while not select.select([lifeline], [], [], 0.1)[0]:
            if (status := _reap(child)) is not None:
                send_number(lifeline, os.waitstatus_to_exitcode(status))
                break
            # In a namespace, the size of the scratch folder is the kernel's business.
            if mode != "namespaces" and _too_full(scratch, limits):
                send_number(lifeline, -signal.SIGXFSZ)
                break
    finally:
        with contextlib.suppress(OSError):
            os.killpg(child, signal.SIGKILL)
        if status is None:
            os.kill(child, signal.SIGKILL)  # the first process of a namespace takes the rest along
            os.waitpid(child, 0)
        if mode != "namespaces":
            shutil.rmtree(scratch, ignore_errors=True)


def _reap(child: int) -> int | None:
    """The child's wait status, or None while it runs."""
    ended, status = os.waitpid(child, os.WNOHANG)
    return status if ended else None


def _too_full(scratch: str, limits: Limits) -> bool:
    used = 0
    with contextlib.suppress(OSError):
        for count, path in enumerate(Path(scratch).rglob("*")):
            used += path.lstat().st_size
            if count > 4096 or used > limits.disk_mb * 2**20:
                return True
    return False
