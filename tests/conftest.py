import os
import signal

import pytest

# The tests run in several processes, in which threaded linear algebra would only compete.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A job started with `&` ignores Ctrl-C, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)

SLOW = ("chapters", "tests/browser", "tests/install")
LONGEST = ("tests/install", "tests/browser/test_site.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With one mark on all that is slow, and the longest first, a single run fills the cores.

    Other files that need the built site come last, so that no process sits waiting for it.
    """
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker("sweep")
    in_browser = [item for item in items if item.nodeid.startswith("tests/browser")]
    on_site = {item.path for item in in_browser if "built" in item.fixturenames}
    items.sort(key=lambda item: (not item.nodeid.startswith(LONGEST), item.path in on_site))
