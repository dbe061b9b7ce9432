"""Exercises whose answer is a class."""

import pytest

from autograde.check import Checker, checks_file
from autograde.check.examine import capture, examine
from autograde.check.examine.program import remember
from autograde.errors import CourseError
from autograde.key.source import executed
from tests.key.support import NAME, checked, graded, key_of, problems

STACK = """
from dataclasses import dataclass, field

@exercise(aspects={"values": 2, "errors": 1})
class Stack:  # last in, first out
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()

@Stack.cases
def _(rng):
    a, b = rng.random(2).round(2)
    two = Case("values", "two items").do("push", a).do("push", item=b)
    yield two.read("items").call("pop").call("pop")
    case = Case("errors", "an empty stack", raises=True)
    yield case.do("push", a).do("pop").call("pop")
    yield Case("errors", "one item").do("push", b).call("pop")

Stack.slip("That is a queue.", {"items.pop()": "items.pop(0)"})

@Stack.mistake("It keeps the item.")
class _:
    def __init__(self):
        self.items = []
    def push(self, item):
        self.items += [item]
    def pop(self):
        return self.items[-1]

@Stack.alternative
@dataclass
class _:
    items: Array = field(default_factory=list)

    def push(self, item: Array) -> "Stack":
        self.items = [*self.items, item]
        return self

    def pop(self):
        return self.items.pop()
"""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    return key_of(tmp_path_factory.mktemp("course"), STACK)


def edited(key, name, old, new):
    source = key.exercises[name].reference
    assert source.count(old) == 1
    return source.replace(old, new)


def test_slips_mistakes_and_alternatives(stack):
    assert problems(stack) == []
    assert "return self.items[-1]" in stack.exercises["Stack"].mistakes["It keeps the item."].source


def test_the_example_reads_like_the_calls(stack):
    verdict = checked(
        stack, "Stack", edited(stack, "Stack", "self.items.pop()", "self.items.pop() * 0")
    )
    a, b = stack.visible("Stack").calls[0].arguments.values()
    assert verdict.example.split("\n") == [
        *("Input:", f"  item = {a}", f"  item_2 = {b}"),
        *("Calls:", "  stack = Stack()", "  stack.push(item)", "  stack.push(item=item_2)"),
        *("  stack.items", "  stack.pop()", "  stack.pop()"),
        *("Expected:", f"  stack.items: [{a}, {b}]", f"  stack.pop(): {b}"),
        f"  stack.pop() (2nd time): {a}",
        *("Came back:", f"  stack.items: [{a}, {b}]", "  stack.pop(): 0"),
        "  stack.pop() (2nd time): 0",
        f"The difference: stack.pop() is 0 but should be {b}",
    ]


def test_only_the_last_step_may_raise(tmp_path):
    key = key_of(tmp_path, STACK.replace('yield Case("errors", "one item")', "# "))
    source = edited(key, "Stack", "return self.items.pop()", "raise IndexError")
    assert graded(key, "Stack", source).earned["errors"] == 0


@pytest.mark.parametrize(
    "source",
    ["raise NotImplementedError()", "class Stack:\n def __init__(self): raise NotImplementedError"],
)
def test_a_blank_is_not_attempted(stack, source):
    verdict = graded(stack, "Stack", source)
    assert (verdict.attempted, verdict.score) == (False, 0)


@pytest.mark.parametrize(
    ("old", "new", "score", "said", "line"),
    [
        ("X - self.mean_", "X + self.mean_", 2, "`mean_` is right", 11),
        ("return (X - self.mean_) / self.scale", "raise NotImplementedError", 2, "transform(", 11),
        ("self.mean_ = X", "self.mean = X", 0, "no attribute 'mean_'", None),
        ("return (X - self.mean_)", "X -= self.mean_; return X", 3, "the caller's `X`", 11),
        ("X - self.mean_", "X - X.mean(0)", 3.2, "the mean that `fit` saw", None),
    ],
)
def test_each_member_earns_its_share(key, old, new, score, said, line):
    source = edited(key, "Centring", old, new)
    verdict = checked(key, "Centring", source)
    assert graded(key, "Centring", source).score == score
    assert said in " ".join([*verdict.advice, verdict.example])
    *_, finding = examine(capture(executed(source), "Centring"), key.visible("Centring"), "mistake")
    assert not line or [mark.line for mark in finding.marks] == [line]


def test_a_forbidden_function_in_a_method(tmp_path):
    key = key_of(tmp_path, STACK.replace('"errors": 1}', '"errors": 1}, forbidden=["scipy"]'))
    borrowing = "import scipy.special; scipy.special.softmax([1]); self.items.append"
    assert graded(key, "Stack", edited(key, "Stack", "self.items.append", borrowing)).is_borrowed


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ('.do("push", b).call("pop")', '.do("push", b)', "'one item' compares nothing"),
        ('case.do("push", a)', "case", "Only the last step of a case may raise"),
        ('"errors": 1}', '"errors": 1}, returns=["push"]', "no case of 'values' compares push"),
        ('.read("items")', '.read("item")', "no attribute 'item'"),
        ('.read("items")', '.call("pop()")', "needs the name of a method"),
    ],
)
def test_a_faulty_key_is_refused(tmp_path, old, new, error):
    with pytest.raises(CourseError, match=error):
        key_of(tmp_path, STACK.replace(old, new)).hidden("Stack")


def test_what_the_notebook_shows(key, tmp_path, monkeypatch):
    (tmp_path / checks_file.file_name(NAME)).write_bytes(checks_file.dump(key.visible_checks()))
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__", "check": Checker(NAME)}

    def shown(cell, expression):
        exec(compile(cell, remember(cell, "<cell>"), "exec"), namespace)
        return repr(eval(expression, namespace))

    assert "still to do" in shown("", 'check("Centring")')
    wrong = edited(key, "Centring", "/ self.scale", "* self.scale")
    assert "▶ 11          return (X - self.mean_) * self.scale" in shown(wrong, 'check("Centring")')
    assert "again" not in shown(wrong, "check.summary()")
    assert "`Centring` again" in shown(key.exercises["Centring"].reference, "check.summary()")
