import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.browser.serving import SITE, served
from tests.support import ROOT, command

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE = 90_000  # ms: a busy machine is no failure


@pytest.fixture(scope="module")
def chromium():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(
            "These tests need Chromium. Install it (on Debian: apt-get install chromium), "
            "or set CHROMIUM to the path of Chrome."
        )
    return program


@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="session")
def built(testrun_uid):
    """One process builds the site for the whole run. With SITE_IS_BUILT set, none does."""
    stamp = SITE.with_name("tested-in")
    stamp.parent.mkdir(exist_ok=True)
    with FileLock(stamp.with_suffix(".lock")):
        is_fresh = stamp.exists() and stamp.read_text() == testrun_uid
        if not is_fresh and not os.environ.get("SITE_IS_BUILT"):
            command("book", "--host-python", cwd=ROOT)
            stamp.write_text(testrun_uid)


@pytest.fixture(scope="module")
def site(browser, built):
    with served(SITE) as address:
        yield address


@pytest.fixture(scope="module")
def open_page(browser):
    """Opens a page that can reach this machine only, and records its errors and other requests."""

    @contextmanager
    def opened(url, **options):
        context = browser.new_context(**options)
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.problems = []

        def refuse(route):
            page.problems.append(f"third-party request: {route.request.url}")
            route.abort()

        context.route(lambda address: not address.startswith(("http://127.0.0.1", "file:")), refuse)
        page.on("pageerror", lambda error: page.problems.append(f"script error: {error}"))
        page.on("response", lambda r: r.status >= 400 and page.problems.append(f"missing: {r.url}"))
        try:
            page.goto(url)
            yield page
        finally:
            context.close()

    return opened


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    """Runs `course lab` or `course mark` in a course, and gives the server's address."""

    @contextmanager
    def started(folder, name):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        home = tmp_path_factory.mktemp("jupyter")
        places = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
        line = [sys.executable, "-c", "from autograde.cli import main; main()", name]
        line += ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
        line += ["--IdentityProvider.token=test", "--LabApp.news_url=None"]
        line += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
        line += ["--LabApp.extension_manager=readonly", "--expose-app-in-browser"]
        line += [f"--Exchange.root={home}"]
        address, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 120
        with subprocess.Popen(line, cwd=folder, env=os.environ | places) as server:
            try:
                while True:
                    assert server.poll() is None and time.monotonic() < deadline
                    try:
                        urllib.request.urlopen(f"{address}/api").close()
                        break
                    except OSError:
                        time.sleep(0.3)
                yield address
            finally:
                server.terminate()

    return started
