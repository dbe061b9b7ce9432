"""`course book`."""

import contextlib
import os
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from autograde.commands.terminal import say, short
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
