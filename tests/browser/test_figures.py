"""The interactive figures under a finger."""

from tests.browser.serving import PHONE

# Scrolls each plot to just below the page's bar, and lists those that the controls do not join.
APART = """(figure, top) => [...figure.querySelectorAll(".fp-canvas")].flatMap((plot, number) => {
    plot.style.scrollMarginTop = `${top}px`;
    plot.scrollIntoView({ behavior: "instant" });
    const controls = figure.querySelector(".fp-controls").getBoundingClientRect();
    const { bottom } = plot.getBoundingClientRect();
    const together = bottom <= controls.top && controls.bottom <= innerHeight + 1;
    return together ? [] : [`${figure.dataset.figure}, plot ${number + 1}`];
})"""


def test_each_plot_can_be_watched_on_a_phone_while_its_controls_are_used(site, open_page):
    apart, count = [], 0
    with open_page(f"{site}/search.html", **PHONE) as page:
        page.route("**/mathjax/**", lambda route: route.fulfill(body=""))  # slow, and not needed
        for chapter in ("03_distributions", "09_regularisation", "12_stochastic_descent"):
            page.goto(f"{site}/chapters/{chapter}.html")
            # A figure whose one control is Reset is worked by its handles.
            for figure in page.locator(".fp-interactive:has(.fp-controls > :nth-child(2))").all():
                apart += figure.evaluate(APART, 60)
                count += 1
    assert count >= 6 and apart == []


def test_a_stroke_is_added_to_the_digit_on_the_pad(site, open_page):
    with open_page(f"{site}/search.html") as page:
        page.route("**/mathjax/**", lambda route: route.fulfill(body=""))
        page.goto(f"{site}/chapters/10_softmax.html")
        pad = page.locator("[data-figure=softmax_drawing] .fp-canvas").first
        strokes = pad.locator("path[style*='stroke-width:16']")
        three = strokes.get_attribute("d")
        pad.drag_to(pad, source_position={"x": 150, "y": 60}, target_position={"x": 150, "y": 160})
        assert strokes.count() == 2 and strokes.first.get_attribute("d") == three
