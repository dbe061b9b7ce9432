"""The student in JupyterLab, and the marker in formgrader."""

import csv

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from autograde.commands import outputs
from tests.support import PS4, Classroom, cell_of, solved
from tests.test_markup import HOSTILE

TALL = {"viewport": {"width": 1200, "height": 2400}}
KERNEL_IS_IDLE = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
)
PROSE_IS_DRAWN = """window.jupyterapp.shell.currentWidget.content.widgets.every(
    cell => cell.model.type != "markdown" || cell.node.querySelector(".myst :is(p, h2, h3)"))"""


def test_a_student_sees_the_hint_and_then_passes(tmp_path, jupyter, open_page):
    Classroom(tmp_path)
    with (
        jupyter(tmp_path, "lab") as address,
        open_page(f"{address}/lab/tree/{PS4}/{PS4}.ipynb?token=test", **TALL) as page,
    ):
        page.wait_for_function(KERNEL_IS_IDLE)
        cells = page.locator(".jp-CodeCell")

        def run(index, code=None):
            cells.nth(index).locator(".cm-content").click()
            if code:
                page.keyboard.press("ControlOrMeta+a")
                page.keyboard.insert_text(code)
            page.keyboard.press("Shift+Enter")

        run(0)
        for sign, verdict in ("", "Check the sign in the exponent"), ("-", "passes its check"):
            run(1, f"def sigmoid(z):\n    return 1 / (1 + np.exp({sign}z))")
            run(2)
            expect(cells.nth(2).locator(".course-check")).to_contain_text(verdict)
        expect(cells.nth(2)).not_to_contain_text("does not pass")


def test_a_chapter_works_in_jupyterlab(tmp_path, jupyter, open_page):
    Classroom(tmp_path, "published = []")
    chapter = "chapters/08_logistic_regression.ipynb"
    with (
        jupyter(tmp_path, "lab") as address,
        open_page(f"{address}/lab/tree/{chapter}?token=test", **TALL) as page,
    ):
        page.wait_for_function(KERNEL_IS_IDLE)
        page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")

        def reveal(text):
            page.evaluate(
                """text => { const notebook = window.jupyterapp.shell.currentWidget.content;
                return notebook.scrollToCell(notebook.widgets.find(
                    cell => cell.model.sharedModel.getSource().includes(text)), "start") }""",
                text,
            )

        reveal("logistic_surface")
        figure = page.locator("[data-figure=logistic_surface]")
        figure.locator(".fp-handle").press("ArrowRight")
        expect(figure.locator(".fp-readout")).to_contain_text("w = −0.87")
        reveal("A feature has the weight")
        check = page.locator(".fp-check", has_text="A feature has the weight")
        check.locator("summary", has_text="2/3").click()
        expect(check.get_by_text("Right.")).to_be_visible()
        expect(check.locator("mjx-container").first).to_be_visible()
        reveal("Exercise 8.1")
        output = page.locator("summary", has_text="Solution to 8.1: output")
        expect(output).to_be_visible()
        for answer in ("Both probabilities are", "pair, truth", "loss = 0.294"):
            expect(page.get_by_text(answer).locator("visible=true")).to_have_count(0)
        output.click()
        expect(page.get_by_text("loss = 0.294")).to_be_visible()

        page.wait_for_function(PROSE_IS_DRAWN)  # until then, links are replaced under the mouse
        reveal("[(8.3)]")
        page.get_by_role("link", name="(8.3)").first.click()
        expect(page.locator(".katex-html .tag", has_text="(8.3)")).to_be_in_viewport()


def test_a_mark_from_formgrader_reaches_the_export_and_the_feedback(tmp_path, jupyter, open_page):
    classroom, notebook = Classroom(tmp_path), solved()
    cell_of(notebook, "question_1")["source"] = 'My <b>answer</b> <img src=x onerror="window.x=1">'
    cell_of(notebook, "question_2")["source"] = "\n\n".join([*HOSTILE, "![](attachment:lost.png)"])
    classroom.hand_in(student := '<img src=x onerror="window.x=1">', notebook)
    classroom.grade()
    with jupyter(tmp_path, "mark") as address, open_page(f"{address}/?token=test") as page:
        for link in (PS4, PS4, "Submission #1"):
            with page.expect_navigation():
                page.get_by_role("link", name=link, exact=True).last.click()
        expect(page.get_by_text("My <\u2060b>answer")).to_be_visible()
        expect(page.get_by_text("For the marker.").first).to_be_visible()
        expect(page.locator(".output_png img")).to_be_visible()
        assert page.locator("a[href^='javascript' i], .text_cell_render img").count() == 0
        expect(page.locator("#sigmoid_check")).to_have_attribute("placeholder", "2")
        page.wait_for_load_state("networkidle")
        entries = {"#question_1": "2.5", "#question_2": "3", "#question_1-comment": "Say why."}
        for field, text in entries.items():
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()
        assert page.evaluate("window.x") is None

    (tmp_path / "sheet.csv").write_text(f"student,grade\n{student},\n")
    classroom.command("export", PS4, "--sheet", "sheet.csv", "--out", "filled.csv")
    rows = list(csv.reader((tmp_path / "filled.csv").read_text().splitlines()))
    assert rows[1] == [student, "36.50"]
    assert "Say why." in classroom.feedback(student) and "36.5 of 37" in classroom.feedback(student)


def test_feedback_and_report_are_self_contained_and_accessible(tmp_path, open_page):
    classroom = Classroom(tmp_path)
    wrong = {
        "sigmoid": "def sigmoid(z):\n    return 1 / (1 + np.exp(z))",
        "predict": "predict = dict",
    }
    classroom.hand_in("ada", solved(**wrong))
    classroom.hand_in("bob", {"notes.pdf": b"%PDF"})
    classroom.grade()
    outputs.report(classroom.course, PS4)
    for path in (f"feedback/ada/{PS4}/{PS4}.html", f"reports/{PS4}.html"):
        for scheme in ("light", "dark"):
            options = {"viewport": {"width": 375, "height": 700}, "color_scheme": scheme}
            with open_page((tmp_path / "classroom" / path).as_uri(), **options) as page:
                expect(page.get_by_text("Check the sign in the exponent")).to_be_visible()
                assert page.evaluate("document.documentElement.scrollWidth") == 375
                assert [v["id"] for v in Axe().run(page).response["violations"]] == []
                assert page.problems == []
