"""The marking page in Chromium. Students are simulated."""

import os
import re
from collections import Counter

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from autograde.record.gradebook import gradebook_id
from tests.marking.support import Server, marking_of
from tests.small_course import QUESTION, TEST, SmallCourse
from tests.support import cell_of
from tests.test_markup import HOSTILE

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
NAME = "<img src=x onerror=window.x=1>"
SUM = "def brier_score(p, y):\n    return np.sum((p - y) ** 2)  # </pre><script>window.x=1</script>"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    small = SmallCourse(tmp_path_factory.mktemp("graded"), names=["hw1"])
    work = {f"s{n}": small.notebook("sum", f"I am number {n}: $p_{n} = 0.3$") for n in range(3)}
    work[NAME] = small.notebook(SUM, "\n\n".join(HOSTILE))
    cell_of(work[NAME], QUESTION)["attachments"] = {"a.png": {"image/png": DOT}}
    small.grade(small.in_folders(work))
    return small


@pytest.fixture
def small(graded, tmp_path):
    return graded.copy_to(tmp_path / "course")


@pytest.fixture
def server(small):
    with Server(small.root, "--tutor", "Tia", "--tutor", "Udo") as server:
        yield server


def answers(small, question=QUESTION):
    with marking_of(small.course) as marking:
        return {one.entry.student: one for one in marking.answers(marking.question(question))}


def address(server, marker, small=None, student=None, question=QUESTION):
    chosen = f"&answer={answers(small, question)[student].id}" if student else ""
    return f"{server.links[marker]}mark?question={question}{chosen}"


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shown(page):
    expect(page.locator("#label")).not_to_have_text("Loading…")
    return page.locator("#label").inner_text()


def move_on(page):
    label = shown(page)
    press(page, "Enter")
    expect(page.locator("#label")).not_to_have_text(label)


def saved(page):
    expect(page.locator("#saving")).to_have_text("All saved")


def test_a_question_is_marked_with_the_keyboard_alone(small, server, open_page):
    with open_page(server.links["Tia"]) as page:
        press(page, "Tab", "Tab", "Enter")
        score, labels = page.locator("#score"), [shown(page)]
        expect(page.locator("#card img[alt^='A figure']")).to_be_visible()
        expect(page.locator("#question")).to_contain_text("honesty is the best strategy")
        press(page, "1", "2", "c")
        page.keyboard.type("1 good point")
        press(page, "Escape")
        expect(score).to_have_text("2 of 2")
        move_on(page)

        labels.append(shown(page))
        press(page, "p", "3", "Enter")
        expect(page.locator("#complaint")).to_contain_text("from 0 to 2")
        press(page, "Backspace", "0", ",", "5")
        move_on(page)

        labels.append(shown(page))
        press(page, "i")
        page.keyboard.type("Half of $p$")
        press(page, "Tab", *"0,25", "Enter")
        expect(score).to_have_text("0.25 of 2")
        move_on(page)

        labels.append(shown(page))
        press(page, "0", "a")
        page.keyboard.type("Is this fair?")
        press(page, "Control+Enter")
        expect(page.locator("#progress")).to_have_text("3 of 4 marked, 1 for the lecturer")
        expect(page.locator("#label")).to_have_text("Nothing more for you here")

        press(page, "ArrowLeft", "ArrowLeft", "2")
        expect(score).to_have_text("1.25 of 2")
        move_on(page)
        press(page, "z")
        expect(page.locator("#label")).to_have_text(labels[2])
        expect(score).to_have_text("0.25 of 2")
        saved(page)
        assert page.problems == []
    found = {one.label: one for one in answers(small).values()}
    assert [found[label].mark.score for label in labels] == [2, 0.5, 0.25, 0]
    assert found[labels[0]].mark.comment == "1 good point"
    assert found[labels[3]].entry.decision.query == "Is this fair?"


def test_no_mark_is_lost_when_the_server_is_killed(small, server, open_page):
    with open_page(address(server, "Tia", small, "s0")) as page:
        shown(page)
        server.stop()
        press(page, "1", "2")
        expect(page.locator("#trouble")).to_contain_text("Not saved yet: 2 changes")
        later = page.context.new_page()
        page.close()
        server.start()
        later.goto(server.links["Tia"])
        saved(later)
        assert answers(small)["s0"].mark.score == 2

        later.goto(address(server, "Tia", small, "s1"))
        shown(later)
        server.stop()
        press(later, "1")
        expect(later.locator("#saving")).to_have_text("Not saved")
        server.start()
        saved(later)
        expect(later.locator("#trouble")).to_be_empty()
    assert answers(small)["s1"].mark.score == 1


def test_a_stale_page_is_refused_and_shows_the_new_answer(small, server, open_page):
    with open_page(address(server, "Tia", small, "s0")) as page:
        shown(page)
        small.grade(small.in_folders({"s0": small.notebook("right", "On second thoughts.")}))
        page.locator("#comment").fill("A long comment.")
        press(page, "Escape")
        expect(page.locator("#trouble")).to_contain_text(re.compile("answer has changed.*A long"))
        expect(page.locator("#card")).to_contain_text("On second thoughts.")
        assert not answers(small)["s0"].entry.is_by_hand
        press(page, "1")
        page.get_by_role("button", name="Dismiss").click()
        saved(page)
    assert answers(small)["s0"].mark.score == 1


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_hostile_answers_stay_text_on_accessible_pages(small, server, open_page, scheme):
    link, answer = server.links["Lecturer"], answers(small)[gradebook_id(NAME)].id
    pages = [f"mark?question={QUESTION}&answer={answer}", f"mark?question={TEST}", ""]
    pages += [f"answers?question={TEST}&names=1", f"notebook?question={QUESTION}&answer={answer}"]
    with open_page(link, color_scheme=scheme, bypass_csp=True) as page:
        for name in pages:
            page.goto(link + name)
            if name.startswith("mark"):
                shown(page)
                press(page, "n", "0")
                expect(page.locator("#names")).to_contain_text(NAME)
                saved(page)
            assert page.locator("a[href^='javascript' i], body script").count() == 0
            assert page.evaluate("window.x") is None
            assert [v["id"] for v in Axe().run(page).response["violations"]] == []
        assert page.locator(f".answer img[src$='{DOT}']").count() == 2
        assert page.problems == []
    assert [one.mark.score for one in answers(small, TEST).values()] == [0] * 4


def test_feedback_shows_maths_and_pictures_and_runs_nothing(small, open_page):
    folder = small.root / "classroom/feedback"
    with open_page((folder / "s1/hw1/hw1.html").as_uri(), bypass_csp=True) as page:
        expect(page.locator(".answer math msub")).to_be_visible()
        expect(page.locator("pre .keyword").first).to_have_text("def")
        page.goto((folder / NAME / "hw1/hw1.html").as_uri())
        assert page.locator(".answer img").first.evaluate("image => image.naturalWidth") == 1
        assert page.evaluate("window.x") is None and page.problems == []


def test_two_markers_share_a_large_class(tmp_path, open_page):
    size = int(os.environ.get("ANSWERS", 200))
    small = SmallCourse(tmp_path, names=["hw1"])
    small.grade(small.in_folders({f"s{n}": small.notebook(text=f"No. {n}.") for n in range(size)}))
    # The keys follow from the answer on show, so a mark that went to another would be wrong.
    mark_all = """async () => {
        const key = (key) => pane.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
        const seen = [];
        for (let found; (found = card.innerText.match(/No. (\\d+)/)); ) {
            seen.push(Number(found[1]));
            [["0"], ["1"], ["1", "2"]][found[1] % 3].forEach(key);
            key("Enter");
            do await new Promise(setTimeout); while (card.innerText.includes(`${found[0]}.`));
        }
        return seen;
    }"""
    with (
        Server(small.root, "--tutor", "Tia", "--tutor", "Udo") as server,
        open_page(address(server, "Tia")) as tia,
        open_page(address(server, "Udo")) as udo,
    ):
        for page in (tia, udo):
            shown(page)
        for page in (tia, udo):
            page.evaluate(f"() => {{ window.work = ({mark_all})() }}")
        seen = {"Tia": tia.evaluate("window.work"), "Udo": udo.evaluate("window.work")}
        saved(tia)
        saved(udo)
    assert Counter(seen["Tia"] + seen["Udo"]) == Counter(range(size))
    assert min(map(len, seen.values())) > size / 5
    found = answers(small)
    for marker, numbers in seen.items():
        given = [(found[f"s{n}"].marker, found[f"s{n}"].mark.score) for n in numbers]
        assert given == [(marker, n % 3) for n in numbers]
