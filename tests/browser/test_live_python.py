"""The assignments' pages with the real runtime, as `course book --host-python` builds them."""

import hashlib
import json
import shutil

import pytest
from playwright.sync_api import expect

from autograde import files
from autograde.authoring.verify import grade_source
from autograde.site.live import runtime
from autograde.site.live.sheet import Sheet
from benchmarks import pages
from tests.browser import live
from tests.browser.accessibility import serious_faults
from tests.browser.serving import PHONE, SITE
from tests.site.samples import cell, notebook
from tests.support import COURSE, PS4, assignment_of, solved

WRONG = "def sigmoid(z):\n    e = np.exp(z)\n    return e / (1 + e)"


@pytest.fixture(scope="module")
def ps4(site, open_page):
    with open_page(f"{site}/assignments/{PS4}.html", **PHONE) as page:
        yield page
        assert page.problems == []


@pytest.mark.parametrize("name", COURSE.published())
def test_the_model_solutions_pass_and_the_experiment_prints(site, open_page, name):
    with open_page(f"{site}/assignments/{name}.html") as page:
        live.load(page, solved(name))
        page.locator("[data-action=run]").evaluate_all("all => all.forEach(one => one.click())")
        for exercise in assignment_of(name).key.exercises:
            assert "passes its check" in live.output(live.exercise(page, exercise)), exercise
        *_, experiment, summary = page.locator(".live-cell:has(.live-output)").all()
        assert "The plot is left out" in live.output(experiment)
        assert "→" in live.output(experiment) or name == "ps1_probability"  # which labels no curve
        assert experiment.locator(".live-printed").inner_text().count("\n") >= 3
        assert "Ready to hand in" in live.output(summary)
        assert page.locator(".live-error").all_inner_texts() == page.problems == []


@pytest.mark.parametrize("name", COURSE.published())
def test_right_and_wrong_answers_fare_as_in_the_grader(ps4, name):
    """A sample. `python -m benchmarks.pages` tries them all."""
    key, verdicts = assignment_of(name).key, []
    for answer in list(pages.answers_in_key(assignment_of(name)))[1::12]:
        shown = pages.in_browser(ps4, name, answer)
        if pages.lacks_a_package(shown):
            continue
        graded = grade_source(key.hidden(answer.exercise), answer.code)
        verdicts.append(graded.passed)
        assert pages.passes(shown) == graded.passed, answer.code
        in_notebook = grade_source(key.visible(answer.exercise), answer.code)
        hints = [text for text in pages.told(shown) if text.startswith("Hint")]
        assert hints == [f"Hint: {hint}".replace("`", "") for hint in in_notebook.hints]
    assert set(verdicts) == {True, False}


def test_a_wrong_answer_is_explained_on_a_phone(ps4):
    said = live.check(ps4, WRONG)
    assert "In e = np.exp(z), the exponential overflows" in said
    shown = live.exercise(ps4)
    assert "e = np.exp(z)" in shown.locator("mark").first.inner_text()
    link = shown.locator(".course-check a").evaluate("link => link.href")
    assert "/html/chapters/08_logistic_regression.html#" in link
    assert ps4.evaluate("document.documentElement.scrollWidth") == 375
    assert serious_faults(ps4) == []


def test_a_mistake_is_known_although_this_python_words_its_error_differently(ps4):
    name = "ps1_probability"
    mistakes = assignment_of(name).key.exercises["given_total"].mistakes
    hint = next(hint for hint in mistakes if "divides by zero" in hint)
    shown = pages.in_browser(ps4, name, pages.Answer("given_total", mistakes[hint].source))
    assert f"Hint: {hint}".replace("`", "") in pages.told(shown)


def test_the_keyboard_is_enough(ps4):
    live.editor(ps4).fill("")
    ps4.keyboard.type("def sigmoid(z):\nreturn 1 / (1 + np.exp(-z))")
    ps4.keyboard.press("Shift+Enter")
    assert "passes its check" in live.output(live.exercise(ps4))
    ps4.keyboard.press("Escape")
    ps4.keyboard.press("Tab")
    expect(live.exercise(ps4).get_by_role("button", name="Check")).to_be_focused()


def test_a_pass_holds_only_for_the_text_that_was_checked(ps4):
    passed = ps4.locator("[data-exercise=sigmoid][data-passed]")
    live.check(ps4, live.RIGHT)
    expect(passed).to_have_count(1)
    live.editor(ps4).fill(WRONG)
    expect(passed).to_have_count(0)
    live.editor(ps4).fill(live.RIGHT)
    expect(passed).to_have_count(1)


def test_a_missing_indent_is_named(ps4):
    assert "Indent your lines" in live.check(ps4, "def sigmoid(z):\n    'Doc.'\nreturn z")


def test_nothing_is_left_over_from_an_earlier_check(ps4):
    use = "def sigmoid(z):\n    return 1 / (1 + helper(-z))"
    assert "passes its check" in live.check(ps4, f"helper = np.exp\n{use}")
    assert "'helper' is not defined" in live.check(ps4, use)


def test_an_absent_package_is_not_the_students_error(ps4):
    said = live.check(
        ps4, "def sigmoid(z):\n    from scipy import special\n    return special.erf(z)"
    )
    assert "needs scipy" in said and "not an error of yours" in said and "not right" not in said
    *_, experiment, summary = ps4.locator(".live-cell:has(.live-output)").all()
    for one in (experiment, summary):
        one.get_by_role("button", name="Run").click()
    assert "fit_naive_bayes is not written yet" in live.output(experiment)
    assert "Not checked: sigmoid" in live.output(summary) and "✗ predict" in live.output(summary)


def test_32_bit_integers_are_not_the_students_error(ps4):
    code = "def sigmoid(z):\n    return np.add.reduceat(z, np.zeros(1, np.int64))"
    assert "not an error of yours" in live.check(ps4, code)
    assert "not right yet" in live.check(ps4, code.replace("int64)", "int64).astype(int)"))


def test_an_endless_loop_is_stopped_and_the_page_carries_on(ps4):
    said = live.check(ps4, "def sigmoid(z):\n    while True:\n        z = z + 1")
    assert "was stopped after" in said and "in the loop while True:" in said

    live.editor(ps4).fill("import itertools\nsum(itertools.repeat(0))")  # which no signal reaches
    stuck, waiting = live.exercise(ps4), live.exercise(ps4, "predict")
    for one in (stuck, waiting):
        one.get_by_role("button", name="Check").click()
    expect(stuck).to_contain_text("Running")
    for one in (waiting, stuck):
        one.get_by_role("button", name="Stop").click()
        assert "Stopped" in live.output(one)
    assert "passes its check" in live.check(ps4, live.RIGHT)


def test_a_loop_that_no_signal_reaches_ends_the_worker(site, open_page):
    with open_page("about:blank") as page:
        page.clock.install()
        page.goto(f"{site}/assignments/{PS4}.html")
        live.editor(page).fill("import itertools\nprint('begun')\nsum(itertools.repeat(0))")
        live.exercise(page).get_by_role("button", name="Check").click()
        expect(live.exercise(page).locator(".live-printed")).to_have_text("begun")
        page.clock.run_for(30_000)
        assert "did not finish" in live.output(live.exercise(page))


def test_by_default_python_comes_from_pyodide_and_only_when_asked_for(site, open_page, tmp_path):
    """The official host is played by the site's own copy, with a toy for pandas and no SciPy."""
    html = (SITE / "assignments" / f"{PS4}.html").read_text("utf-8")
    html = html.replace(f'"{runtime.HOSTED}/"', f'"{runtime.OFFICIAL}"')
    asked, is_online, host = [], False, shutil.copytree(SITE / runtime.HOSTED, tmp_path / "host")
    lock = json.loads((host / "pyodide-lock.json").read_bytes())
    toy = files.zipped([("pandas.py", b"ONE = 1"), ("pandas-1.dist-info/METADATA", b"")])
    lock["packages"]["pandas"] |= {"depends": [], "sha256": hashlib.sha256(toy).hexdigest()}
    files.write(host / lock["packages"]["pandas"]["file_name"], toy)
    files.write(host / "pyodide-lock.json", json.dumps(lock))

    def answer(route):
        asked.append(route.request.url.removeprefix(runtime.OFFICIAL))
        file = host / asked[-1]
        if is_online and file.exists():
            route.fulfill(path=file, headers={"Access-Control-Allow-Origin": "*"})
        else:
            route.abort()

    with open_page("about:blank") as page:
        page.context.route(f"{runtime.OFFICIAL}*", answer)
        page.route("**/ps4*.html", lambda route: route.fulfill(body=html, content_type="text/html"))
        page.goto(f"{site}/assignments/{PS4}.html")
        live.editor(page).fill(live.RIGHT)
        expect(live.exercise(page)).to_contain_text("from cdn.jsdelivr.net")
        assert asked == [] and page.workers == []

        assert "could not be loaded from cdn.jsdelivr.net" in live.check(page)
        pack = live.exercise(page).get_by_role("link", name="the student pack")
        assert page.request.get(pack.get_attribute("href")).body().startswith(b"PK")

        is_online = True
        assert "passes its check" in live.check(page)
        assert not any("scipy" in name or "matplotlib" in name for name in asked)
        uses = "def sigmoid(z):\n    import pandas\n    return pandas.ONE / (1 + np.exp(-z))"
        said = live.check(page, uses)
        assert "passes its check" in said and "pandas" not in said
        assert "for scipy-" in live.check(page, f"import scipy\n{live.RIGHT}")
        assert page.problems == []


def test_an_ordinary_assignment_runs_its_visible_tests(site, open_page):
    def graded(name, source, **kind):
        return cell("code", source, metadata={"nbgrader": {"grade_id": name, **kind}})

    cells = [
        cell("code", "%matplotlib inline\nSIDE = 3"),
        graded("area", "raise NotImplementedError()", solution=True),
        graded("area_test", "assert area() > 6, 'nine'\narea() / 4.5", grade=True, points=2),
        graded("more", "raise NotImplementedError()", solution=True),
        graded("more_test", '"""All is hidden."""', grade=True, points=1),
    ]
    sheet = Sheet(f"assignments/{PS4}", "own.ipynb", notebook(*cells))
    html = "<script type=module src=../_static/live/page.js "
    html += f"data-python={runtime.HOSTED}/></script>"
    html += sheet.data() + "".join(map(sheet.controls, sheet.cells))
    with open_page("about:blank") as page:
        page.route("**/own.html", lambda route: route.fulfill(body=html, content_type="text/html"))
        page.goto(f"{site}/assignments/own.html")
        said = live.check(page, "def area():\n    return 2 * SIDE", "area")
        assert "AssertionError: nine" in said and "pass" not in said
        assert "of 2 points" in live.check(page, "def area():\n    return 7", "area")
        warns = "import warnings\ndef area():\n    warnings.warn('hm')\n    return 9"
        assert "gives 0 for that" in live.check(page, warns, "area")
        assert "here pass" in live.check(page, "def area():\n    return SIDE**2", "area")
        expect(page.get_by_role("button", name="Check")).to_have_count(1)


def test_the_front_page_has_an_exercise_whose_answer_carries_over(site, open_page):
    with open_page(f"{site}/chapters/index.html") as page:
        assert "passes its check" in live.check(page, live.RIGHT)
        page.locator(".live-try").get_by_role("link", name="Assignment 4").click()
        expect(live.editor(page)).to_contain_text("np.exp(-z)")
        assert page.problems == []
