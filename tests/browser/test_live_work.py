"""Keeping, downloading and loading the work on an assignment's page. None of it needs Python."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import live
from tests.browser.serving import SITE
from tests.support import FULL, PS4, Classroom, add_cell, blank, cell_of, dump, solved

PROSE = "Weil $p < 1$ — “so” </script><b>\n\n😀"


@pytest.fixture
def page(site, open_page):
    with open_page(f"{site}/assignments/{PS4}.html") as page:
        yield page
        assert page.problems == [] and page.workers == []


def test_work_survives_a_reload_and_a_second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    live.editor(page).fill(live.RIGHT)
    live.written(other).fill(PROSE)
    expect(live.editor(other)).to_contain_text("np.exp(-z)")
    expect(live.written(page)).to_have_value(PROSE)
    other.close()
    page.reload()
    saved = live.sources(page)
    assert (saved["sigmoid"], saved["question_1"]) == (live.RIGHT, PROSE)


def test_work_survives_a_new_release_even_of_an_exercise_that_is_gone(page):
    live.editor(page).fill(live.RIGHT)
    live.editor(page, "predict").fill("my_lost_idea = 1")
    html = (SITE / "assignments" / f"{PS4}.html").read_text("utf-8")
    html = html.replace('"name": "predict"', '"name": "decide"')
    html = html.replace("raise NotImplementedError()", "return ...")
    page.route(page.url, lambda route: route.fulfill(body=html, content_type="text/html"))
    page.reload()
    expect(live.editor(page)).to_contain_text("np.exp(-z)")
    expect(live.editor(page, "logistic_loss")).to_contain_text("return ...")
    expect(page.locator(".live-orphans")).to_contain_text("my_lost_idea")


def test_work_follows_a_renamed_notebook_and_cell_in_the_browser_and_from_a_file(page):
    live.editor(page).fill(live.RIGHT)
    live.written(page).fill(PROSE)
    html = (SITE / "assignments" / f"{PS4}.html").read_text("utf-8")
    html = html.replace(f"{PS4}.ipynb", "renamed.ipynb").replace('"name": "sigmoid"', '"name": "s"')
    page.route(page.url, lambda route: route.fulfill(body=html, content_type="text/html"))
    page.reload()
    saved = live.sources(page)
    assert (saved["sigmoid"], saved["question_1"]) == (live.RIGHT, PROSE)
    expect(page.locator(".live-orphans")).to_be_hidden()

    old = solved()
    for cell in old["cells"]:
        cell["id"] = cell["metadata"]["nbgrader"]["grade_id"] = f"old_{cell['id']}"
    said = live.load(page, old)
    assert "Loaded 10 answers" in said and "no place for 2 cells" in said and "added" not in said


def test_work_opens_as_the_first_live_pages_stored_it(page):
    key = f"course:/html/:work:assignments/{PS4}/{PS4}.ipynb:question_1"
    page.evaluate("key => localStorage.setItem(key, 'Kept.')", key)
    page.reload()
    expect(live.written(page)).to_have_value("Kept.")


def test_the_page_says_when_saving_fails_and_still_hands_over_the_work(page):
    page.evaluate(
        """() => {
            for (let size = 2 ** 20, n = 0; size >= 1; n++) {
                try { localStorage.setItem(n, "x".repeat(size)) } catch { size /= 2 }
            }
        }"""
    )
    live.editor(page).fill(live.RIGHT)
    warning = live.exercise(page).locator("[role=alert]")
    expect(warning).to_contain_text("could not be saved")
    assert live.sources(page)["sigmoid"] == live.RIGHT
    page.evaluate("localStorage.clear()")
    live.editor(page).press("Enter")
    expect(warning).to_be_hidden()


def test_a_download_is_graded_with_no_repair(page, tmp_path):
    assert nbformat.reads(live.download(page)[1].decode(), 4) == nbformat.reads(dump(blank()), 4)
    live.load(page, solved())
    live.written(page).fill(PROSE)
    name, data = live.download(page)
    nbformat.validate(nbformat.reads(data.decode(), 4))
    room = Classroom(tmp_path)
    room.hand_in("ada", {name: data})
    room.hand_in("bob", solved())
    rows = room.grade()
    assert float(rows["ada"]["score"]) == FULL
    assert rows["ada"] | {"student": "bob", "name": rows["bob"]["name"]} == rows["bob"]


def test_loading_keeps_added_cells_and_other_answers_and_can_be_undone(page):
    live.editor(page).fill("before = 1")
    live.written(page).fill(PROSE)
    notebook = blank()
    cell_of(notebook, "sigmoid")["source"] = live.RIGHT.replace("\n", "\r\n")
    add_cell(notebook, "above = 1", "sigmoid")
    add_cell(notebook, "below = 2", "sigmoid_check")
    add_cell(notebook, "nowhere = 3", "summary")
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    said = live.load(page, b"\xef\xbb\xbf" + dump(notebook))
    assert "1 answer" in said and "text of 2 cells" in said and "no place for 1 cell" in said
    saved = live.sources(page)
    assert saved["sigmoid"] == f"above = 1\n\n{live.RIGHT}\n\nbelow = 2"
    assert saved["question_1"] == PROSE
    assert "replaced your work on sigmoid." in said
    page.reload()
    live.exercise(page).get_by_role("button", name="Bring back").click()
    expect(live.editor(page)).to_have_text("before = 1")


def test_a_file_that_is_not_this_notebook_changes_nothing(page):
    before = live.sources(page)
    assert "does not have the exercises" in live.load(page, solved("ps5_softmax"))
    for damaged in (b"", b"[]", b"print(1)", dump(solved())[:900]):
        assert "not a Jupyter notebook" in live.load(page, damaged)
    assert live.sources(page) == before


def test_starting_again_can_be_taken_back_however_often_it_was_done(page):
    for version in ("first", "second", "third"):
        live.editor(page).fill(version)
        live.exercise(page).get_by_role("button", name="Start again").click()
        expect(live.editor(page)).to_contain_text("NotImplementedError")
    page.reload()
    live.editor(page).fill("fourth")
    for version in ("third", "second", "first", "fourth", "third"):
        page.get_by_role("button", name="Bring back").click()
        expect(live.editor(page)).to_have_text(version)


def test_pasted_code_loses_the_characters_that_python_cannot_read(page):
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", "if\xa0x:\n\tprint(“a”)")
    for key in ("Control+a", "Control+v"):
        live.editor(page).press(key)
    assert live.sources(page)["sigmoid"] == 'if x:\n    print("a")'
