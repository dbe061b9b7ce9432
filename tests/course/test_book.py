import json

import pytest

from autograde.course import Course, book
from autograde.errors import CourseError


@pytest.fixture
def course(tmp_path):
    for folder in ("solutions", "chapters"):
        (tmp_path / folder).mkdir()
    text = "# Classifiers\n\n## Naïve Bayes\n\n### Bayes' rule, again"
    notebook = {"cells": [{"cell_type": "markdown", "source": text}]}
    (tmp_path / "chapters" / "one.ipynb").write_text(json.dumps(notebook))
    return Course.at(tmp_path)


def test_anchors_are_those_of_the_built_page(course):
    section = book.section(course, "one#naive-bayes", "https://example.org/")
    assert section.title == "Classifiers: Naïve Bayes"
    assert section.url == "https://example.org/chapters/one.html#naive-bayes"
    assert book.has_section(course, "one#bayes-rule-again")


def test_a_heading_that_has_gone_leaves_the_chapter(course):
    assert not book.has_section(course, "one#gone")
    assert book.section(course, "one#gone", "").title == "Classifiers"
    with pytest.raises(CourseError, match="two#gone is not in the book"):
        book.section(course, "two#gone", "")
