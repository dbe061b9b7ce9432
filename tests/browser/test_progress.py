"""What the site remembers of a reader."""

import json
import re
from dataclasses import asdict

from playwright.sync_api import expect

from autograde.site.progress import tasks_in
from tests.browser.accessibility import serious_faults
from tests.browser.serving import PHONE, SITE
from tests.support import PS4

CHAPTER = "chapters/08_logistic_regression"
ASSIGNMENT = f"assignments/{PS4}"
OURS = "course:/html/:progress:1:"
CHECKED = "detail => document.dispatchEvent(new CustomEvent('course:exercise', {detail}))"


def mark_of(page, name):
    return page.locator(f".bd-docs-nav a[href$='{name.split('/')[1]}.html'] .progress-mark")


def without_formulas(page):
    """Typesetting them takes most of a chapter's time."""
    page.context.route("**/mathjax/**", lambda route: route.abort())


def test_a_reader_passes_a_check_continues_there_and_is_forgotten(site, open_page):
    total = (SITE / f"{CHAPTER}.html").read_text("utf-8").count('aria-label="Quick check"')
    with open_page(f"{site}/chapters/index.html", **PHONE) as front:
        assert front.locator(".progress-offer, .progress-mark").count() == 0
        without_formulas(front)
        page = front.context.new_page()
        page.goto(f"{site}/{CHAPTER}.html")
        check = page.locator(".fp-check").last
        page.locator(".fp-right").first.evaluate("answer => answer.open = true")
        check.locator(".fp-wrong summary").first.click()
        assert page.locator(".progress-passed").count() == 0
        check.locator(".fp-right summary").press("Enter")
        expect(mark_of(front, CHAPTER)).to_contain_text(f"1 of {total} quick checks passed")
        page.reload()
        expect(page.locator(".progress-passed")).to_have_count(1)
        expect(check).to_contain_text("Passed")

        page.evaluate("document.getElementById('takeaways').scrollIntoView({behavior: 'instant'})")
        link = front.get_by_role("link", name="Continue with 8. Logistic regression: Takeaways")
        expect(link).to_have_attribute("href", f"{site}/{CHAPTER}.html#takeaways")
        page.close()
        front.add_style_tag(content="* { transition: none !important }")
        assert serious_faults(front) == []
        assert front.evaluate("document.documentElement.scrollWidth") == 375
        front.emulate_media(media="print")
        expect(link).to_be_hidden()
        front.emulate_media(media="screen")

        others = ["course:/html/:work:ps4", "course:/other/:progress:1:place"]
        front.evaluate("keys => keys.forEach(key => localStorage.setItem(key, 'x'))", others)
        front.on("dialog", lambda dialog: dialog.accept())
        front.get_by_role("button", name="Forget my progress").click()
        expect(front.get_by_text("Your progress is forgotten.")).to_be_focused()
        left = front.evaluate("Object.keys(localStorage)")
        assert sorted(key for key in left if key.startswith("course:")) == others
        assert front.locator(".progress-mark").count() == 0 and front.problems == []


def test_looking_something_up_keeps_the_readers_place_for_a_minute(site, open_page):
    place = f"localStorage.getItem('{OURS}place')"
    scroll = """() => new Promise(done => {
        addEventListener("scroll", () => done());
        document.getElementById("takeaways").scrollIntoView({behavior: "instant"});
    })"""
    with open_page("about:blank") as page:
        without_formulas(page)
        page.clock.install()
        page.goto(f"{site}/{CHAPTER}.html?sentence=gone")
        page.evaluate(scroll)
        page.clock.fast_forward(2_000)
        assert page.evaluate(place) is None
        page.clock.fast_forward(60_000)
        assert page.evaluate(place) == f"{CHAPTER}#takeaways"


def test_what_this_release_does_not_have_is_ignored(site, open_page):
    stored = {
        f"{OURS}checks:{CHAPTER}:a-question-since-reworded": "passed",
        f"{OURS}exercises:{ASSIGNMENT}:dropped": "passed",
        f"{OURS}place": f"{CHAPTER}#a-section-since-renamed",
    }
    with open_page(f"{site}/chapters/index.html") as page:
        page.evaluate("stored => Object.assign(localStorage, stored)", stored)
        page.reload()
        link = page.locator(".progress-offer a")
        expect(link).to_have_text("Continue with 8. Logistic regression")
        assert page.locator(".progress-mark").count() == 0
        page.evaluate("key => localStorage.setItem(key, '{constructor')", f"{OURS}place")
        page.reload()
        assert link.count() == 0 and page.problems == []


def test_a_page_works_without_storage(site, open_page):
    with open_page(f"{site}/chapters/data.html") as page:
        without_formulas(page)
        page.add_init_script(
            """for (const name of ["getItem", "setItem", "removeItem"]) {
                const real = Storage.prototype[name];
                Storage.prototype[name] = function (key, ...rest) {
                    if (key.startsWith("course:")) throw new DOMException("No", "SecurityError");
                    return real.call(this, key, ...rest);
                };
            }"""
        )
        page.goto(f"{site}/{CHAPTER}.html")
        check = page.locator(".fp-check").first
        check.locator(".fp-right summary").click()
        expect(check.get_by_text("Right.")).to_be_visible()
        page.evaluate(CHECKED, {"page": ASSIGNMENT, "exercise": "sigmoid", "passed": False})
        assert page.problems == []


def test_the_latest_check_of_an_exercise_decides(site, open_page):
    marked = f'<div data-exercise="sigmoid" data-page="{ASSIGNMENT}">Try it</div>'
    tasks = asdict(tasks_in(marked + '<div class="x" data-exercise="predict"></div>'))
    facts = json.dumps({"pages": {ASSIGNMENT: tasks}})
    html = (SITE / "chapters/data.html").read_text("utf-8").replace("</h1>", f"</h1>{marked}", 1)
    html = re.sub(r'(id="course-progress"[^>]*>)[^<]*', rf"\g<1>{facts}", html)
    with open_page(f"{site}/chapters/data.html") as page:
        page.route("**/data.html", lambda route: route.fulfill(body=html, content_type="text/html"))
        for exercise in ("predict", "sigmoid"):
            page.evaluate(CHECKED, {"page": ASSIGNMENT, "exercise": exercise, "passed": True})
        page.reload()
        expect(mark_of(page, ASSIGNMENT)).to_have_text("✓, 2 of 2 exercises passed")
        assert page.locator("[data-exercise=sigmoid][data-passed]").count() == 1
        page.evaluate(CHECKED, {"page": ASSIGNMENT, "exercise": "sigmoid", "passed": False})
        expect(mark_of(page, ASSIGNMENT)).to_have_text("1/2, 1 of 2 exercises passed")
        assert page.locator("[data-passed]").count() == 0
