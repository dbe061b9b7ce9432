"""The search of the built site."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.browser.accessibility import serious_faults
from tests.browser.serving import PHONE, SITE

# What is typed, and a piece of the sentence that has to come first.
FIRST_HITS = {
    "log-sum-exp": "the log-sum-exp trick",
    "logsumexp": "the log-sum-exp trick",
    "learning rate": "is the step size or learning rate",
    "MLE": "the maximum-likelihood estimate, or MLE",
    "nll": "called the mean negative log-likelihood",
    "generalization": "the aim is to generalise",
    "Bayes theorem": "the result is Bayes’ rule",
    "cholesky": "is the Cholesky factor",
    "minibatches": "lies the mini-batch",
    "what is a random variable?": "A random variable is a quantity",
    "perceptron convergence": "The perceptron convergence theorem",
    "gradiant decent": "radient descent",
    "precision vs recall": "recision",
}
HITS = "#search-hits li"


def search(page, text):
    page.locator(".search-page input").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("#search-status")).to_contain_text(f"“{text}”")


def test_the_first_hit_explains_the_term(site, open_page):
    with open_page(f"{site}/search.html", **PHONE) as page:
        for text, sentence in FIRST_HITS.items():
            search(page, text)
            assert sentence in page.locator(HITS).first.inner_text(), text
            assert not re.search(r"[\\$]", page.locator("#search-hits").inner_text()), text
            assert page.evaluate("document.documentElement.scrollWidth") == 375, text

        search(page, "softmax")
        groups = page.locator("#search-hits section:visible")
        kinds = [group.get_attribute("data-kind") for group in groups.all()]
        assert kinds == ["chapter", "reference", "library", "assignment"]
        assert serious_faults(page) == []
        hits = groups.first.get_by_role("link")
        shown = hits.count()
        groups.first.get_by_role("button").press("Enter")
        expect(hits.nth(shown)).to_be_focused()

        search(page, "why is my loss nan")
        assert "is nan" in page.locator(HITS).nth(1).inner_text()

        search(page, "xylophone")
        expect(page.locator(HITS)).to_have_count(0)
        expect(page.locator("#search-advice").get_by_role("link", name="glossary")).to_be_visible()
        assert page.problems == []


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("MLE", "It is then called the likelihood"),
        ("marginals throws information away", "Different joint distributions can share"),  # folded
    ],
)
def test_a_hit_leads_to_its_sentence(site, open_page, text, sentence):
    with open_page(f"{site}/chapters/data.html", **PHONE) as page:
        page.keyboard.press("Control+k")
        page.locator("dialog[open] input").fill(text)
        page.keyboard.press("Enter")
        page.locator(f"{HITS} a").first.press("Enter")
        found = page.locator("mark.search-found")
        expect(found).to_have_text(re.compile(f"^{sentence}[^.]*[.:]$"))
        page.wait_for_load_state()
        page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready)")
        expect(found).to_be_in_viewport(ratio=1)
        expect(found).to_be_focused()
        assert page.problems == []


def test_from_the_disk_terms_are_found_and_the_limit_is_stated(built, open_page):
    with open_page(f"{(SITE / 'search.html').as_uri()}?q=SGD") as page:
        expect(page.locator(HITS).first).to_contain_text("Stochastic gradient descent, or SGD")
        expect(page.get_by_text("course book --serve")).to_be_visible()
        assert page.problems == []


def test_an_index_that_cannot_be_loaded_is_reported(site, open_page):
    with open_page(f"{site}/search.html") as page:
        page.route("**/_search/**", lambda route: route.abort())
        page.locator(".search-page input").fill("MLE")
        expect(page.locator("#search-status")).to_contain_text("could not be loaded")


def test_each_glossary_term_has_its_own_id_and_the_page_loads_no_index(built):
    glossary = BeautifulSoup((SITE / "chapters/glossary.html").read_bytes(), "html.parser")
    ids = [term["id"] for term in glossary.select("article dt")]
    assert "term-learning-rate" in ids and len(set(ids)) == len(ids)
    scripts = [script["src"] for script in glossary.select("script[src*=search]")]
    assert [source.partition("?")[0] for source in scripts] == ["../_static/search-landing.js"]
