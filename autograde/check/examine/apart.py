"""Examine an answer in a process of its own, so that nothing can happen to the notebook's."""

import contextlib
import importlib
import io
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from autograde.check.examine.finding import Finding
from autograde.check.examine.program import Program
from autograde.check.examine.steps import Aim, examine
from autograde.check.suite import Suite

_SECONDS = 10  # the budget of calls ends a search long before this, unless one call hangs
_SPARE_MEMORY = 2**30


def examine_apart(program: Program, suite: Suite, aim: Aim) -> Finding:
    """As much as the other process found before it ended. Its failure is never the student's."""
    task = io.BytesIO()
    command = [sys.executable, "-c", f"import {__name__} as m; m.serve()"]
    paths = os.pathsep.join([str(Path(__file__).parents[3]), *sys.path])
    environment = os.environ | {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"}
    try:
        _Pickler(task).dump((program, suite, aim))
        output = subprocess.run(
            command, input=task.getvalue(), capture_output=True, timeout=_SECONDS, env=environment
        ).stdout
    except subprocess.TimeoutExpired as expired:
        output = expired.stdout or b""
    except Exception:  # a value cannot be pickled, or this Python cannot start another
        return Finding()
    reports = [line for line in output.splitlines() if line.startswith(b'{"sentences"')]
    return Finding.from_json(json.loads(reports[-1])) if reports else Finding()


def serve() -> None:
    """The other process's side."""
    program, suite, aim = pickle.load(sys.stdin.buffer)
    _limit_memory()
    for finding in examine(program, suite, aim):
        print(json.dumps(vars(finding)), file=sys.__stdout__, flush=True)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            return importlib.import_module, (value.__name__,)
        return NotImplemented


def _limit_memory() -> None:
    """An edit can turn a vector into a vast table. Only Linux can be told to refuse that."""
    with contextlib.suppress(ImportError, OSError, ValueError):
        import resource

        pages = int(Path("/proc/self/statm").read_text().split()[0])
        limit = pages * resource.getpagesize() + _SPARE_MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
