"""A small key of the tests' own, so that they do not depend on the course's catalogue."""

from dataclasses import replace
from functools import cache
from textwrap import dedent

import numpy as np

from autograde.authoring.verify import grade_source
from autograde.check.examine import capture, examine
from autograde.key import UNCHANGED, Case, exercise
from autograde.key.definition import Tolerance
from autograde.key.source import executed
from autograde.key.vocabulary import definition_of


@exercise(
    aspects={"values": 6, "edge cases": 1, "stability": 2, UNCHANGED: 1},
    section="",
    returns={"centre": 1, "spread": 1, "total": 2},
)
def summary(X, l2):
    if l2 < 0:
        raise ValueError
    centre = X.mean(axis=0)
    spread = np.mean((X - centre) ** 2, axis=0)
    total = np.logaddexp.reduce(X[:, 0]) + l2 * spread.sum()
    return centre, spread, total


@summary.cases
def _(rng):
    yield Case("values", "no penalty", rng.normal(size=(5, 3)), 0.0)
    yield Case("values", "a square table", rng.normal(size=(4, 4)), rng.uniform(0.2, 0.9))
    yield Case("edge cases", "two rows", rng.normal(size=(2, 3)), rng.uniform(0.2, 0.9))
    yield Case("edge cases", "a negative penalty", rng.normal(size=(2, 3)), -1.0, raises=True)
    yield Case("stability", "entries near 1000", 1000 + rng.normal(size=(3, 2)), 0.0)


summary.slip("It divides by n - 1.", {"np.mean((X - centre) ** 2,": "np.var(X, ddof=1,"}, cost=0.15)
summary.slip("The total is negated.", {"centre, spread, total": "centre, spread, -total"})
summary.slip("It overflows.", {"np.logaddexp.reduce(X[:, 0])": "np.log(np.exp(X[:, 0]).sum())"})

RIGHT = dedent("""\
    def summary(X, l2):
        if l2 < 0:
            raise ValueError
        n = len(X)
        centre = X.sum(axis=0) / n
        gaps = X - centre
        spread = (gaps**2).sum(axis=0) / n
        size = np.logaddexp.reduce(X[:, 0])
        total = size + l2 * spread.sum()
        return centre, spread, total
    """)
NAIVE = {"np.logaddexp.reduce(X[:, 0])": "np.log(np.sum(np.exp(X[:, 0])))"}


def answer(*edits):
    """The right answer, with the keys of each of `edits` replaced by their values."""
    source = RIGHT
    for old, new in (pair for edit in edits for pair in edit.items()):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


@cache
def suite(draws=1, partial_credit=False):
    definition = definition_of(summary, Tolerance())
    return replace(definition.suite(definition.cases("seed", draws)), partial_credit=partial_credit)


def checked(source):
    return grade_source(suite(), source)


def graded(source, partial_credit=True):
    return grade_source(suite(3, partial_credit), source)


def finding_on(source, aim="mistake"):
    return list(examine(capture(executed(source), "summary"), suite(), aim))[-1]
