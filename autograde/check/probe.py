"""Call an answer on the inputs of cases. This is all that runs beside the student's code."""

import _random
import contextlib
import io
import itertools
import random
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from autograde.check.borrowed import Watch
from autograde.check.plain import MAX_ENTRIES, Other, build, decode, encode
from autograde.check.suite import TOO_EARLY, Call, Outcome, Step, failure
from autograde.check.tables import is_table

Around = Callable[[], contextlib.AbstractContextManager[object]]  # for the student's code

# What a blank cell leaves. As a `NameError`, it is tried again at the end of the notebook.
UNANSWERED = Outcome(error=("NotImplementedError", "NameError"))

_streams: list[random.Random] = []  # of the `seeded` blocks that are open


class Mishaps:
    """NumPy reports to this each overflow, underflow, division by zero and invalid value."""

    def __init__(self) -> None:
        self.last = ""

    def write(self, message: str) -> None:
        words = [word for word in message.split()[1:] if word not in ("encountered", "scalar")]
        self.note(" ".join(words))

    def note(self, what: str) -> None:
        if not what.startswith("underflow"):  # which leaves a number finite
            self.last = what


def probe(
    namespace: Mapping[str, Any], name: str, calls: Sequence[Call], forbidden: Sequence[str] = ()
) -> list[Outcome]:
    """What the function, class or variable called `name` does on each of the calls."""
    function = namespace.get(name)
    is_class = any(call.steps for call in calls)
    is_variable = any(call.is_variable for call in calls)
    if (is_class or is_variable) and (function is None or function is ...):
        return [UNANSWERED] * len(calls)
    if is_variable:
        return [_read(function)] * len(calls)
    if not callable(function):
        kind = "class" if is_class else "function"
        return [failure("NameError", f"there is no {kind} called {name}")] * len(calls)
    watch = Watch(forbidden)
    with seeded(name), without_warnings():
        around = partial(watch.over, function)
        outcomes = [outcome_of(function, call, around, Mishaps()) for call in calls]
    return [replace(one, borrowed=watch.found) for one in outcomes] if watch.found else outcomes


@contextlib.contextmanager
def without_warnings() -> Iterator[None]:
    """nbgrader scores any text on stderr as 0, but a warning is not a wrong answer."""
    with warnings.catch_warnings(), contextlib.redirect_stderr(io.StringIO()):
        warnings.simplefilter("ignore")
        yield


@contextlib.contextmanager
def seeded(label: str) -> Iterator[None]:
    """Inside the block, a generator that is given no seed draws one from a fixed stream.

    The stream depends on `label` alone. It stands in for the system's entropy at the two places
    where generators fetch it: NumPy reaches `random._urandom` by way of `secrets`, and Python's
    own generators reach the `seed` of their base class.
    """
    entropy, real_seed = random.Random(label), _random.Random.seed

    def seed(generator: _random.Random, value: Any = None) -> None:
        real_seed(generator, entropy.getrandbits(128) if value is None else value)

    with contextlib.ExitStack() as undo:
        undo.callback(np.random.set_state, np.random.get_state())
        undo.callback(random.setstate, random.getstate())
        np.random.seed(0)  # the two global generators exist already
        random.seed(0)
        sources = [(random, "_urandom", entropy.randbytes), (_random.Random, "seed", seed)]
        for owner, name, stand_in in sources:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, stand_in)
        _streams.append(entropy)
        undo.callback(_streams.pop)
        yield


def branch_streams(side: str) -> None:
    """Call this on each side of a fork, or every child would draw the same seeds."""
    for entropy in _streams:
        entropy.seed(f"{side} {entropy.getrandbits(128)}")


def outcome_of(
    function: Callable[..., Any], call: Call, around: Around, mishaps: Mishaps
) -> Outcome:
    """Make one call, or take an object through its steps."""
    arguments = _Arguments(call)
    make = _use_object if call.steps else _call_function
    outcome = make(function, arguments, around, mishaps)
    changed = arguments.changed()
    return replace(outcome, changed=changed) if changed else outcome


def state_of(value: Any) -> object:
    """Something that changes when the mutable `value` does."""
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else repr(encode(value))


def is_mutable(value: object) -> bool:
    return isinstance(value, np.ndarray | list | dict) or is_table(value)


class _Arguments:
    """Hands out fresh copies of a call's arguments, and notices which are altered."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self._given: list[tuple[str, object, object]] = []  # name, value and first state

    def fresh(self, name: str) -> Any:
        value = build(self.call.arguments[name])
        if is_mutable(value):
            self._given.append((name, value, state_of(value)))
        return value

    def changed(self) -> tuple[str, ...]:
        return tuple({name: 0 for name, value, was in self._given if state_of(value) != was})


def _call_function(
    function: Callable[..., Any], arguments: _Arguments, around: Around, mishaps: Mishaps
) -> Outcome:
    call = arguments.call
    positional = [arguments.fresh(name) for name in call.arguments if name not in call.keywords]
    keywords = {name: arguments.fresh(name) for name in call.keywords}
    if call.via:
        function, positional = build(call.via), [function, *positional]
    try:
        with np.errstate(all="log", call=mishaps), around():
            value = _finished(function(*positional, **keywords))
        return Outcome(encode(value), mishap=mishaps.last)
    except (Exception, SystemExit) as error:
        return _raised(error)


def _use_object(
    make: Callable[..., Any], arguments: _Arguments, around: Around, mishaps: Mishaps
) -> Outcome:
    """Each result is copied at once, since a later step may alter it."""
    steps, results = arguments.call.steps, {}
    owner: Any = make
    for step in steps:
        positional = [arguments.fresh(name) for name in step.arguments or ()]
        keywords = {key: arguments.fresh(name) for key, name in step.keywords.items()}
        try:
            with np.errstate(all="log", call=mishaps), around():
                value = getattr(owner, step.member) if step.member else owner
                if step.arguments is not None:
                    value = value(*positional, **keywords)
                if step.is_compared:
                    value = "the object itself" if value is owner else _finished(value)
            if step.is_compared:
                results[step.label] = decode(encode(value))
        except (Exception, SystemExit) as error:
            return _raised_in(step, error, is_last=step is steps[-1])
        owner = owner if step.member else value
    return Outcome(encode(results), mishap=mishaps.last)


def _read(value: object) -> Outcome:
    """An iterator is left alone, since reading it would use it up."""
    if isinstance(value, Iterator):
        value = Other("an iterator")
    try:
        with without_warnings():
            return Outcome(encode(value))
    except Exception as error:
        return _raised(error)


def _finished(value: object) -> object:
    """A generator does its work when it is read."""
    return list(itertools.islice(value, MAX_ENTRIES + 1)) if isinstance(value, Iterator) else value


def _raised(error: BaseException) -> Outcome:
    kinds = tuple(kind.__name__ for kind in type(error).__mro__)
    return Outcome(error=kinds, message=str(error)[:300])


def _raised_in(step: Step, error: BaseException, *, is_last: bool) -> Outcome:
    outcome = _raised(error)
    kinds = outcome.error if is_last else (*outcome.error, TOO_EARLY)
    return Outcome(error=kinds, message=f"{outcome.message} (in {step.label[:80]})".strip())
