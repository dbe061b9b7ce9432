"""What a student does on an assignment's page."""

import json

from playwright.sync_api import expect

from tests.support import dump

RIGHT = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"


def exercise(page, name="sigmoid"):
    return page.locator(f"[data-exercise={name}]")


def editor(page, name="sigmoid"):
    return exercise(page, name).get_by_role("textbox")


def written(page):
    return page.get_by_role("textbox", name="Your answer to question 1")


def output(cell):
    """Once the run has ended."""
    shown = cell.locator(".live-output")
    expect(shown).to_have_attribute("aria-busy", "false")
    return shown.inner_text()


def check(page, code=None, name="sigmoid"):
    if code is not None:
        editor(page, name).fill(code)
    exercise(page, name).get_by_role("button", name="Check").click()
    return output(exercise(page, name))


def load(page, notebook):
    """Returns what the page says."""
    status = page.locator(".live-bar .live-status")
    status.evaluate("node => node.textContent = ''")
    data = notebook if isinstance(notebook, bytes) else dump(notebook)
    file = {"name": "mine.ipynb", "mimeType": "application/json", "buffer": data}
    page.locator(".live-bar input[type=file]").set_input_files(file)
    expect(status).to_contain_text("mine.ipynb")
    return status.inner_text()


def download(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Download notebook").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def sources(page):
    """Of the notebook as it would be downloaded, by cell."""
    cells = json.loads(download(page)[1])["cells"]
    return {cell["id"]: "".join(cell["source"]) for cell in cells}
