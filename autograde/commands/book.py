"""`course book`."""

import contextlib
import os
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from autograde.commands.terminal import say, short, warn
from autograde.course import Course
from autograde.course.cover import cover_of
from autograde.errors import CourseError
from autograde.site import build, contents, schedule
from autograde.site.live import runtime
from autograde.site.printing import chromium, offer
from autograde.site.released import released


def book(
    course: Course, serve: bool, port: int, pdf: bool = False, host_python: bool = False
) -> None:
    """Build the site, with warnings as errors."""
    site = course.root / "_build" / "html"
    browser = chromium.find() if pdf else None
    # Sphinx would bury a mistake in any of these under its traceback.
    cover_of(course.root)
    toc = contents.write_toc(course, course.root / "_toc.yml")
    unfinished = released(course).unfinished
    offer.withdraw(site)
    runtime.withdraw(site)
    if host_python:
        runtime.host(site, course.root / "_build" / "downloads")
    command = [sys.executable, "-m", "autograde.site.build", str(course.root), str(toc)]
    # The chapters' matrices are small, and threads would only slow their products down.
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
    if subprocess.run(command, env=environment, check=False).returncode:
        raise CourseError("The book did not build. The first warning or error above is the cause.")
    _say_what_is_missing(course, unfinished)
    say(f"Site: {short(site / 'index.html')}")
    if browser:
        _print(course, browser, site)
    if serve:
        handler = partial(SimpleHTTPRequestHandler, directory=str(site))
        try:
            server = ThreadingHTTPServer(("127.0.0.1", port), handler)
        except OSError as error:
            raise CourseError(
                f"Port {port} cannot be used ({error.strerror}). Try --port."
            ) from None
        say(f"Serving it at http://127.0.0.1:{server.server_port}/ until you press Ctrl-C.")
        with server, contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


def _print(course: Course, browser: str, site: Path) -> None:
    from autograde.site.printing.pdf import print_book

    say("Printing the PDF, which can take a few minutes.")
    printed = print_book(course, browser)
    for flaw in printed.flaws:
        warn(f"In the PDF, under {flaw}.")
    say(f"PDF: {short(site / offer.NAME)}, {printed.pages} pages")


def _say_what_is_missing(course: Course, unfinished: dict[str, str]) -> None:
    for name, problem in unfinished.items():
        warn(f"{name} is left off the site and out of its pack until it is mended: {problem}")
    for name in filter(course.is_held_back, course.planned()):
        date = schedule.shown(course.settings, course.settings.deadlines[name].release)
        say(f"{name} is held back until {date}. Build the site again then.")
    for path in build.edited_old_extensions(course.root):
        warn(
            f"{short(path)} is your edit of an old extension, so the site may lack newer features "
            "and settings. To see where its new version is, run: course update --dry-run"
        )
