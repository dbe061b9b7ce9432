"""Call a function on the inputs of cases. This is all that runs beside the student's code."""

import _random
import contextlib
import io
import itertools
import random
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from autograde.check.borrowed import Watch
from autograde.check.plain import MAX_ENTRIES, build, encode
from autograde.check.suite import Call, Outcome, failure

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
    """What the function called `name` does on each of the calls."""
    function = namespace.get(name)
    if not callable(function):
        return [failure("NameError", f"there is no function called {name}")] * len(calls)
    watch = Watch(forbidden)
    with seeded(name), without_warnings():
        outcomes = [outcome_of(function, call, watch.over(function), Mishaps()) for call in calls]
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
    function: Callable[..., Any],
    call: Call,
    around: contextlib.AbstractContextManager[object],
    mishaps: Mishaps,
) -> Outcome:
    """Make one call, inside the context `around`."""
    arguments = {name: build(tree) for name, tree in call.arguments.items()}
    before = {
        name: state_of(v) for name, v in arguments.items() if isinstance(v, np.ndarray | list)
    }
    positional = [value for name, value in arguments.items() if name not in call.keywords]
    keywords = {name: arguments[name] for name in call.keywords}
    if call.via:
        function, positional = build(call.via), [function, *positional]
    try:
        with np.errstate(all="log", call=mishaps), around:
            value = function(*positional, **keywords)
            if isinstance(value, Iterator):  # a generator does its work when it is read
                value = list(itertools.islice(value, MAX_ENTRIES + 1))
        outcome = Outcome(encode(value), mishap=mishaps.last)
    except (Exception, SystemExit) as error:
        kinds = tuple(kind.__name__ for kind in type(error).__mro__)
        outcome = Outcome(error=kinds, message=str(error)[:300])
    changed = tuple(name for name, was in before.items() if state_of(arguments[name]) != was)
    return replace(outcome, changed=changed) if changed else outcome


def state_of(value: Any) -> object:
    """Something that changes when the array or list `value` does."""
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else repr(encode(value))
