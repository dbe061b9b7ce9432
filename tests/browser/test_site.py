"""Every page of the built site, served under a sub-path."""

import re
import zipfile
from functools import cache, partial
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from autograde.authoring import leaks
from autograde.course import edition
from autograde.papers.bank import read_bank
from tests.browser import decks
from tests.browser.accessibility import serious_faults
from tests.browser.serving import PHONE, SITE
from tests.support import COURSE, ROOT, assignment_of

PAGES = [f"chapters/{path.stem}.html" for path in sorted(ROOT.glob("chapters/*.*"))]
PAGES += [f"assignments/{name}.html" for name in COURSE.published()] + ["search.html"]
# Code too wide for its box, and formulas too wide for their line. A printed table may scroll.
CUT_OFF = """() => [
    ...[...document.querySelectorAll("article pre:not(.output pre:has(.has-columns))")]
        .filter(code => code.scrollWidth > code.clientWidth + 1),
    ...[...document.querySelectorAll("article span.math mjx-math")]
        .filter(formula => formula.offsetWidth > formula.closest("span.math").offsetWidth + 1),
].map(node => node.parentElement.textContent.slice(0, 80))"""
DECKS = [path.stem for path in sorted(ROOT.glob("chapters/slides/*.md"))]


@cache
def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def anchors(path):
    return set(re.findall(r' id="([^"]+)"', path.read_text("utf-8")))


def test_no_link_is_broken(built):
    links = [
        (SITE / page, tag.get("href") or tag.get("src"))
        for page in [*PAGES, *(f"slides/{name}.html" for name in DECKS)]
        for tag in parsed(SITE / page).select("a[href], link[href], script[src], img[src]")
    ]
    links += [
        (SITE / "index.html", section.url)
        for name in COURSE.names()
        for section in assignment_of(name).key.sections(".").values()
    ]
    broken = set()
    for page, link in links:
        scheme, _, path, _, anchor = urlsplit(link)
        target = (page.parent / unquote(path)).resolve() if path else page
        if not scheme and (not target.is_file() or (anchor and anchor not in anchors(target))):
            broken.add((page.name, link))
    assert broken == set()


def test_chapters_and_the_pack_can_be_downloaded(built):
    editions = edition.apart(ROOT, set())
    for chapter in ROOT.glob("chapters/*.ipynb"):
        page = SITE / "chapters" / f"{chapter.stem}.html"
        link = parsed(page).select_one("a.btn-download-source-button")["href"]
        assert (page.parent / link).read_bytes() == editions[f"chapters/{chapter.stem}"]
    for name in COURSE.published():
        page = SITE / "assignments" / f"{name}.html"
        pack = zipfile.ZipFile(page.parent / parsed(page).select_one("a.download")["href"])
        assert f"student-pack/{name}/{name}.ipynb" in pack.namelist()


def test_the_site_gives_nothing_away(built):
    kinds = (".html", ".md", ".ipynb", ".txt", ".py", ".json", ".js")
    documents = [(str(p), p.read_bytes()) for p in SITE.rglob("*") if p.suffix in kinds]
    for pack in map(zipfile.ZipFile, [*SITE.glob("_downloads/*/*.zip"), *SITE.rglob("*.bundle")]):
        documents += [(name, pack.read(name)) for name in pack.namelist()]
    secrets = {}
    for name in COURSE.names():
        secrets |= leaks.secrets(assignment_of(name))
    assert list(leaks.find(secrets, documents)) == []
    problems = [f"title: {p.title}" for p in read_bank(COURSE)]
    problems += [f". {p.title} <small>" for p in read_bank(COURSE)]
    assert [name for name, data in documents for p in problems if p.encode() in data] == []
    assert not list(SITE.rglob("solutions"))


@pytest.mark.parametrize("path", PAGES)
def test_page(site, open_page, path):
    with open_page(f"{site}/{path}", **PHONE) as page:
        page.evaluate("window.MathJax?.startup?.promise")
        page.add_style_tag(content="* { transition: none !important; animation: none !important }")
        page.evaluate(
            """document.querySelectorAll("article details").forEach(fold => {
                fold.removeAttribute("name"); fold.open = true })"""
        )
        page.evaluate("dispatchEvent(new Event('resize'))")
        page.wait_for_timeout(500)  # the theme then makes wide boxes focusable
        assert page.locator("mjx-merror, mjx-mtext[style*='color: red']").all_inner_texts() == []
        prose = page.evaluate(
            """[...document.querySelectorAll("article :is(p, li, td, dd, figcaption, summary)")]
                .map(node => node.innerText).join("\\n")"""
        )
        assert re.findall(r".*(?:\\[(\[]|\\[a-z]{3,}|\$\$|:::).*", prose) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert page.evaluate(CUT_OFF) == []
        for picture in page.locator("article img:not([aria-hidden] *), article [role=img]").all():
            alt = picture.get_attribute("alt") or picture.get_attribute("aria-label")
            assert len(alt.split()) >= 5, alt

        assert serious_faults(page) == []
        for figure in page.locator(".fp-interactive").all():
            use(page, figure)
        assert page.problems == []


def test_faint_text_is_found(site, open_page):
    with open_page(f"{site}/chapters/index.html") as page:
        page.add_style_tag(content="* { transition: none !important }")
        page.add_style_tag(content="[data-theme=dark] article p { color: #444 !important }")
        assert ("dark", "color-contrast") in {fault[:2] for fault in serious_faults(page)}


def use(page, figure):
    """Each control must change the picture, by keyboard, and a handle by mouse and touch too."""
    name = figure.get_attribute("data-figure")

    def picture():
        shown = (
            figure.locator(".fp-panels").inner_html() + figure.locator(".fp-readout").inner_html()
        )
        assert not re.search("NaN|undefined|Infinity", shown), name
        return shown

    def changes(*actions):
        before = picture()
        return any(act() or picture() != before for act in actions)

    reset = figure.get_by_role("button", name="Reset", exact=True)
    start, used = picture(), 0
    for slider in figure.locator("input[type=range]").all():
        used += changes(partial(slider.press, "End"), partial(slider.press, "Home"))
        reset.press("Enter")
    for button in figure.locator(".fp-controls button").all()[:-1]:
        used += changes(partial(button.press, "Enter"))
        reset.press("Enter")
    for menu in figure.locator("select").all():
        used += changes(partial(menu.select_option, index=0), partial(menu.select_option, index=1))
        reset.press("Enter")
    for handle in figure.locator(".fp-handle").all()[:1]:
        assert changes(*(partial(handle.press, key) for key in ("ArrowLeft", "ArrowUp"))), name
        for drag in (by_mouse, by_touch):
            reset.press("Enter")
            handle.evaluate("node => node.scrollIntoView({block: 'center', behavior: 'instant'})")
            box = handle.bounding_box()
            assert changes(partial(drag, page, box["x"] + 16, box["y"] + 16)), (name, drag)
        used += 1
    reset.press("Enter")
    assert used and picture() == start, name


def by_mouse(page, x, y):
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 25, y - 25, steps=2)
    page.mouse.up()


def by_touch(page, x, y):
    screen = page.context.new_cdp_session(page)
    for kind, offsets in ("Start", [0]), ("Move", [20]), ("Move", [30]), ("End", []):
        points = [{"x": x - offset, "y": y - offset} for offset in offsets]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


@pytest.mark.parametrize("name", DECKS)
def test_deck(built, open_page, name):
    link = parsed(SITE / f"chapters/{name}.html").select_one(".slides-link a")["href"]
    with open_page((SITE / "chapters" / link).resolve().as_uri(), **decks.SCREEN) as page:
        page.on("requestfailed", lambda request: page.problems.append(f"missing: {request.url}"))
        found = {number: decks.faults(page) for number in decks.slides(page)}
        assert len(found) > 20
        assert {number: faults for number, faults in found.items() if faults} == {}
        assert page.problems == []


def test_a_lecturer_steps_through_a_deck_and_uses_its_figures(built, open_page):
    deck = (SITE / "slides/08_logistic_regression.html").as_uri()
    with open_page(deck, viewport={"width": 1024, "height": 768}) as page:
        decks.wait_for_deck(page)
        lines = decks.go_to(page, "#equation-eq-08-slope").locator(".fragment")
        page.keyboard.press("Space")
        expect(lines.first).to_be_visible()
        expect(lines.last).to_be_hidden()

        answer = decks.go_to(page, ".fp-check").get_by_text("Right.")
        expect(answer).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(answer).to_be_visible()

        slide = decks.go_to(page, "[data-figure=logistic_surface]")
        handle, number = slide.locator(".fp-handle"), page.evaluate("Reveal.getIndices().h")
        before = handle.bounding_box()
        by_mouse(page, before["x"] + before["width"] / 2, before["y"] + before["height"] / 2)
        assert handle.bounding_box()["x"] == pytest.approx(before["x"] - 25, abs=3)
        expect(handle).not_to_be_focused()
        page.keyboard.press("ArrowRight")
        assert page.evaluate("Reveal.getIndices().h") == number + 1
        assert page.problems == []


def test_neither_a_slider_nor_the_speakers_view_loses_the_lecturers_place(built, open_page):
    with open_page((SITE / "slides/01_probability.html").as_uri(), **decks.SCREEN) as page:
        decks.wait_for_deck(page)
        slider = decks.go_to(page, "[data-figure=bayes_areas]").locator("[type=range]").first
        value, number = slider.input_value(), page.evaluate("Reveal.getIndices().h")
        slider.press("PageUp")
        assert (slider.input_value(), page.evaluate("Reveal.getIndices().h")) == (value, number - 1)

        with page.expect_popup() as speaker:
            page.keyboard.press("s")
        expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text("from minute")
        preview = speaker.value.frame_locator("#current-slide iframe")
        expect(preview.locator(".slide-number-a")).to_have_text(str(number))
        assert page.evaluate("Reveal.getIndices().h") == number - 1
        assert page.problems == []


def test_figures_and_quick_checks_work_without_javascript(site, open_page):
    for page in ROOT.glob("_build/html/chapters/*.html"):
        assert all(figure.select("svg path") for figure in parsed(page).select(".fp-interactive"))
    url = f"{site}/chapters/08_logistic_regression.html"
    with open_page(url, java_script_enabled=False) as page:
        expect(page.locator(".fp-interactive .fp-canvas svg").first).to_be_visible()
        page.locator(".fp-check summary").first.click()
        expect(page.get_by_text("The odds double, not the probability")).to_be_visible()


def test_the_menu_works_on_a_phone(site, open_page):
    with open_page(f"{site}/chapters/index.html", **PHONE) as page:
        page.locator("button.primary-toggle:visible").tap()
        page.get_by_role("dialog").get_by_role("link", name="8. Logistic regression").tap()
        expect(page.locator("article h1")).to_contain_text("Logistic regression")


def test_a_chapter_numbers_its_figures_and_links_to_its_assignment(built):
    chapter = parsed(SITE / "chapters/08_logistic_regression.html")
    labels = [label.text for label in chapter.select("figcaption .figure-number")]
    assert labels == [f"Figure 8.{i + 1}" for i in range(len(chapter.select(".fp-figure")))]
    links = [link["href"] for link in chapter.select(".assignment-link a")]
    assert "../assignments/ps4_logistic.html" in links


def test_a_dark_page_prints_in_light_colours(site, open_page):
    with open_page(f"{site}/chapters/index.html", color_scheme="dark") as page:
        for media, theme in ("screen", "dark"), ("print", "light"), ("screen", "dark"):
            page.emulate_media(media=media)
            expect(page.locator("html")).to_have_attribute("data-theme", theme)
            ink = page.locator("article h2").first.evaluate("node => getComputedStyle(node).color")
            assert (int(re.findall(r"\d+", ink)[0]) < 100) == (theme == "light")


def test_a_tap_among_the_axis_labels_adds_no_point(site, open_page):
    with open_page(f"{site}/chapters/08_logistic_regression.html") as page:
        canvas = page.locator("[data-figure=logistic_points] .fp-canvas").first
        before, box = canvas.inner_html(), canvas.bounding_box()
        canvas.click(position={"x": box["width"] / 2, "y": box["height"] - 4})
        assert canvas.inner_html() == before
        canvas.click(position={"x": box["width"] * 0.9, "y": box["height"] * 0.1})
        assert canvas.inner_html() != before
