"""The student's process: it takes one step at a time from the grader and answers in JSON."""

import base64
import codeop
import contextlib
import io
import itertools
import os
import socket
import sys
import tempfile
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import lib
from autograde.check.examine import Finding, capture, examine
from autograde.check.examine.program import remember
from autograde.check.probe import branch_streams, probe, seeded
from autograde.run.messages import MAX_IMAGES, Reply, Request

_SKIPPED_MAGICS = "pip conda mamba uv matplotlib timeit load_ext reload_ext autoreload debug pdb"
_statements = itertools.count(1)


class _Shell(InteractiveShell):
    """IPython without a terminal. Shell commands and magics that only set things up do nothing."""

    def system(self, *_: object) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit("the grader carries on")

    def enable_gui(self, gui: object = None) -> None:
        pass


class _Capped(io.StringIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self.room = limit

    def write(self, text: str) -> int:
        if self.room > 0:
            super().write(text[: self.room])
            if len(text) >= self.room:
                super().write("\n[output cut off]\n")
            self.room -= len(text)
        return len(text)

    def close(self) -> None:
        pass


def warm_up() -> InteractiveShell:
    """Do once, before any fork, the work that every submission would repeat."""
    import scipy.special  # noqa: F401

    from lib import plots

    with tempfile.TemporaryDirectory() as folder:
        config = Config({"HistoryManager": {"enabled": False}})
        shell = _Shell.instance(config=config, ipython_dir=folder)
    for name in _SKIPPED_MAGICS.split():
        shell.register_magic_function(lambda line: None, "line", name)
    for loader in vars(lib.data).values():
        if hasattr(loader, "cache_info"):
            loader()
    with plt.rc_context():
        plots.use_style()
        plt.plot([0, 1], label="$x$")
        plt.legend()
        _figures()
    return shell


def serve(channel: socket.socket, shell: InteractiveShell, output_limit: int) -> None:
    """Answer requests until the grader hangs up."""
    sys.path.append(str(Path.cwd()))  # last, so that a stray numpy.py shadows nothing
    warnings.simplefilter("ignore")
    sys.breakpointhook = lambda *_, **__: None  # a debugger would wait for input
    os.register_at_fork(
        after_in_parent=lambda: branch_streams("parent"),
        after_in_child=lambda: branch_streams("child"),
    )
    with seeded("top level"):
        _answer_all(channel, shell, output_limit)


def _answer_all(channel: socket.socket, shell: InteractiveShell, output_limit: int) -> None:
    compiler, me = codeop.Compile(), os.getpid()
    channel.sendall(Reply().to_line())
    for line in channel.makefile("rb"):
        request, output = Request.from_line(line), _Capped(output_limit)
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            reply = _answer(request, shell.user_ns, compiler)
        if os.getpid() != me:  # the student's code forked, and this is the copy
            return
        if request.kind == "show":
            reply = replace(reply, printed=output.getvalue(), images=_figures())
        elif request.kind == "probe":
            plt.close("all")
        channel.sendall(reply.to_line())


def _answer(request: Request, namespace: dict[str, Any], compiler: codeop.Compile) -> Reply:
    try:
        if request.kind == "probe":
            outcomes = probe(namespace, request.text, request.calls, request.forbidden)
            return Reply(outcomes=tuple(outcomes))
        if request.suite:
            program = capture(namespace, request.suite.name)
            found = examine(program, request.suite, request.aim) if program else ()
            return Reply(finding=[Finding(), *found][-1])
        if request.kind == "files":
            _write(request.files)
        else:
            file = remember(request.text + "\n", f"<cell {next(_statements)}>")
            exec(compiler(request.text + "\n", file, "exec"), namespace)
    except BaseException as error:
        return Reply(error=f"{type(error).__name__}: {str(error)[:300]}")
    return Reply()


def _write(files: Mapping[str, str]) -> None:
    for name, content in files.items():
        with contextlib.suppress(OSError):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(content))


def _figures() -> tuple[str, ...]:
    images = []
    for number in plt.get_fignums()[-MAX_IMAGES:]:
        with contextlib.suppress(Exception):
            figure, buffer = plt.figure(number), io.BytesIO()
            figure.savefig(buffer, format="png", dpi=100, pil_kwargs={"compress_level": 2})
            images.append(base64.b64encode(buffer.getvalue()).decode())
    plt.close("all")
    return tuple(images)
