"""`course book` and `course release`: what goes out to readers and students."""

import contextlib
import os
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from autograde import files
from autograde.commands.terminal import progress, say, short, warn
from autograde.course import Course
from autograde.errors import CourseError


def book(course: Course, serve: bool, port: int) -> None:
    """Build the site, with warnings as errors."""
    site = course.root / "_build" / "html"
    program = "from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", program, "build", "-W", "--keep-going", str(course.root)]
    # The chapters' matrices are small, and threads would only slow their products down.
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
    if subprocess.run(command, env=environment, check=False).returncode:
        raise CourseError("The book did not build. The first warning or error above is the cause.")
    say(f"Site: {short(site / 'index.html')}")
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


def release(course: Course, name: str | None) -> None:
    """Write the student version of one assignment or of all published ones, and the pack."""
    from autograde.assignment.key import Key  # these take a second to load, and `book` needs none
    from autograde.assignment.master import Master
    from autograde.assignment.release import PACK, pack, student_files
    from autograde.record.lock import desk

    chosen = [course.known(name)] if name else course.published()
    contents = {}
    for each in progress(sorted({*chosen, *course.published()}), "Releasing"):
        contents[each] = student_files(Master(Key(course, each)))
        if each in chosen:
            with desk(course, each):  # enters the cells in the gradebook, or refuses the change
                folder = course.classroom / "release" / each
                for path, data in contents[each].items():
                    files.write(folder / path, data)
                for old in folder.rglob("*"):
                    if old.is_file() and old.relative_to(folder).as_posix() not in contents[each]:
                        warn(f"{short(old)} is not from this release, yet would go out with it.")
    for each in chosen:
        say(f"Released {short(course.classroom / 'release' / each / f'{each}.ipynb')}")
    target = course.classroom / f"{PACK}.zip"
    files.write(target, pack({each: contents[each] for each in course.published()}, course.root))
    say(f"Student pack: {short(target)}")
    if name and name not in course.published():
        warn(f"{name} is not in the pack, because course.toml does not list it as published.")
