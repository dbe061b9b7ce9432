"""The front page, and reading on a phone. test_site.py looks for clipped code on every page."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.serving import PHONE, SITE
from tests.support import ROOT

LAPTOP = {"viewport": {"width": 1280, "height": 720}}
CLIPBOARD = ["clipboard-read", "clipboard-write"]


@pytest.fixture(scope="module")
def chapter(site, open_page):
    url = f"{site}/chapters/08_logistic_regression.html"
    with open_page(url, permissions=CLIPBOARD, reduced_motion="reduce", **PHONE) as page:
        page.evaluate("MathJax.startup.promise")
        yield page


def test_the_front_page_opens_with_a_live_figure_and_maps_every_chapter(site, open_page):
    with open_page(f"{site}/chapters/index.html", **LAPTOP) as page:
        figure = page.locator(".chapter-figure .fp-stage")
        expect(figure).to_be_in_viewport(ratio=1)
        before = float(figure.locator(".fp-readout b").inner_text())
        figure.get_by_role("button", name="Take a step downhill").click()
        assert float(figure.locator(".fp-readout b").inner_text()) < before

        chapters = [path.stem for path in sorted(ROOT.glob("chapters/[0-9]*.ipynb"))]
        links = page.locator(".map-cards a[data-progress]").all()
        assert [link.get_attribute("href") for link in links] == [f"{c}.html" for c in chapters]
        for mode in ("light", "dark"):
            page.evaluate("mode => document.documentElement.dataset.theme = mode", mode)
            drawn = page.locator(".map-cards img:visible").evaluate_all(
                """all => Promise.all(all.map(image =>
                    (image.loading = "eager", image.decode().then(() => image.src))))"""
            )
            assert [url.rpartition("/")[2] for url in drawn] == [
                f"{c}-{mode}.svg" for c in chapters
            ]
        fonts = page.evaluate("[...document.fonts].filter(f => f.status == 'loaded').length")
        assert fonts >= 3 and page.problems == []


def test_the_maps_pictures_are_light(built):
    assert 0 < sum(path.stat().st_size for path in SITE.rglob("*-light.svg")) < 250_000


def test_the_menu_opens_on_the_front_page_of_a_wide_screen(site, open_page):
    with open_page(f"{site}/chapters/index.html", **LAPTOP) as page:
        expect(page.locator("nav.bd-links")).to_be_hidden()
        page.locator("button.primary-toggle:visible").click()
        expect(page.locator("nav.bd-links")).to_be_in_viewport()


def test_a_courses_own_rules_come_last(chapter):
    sheets = chapter.locator("link[rel=stylesheet]").evaluate_all("all => all.map(l => l.href)")
    assert "/course.css" in sheets[-1]


def test_wrapped_code_hangs_under_its_line_and_copies_as_it_was_written(chapter):
    block = chapter.locator(".highlight-python .highlight", has_text="def loss(").first
    line = block.locator(".code-line", has_text="return float(")
    rows = line.evaluate(
        """line => [...line.children].flatMap(word => [...word.getClientRects()])
            .map(box => [Math.round(box.top), box.left])"""
    )
    starts = [min(x for y, x in rows if y == top) for top in sorted({y for y, _ in rows})]
    assert len(starts) > 1 and min(starts[1:]) > starts[0]

    source = (ROOT / "lib/logistic.py").read_text("utf-8")
    block.locator(".copybtn").dispatch_event("click")
    by_button = chapter.evaluate("navigator.clipboard.readText()")
    chapter.evaluate("navigator.clipboard.writeText('')")
    block.locator("pre").select_text()
    chapter.keyboard.press("ControlOrMeta+c")
    for copied in (by_button, chapter.evaluate("navigator.clipboard.readText()")):
        assert "\n    return float(" in copied and copied.strip() in source


def test_printed_prose_wraps_and_a_printed_table_keeps_its_rows(chapter):
    message = chapter.locator(".output .code-line", has_text="No maximum-likelihood estimate")
    one_row = message.evaluate("line => parseFloat(getComputedStyle(line).lineHeight)")
    assert message.bounding_box()["height"] > 3 * one_row
    height = message.evaluate(
        """line => {
            const table = line.parentElement.cloneNode();
            line.parentElement.after(table);
            table.append(line.cloneNode(true), line.cloneNode(true));
            for (const row of table.children) row.classList.add("has-columns");
            return table.firstChild.offsetHeight;
        }"""
    )
    assert height == pytest.approx(one_row, abs=1)


def test_a_formula_that_scrolls_has_a_shadow_where_it_goes_on(chapter):
    formula = chapter.locator("div.math:not([id])").first
    formula.evaluate("box => box.firstElementChild.style.visibility = 'hidden'")

    def shadows():
        picture = Image.open(io.BytesIO(formula.screenshot())).convert("L")
        edges = (3, picture.width - 4)
        return [picture.getpixel((x, picture.height // 2)) < 235 for x in edges]

    assert shadows() == [False, False]
    formula.evaluate("box => box.firstElementChild.style.width = '900px'")
    assert shadows() == [False, True]
    formula.evaluate("box => box.scrollLeft = 900")
    assert shadows() == [True, False]


def test_the_contents_close_after_a_tap_on_a_heading(chapter):
    chapter.locator("button.secondary-toggle:visible").tap()
    chapter.get_by_role("dialog").get_by_role("link", name="Takeaways").tap()
    expect(chapter.get_by_role("dialog")).to_have_count(0)
    expect(chapter.locator("#takeaways > h2")).to_be_in_viewport()


def test_nothing_floats_over_the_text_after_scrolling_back(chapter):
    for top in (6000, 5000):
        chapter.evaluate("top => scrollTo({top, behavior: 'instant'})", top)
        chapter.wait_for_timeout(200)
    floating = chapter.locator("button:visible").evaluate_all(
        "all => all.filter(b => getComputedStyle(b).position == 'fixed').map(b => b.innerText)"
    )
    assert floating == []


@pytest.mark.parametrize("path", ["genindex.html", "py-modindex.html"])
def test_the_indexes_fit_a_phone(site, open_page, path):
    with open_page(f"{site}/{path}", **PHONE) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 375
