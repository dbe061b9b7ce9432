"""What an assignment's page downloads, how soon it checks, and whether it agrees with the grader.

Run `course book --host-python`, and then `python -m benchmarks.pages`.
"""

import contextlib
import gzip
import json
import re
import shutil
import signal
import tempfile
import threading
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import Annotated, Any
from urllib.parse import urlsplit

import nbformat
import typer
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from playwright.sync_api import Browser, Page, sync_playwright

from autograde.assignment.load import Assignment, load_assignment
from autograde.authoring.verify import grade_source
from autograde.check.browser import cells
from autograde.check.suite import Suite
from autograde.course import Course
from benchmarks import diagnosis

Message = dict[str, Any]

_NAME, _EXERCISE = "ps4_logistic", "sigmoid"
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_SUBMIT = """async ([page, cells]) => {
    const { submit } = await import("../_static/live/python.js");
    const heard = [];
    return new Promise((done) => submit(page, cells, {}, (message) => {
        heard.push(message);
        if (["done", "hung", "crashed", "unavailable"].includes(message.kind)) done(heard);
    }));
}"""


@dataclass(frozen=True)
class Answer:
    exercise: str
    code: str


@dataclass(frozen=True)
class Start:
    first: float  # seconds until the first verdict
    second: float
    fetched: set[str]  # paths


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: Any) -> None:
        pass


@contextlib.contextmanager
def served(site: Path) -> Iterator[str]:
    """The address of the folder `site`, under a sub-path."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        finally:
            server.shutdown()


def answers_in_key(assignment: Assignment) -> Iterator[Answer]:
    """Its references, its other right answers and its known mistakes."""
    for name, exercise in assignment.key.exercises.items():
        wrong = [mistake.source for mistake in exercise.mistakes.values()]
        yield from (
            Answer(name, one) for one in [exercise.reference, *exercise.alternatives, *wrong]
        )


def _cells(name: str, answer: Answer) -> list[Message]:
    setup = f"import numpy as np, lib, autograde.check\ncheck = autograde.check.Checker({name!r})"
    sources = {"setup": setup, "answer": answer.code, "check": f"check({answer.exercise!r})"}
    return [{"name": n, "source": s, "seconds": 10, "is_shown": True} for n, s in sources.items()]


def in_browser(page: Page, name: str, answer: Answer) -> list[Message]:
    """`page` is any with an editor."""
    return page.evaluate(_SUBMIT, [f"assignments/{name}", _cells(name, answer)])


def in_this_python(name: str, answer: Answer) -> list[Message]:
    """The current folder must have the assignment's files."""
    posted: list[str] = []
    cells.run(json.dumps(_cells(name, answer)), posted.append, set_alarm)
    return list(map(json.loads, posted))


def set_alarm(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_REAL, seconds, 0.1)


def lacks_a_package(messages: list[Message]) -> bool:
    return bool(messages[-1].get("absent"))


def passes(messages: list[Message]) -> bool:
    return any(message.get("passed") for message in messages)


def told(messages: list[Message]) -> list[str]:
    """The verdict, the advice and the marked lines, less times and the failing case."""
    panels = [message["html"] for message in messages if message["kind"] == "panel"]
    panel = BeautifulSoup(panels[-1] if panels else "", "html.parser")
    texts = [part.text for part in panel.select("p, li, mark")]
    return [re.sub(r"after [\d.]+ seconds", "", text) for text in texts]


@contextlib.contextmanager
def among_files_of(site: Path, name: str) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        zipfile.ZipFile(site / "assignments" / f"{name}.bundle").extractall()
        yield


def first_check(browser: Browser, address: str, code: str) -> Start:
    """In a fresh profile."""
    with browser.new_context() as context:
        page, fetched, seconds = context.new_page(), [], []
        page.goto(f"{address}/assignments/{_NAME}.html", wait_until="networkidle")
        exercise = page.locator(f"[data-exercise={_EXERCISE}]")
        exercise.get_by_role("textbox").fill(code)
        context.on("request", lambda request: fetched.append(urlsplit(request.url).path))
        for _ in range(2):
            start = time.perf_counter()
            exercise.get_by_role("button", name="Check").click()
            exercise.locator(".live-output[aria-busy=false] .course-check-done").wait_for()
            seconds.append(time.perf_counter() - start)
    return Start(seconds[0], seconds[1], {path for path in fetched if not path.endswith(".woff2")})


def first_check_in_jupyter(assignment: Assignment, code: str) -> float:
    """Starting a kernel, and running the first cell, the answer and its check."""
    setup = next(
        cell.released for cell in assignment.master.notebooks[0].cells if cell.id == "setup"
    )
    sources = [setup, code, f"check({_EXERCISE!r})"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    start = time.perf_counter()
    NotebookClient(notebook, shutdown_kernel="immediate").execute()
    return time.perf_counter() - start


def report_start(browser: Browser, address: str, course: Course, site: Path) -> None:
    assignment = load_assignment(course, _NAME)
    code = assignment.master.answers[_EXERCISE].model_solution
    starts, in_jupyter = [], []
    with among_files_of(site, _NAME):
        for _ in range(5):
            starts.append(first_check(browser, address, code))
            in_jupyter.append(first_check_in_jupyter(assignment, code))
    first, second = median(one.first for one in starts), median(one.second for one in starts)
    jupyter = median(in_jupyter)
    data = [(site.parent / path.lstrip("/")).read_bytes() for path in starts[0].fetched]
    plain, packed = sum(map(len, data)), sum(len(gzip.compress(one)) for one in data)
    print(f"The first check fetches {plain / 1e6:.1f} MB, or {packed / 1e6:.1f} MB with gzip.")
    print(f"It takes {first:.1f} s, {first / jupyter:.1f} times Jupyter's {jupyter:.1f} s.")
    print(f"The next takes {second:.2f} s.")


def report_agreement(page: Page, course: Course, site: Path) -> None:
    outside = [one for path in diagnosis.ANSWERS.glob("*.json") for one in diagnosis.read(path)]
    verdicts, advice, left_out = [], [], 0
    for name in course.published():
        assignment = load_assignment(course, name)
        hidden = {one: assignment.key.hidden(one, hints=False) for one in assignment.key.exercises}
        theirs = [Answer(one.function, one.code) for one in outside if one.assignment == name]
        with among_files_of(site, name):
            for answer in [*answers_in_key(assignment), *theirs]:
                there = in_browser(page, name, answer)
                if lacks_a_package(there):
                    left_out += 1
                    continue
                here = in_this_python(name, answer)
                verdicts.append(passes(there) == _has_full_marks(hidden[answer.exercise], answer))
                advice.append(told(there) == told(here))
                if not (verdicts[-1] and advice[-1]):
                    print(f"\n{answer.code}\nPage: {told(there)}\nNotebook: {told(here)}")
    print(f"{sum(verdicts)} of {len(verdicts)} answers pass or fail as in the grader.")
    print(f"{sum(advice)} are told the same as in a notebook. {left_out} more need a package.")


def _has_full_marks(suite: Suite, answer: Answer) -> bool:
    with contextlib.suppress(Exception), contextlib.redirect_stdout(None):
        return grade_source(suite, answer.code).passed
    return False


def main(
    agreement: Annotated[bool, typer.Option(help="Also try every answer that we have.")] = True,
) -> None:
    course = Course.at(Path.cwd())
    site = course.root / "_build" / "html"
    with served(site) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        report_start(browser, address, course, site)
        if agreement:
            page = browser.new_page()
            page.goto(f"{address}/assignments/{_NAME}.html")
            report_agreement(page, course, site)


if __name__ == "__main__":
    typer.run(main)
