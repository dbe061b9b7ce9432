"""Notice an answer that hands its work to a library, by watching the calls that it makes.

What a library does on its own is not held against the student: an allowed function may well use a
forbidden one.
"""

import dis
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

Chain = tuple[str, ...]  # a dotted name, such as ("scipy", "special", "expit")
Tracer = Callable[[FrameType, str, Any], Any]

_UFUNCS_LIVE_IN = ("numpy", "scipy.special")
_DEPTH = 4  # of attributes and containers, in the search for a ufunc


class Watch:
    """A pattern such as "scipy.expit" matches any function of that package whose dotted name has
    the other parts in order, here `scipy.special.expit`. "sklearn" matches all of a package.
    """

    def __init__(self, forbidden: Sequence[str]) -> None:
        self.found = ""  # the first forbidden function that was called
        self._patterns = [tuple(pattern.split(".")) for pattern in forbidden]
        self._packages = {pattern[0] for pattern in self._patterns}
        self._libraries = self._packages | {"lib", "scipy"}
        self._seen: set[CodeType] = set()

    @contextmanager
    def over(self, function: object) -> Iterator[None]:
        """Watch the calls in the block, which is about to call `function`."""
        if not self._patterns:
            yield
            return
        self._look_for_ufuncs([function], frozenset())
        previous = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(previous)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Tracer | None:
        package = _package(frame)
        if package in self._packages and self._is_students_call(frame):
            with suppress(Exception):  # an exception here would be raised in the student's code
                self._note(_chain(frame))
        if package in self._libraries or package == "numpy" or frame.f_code in self._seen:
            return None
        self._seen.add(frame.f_code)
        frame.f_trace_lines = False
        return self._on_return

    def _is_students_call(self, frame: FrameType) -> bool:
        """A nested function is a decorator's wrapper, and passes on the call that it was given."""
        caller = frame.f_back
        while caller and _package(caller) in self._libraries:
            if "<locals>" not in caller.f_code.co_qualname:
                return False
            caller = caller.f_back
        # A guard of `lib` goes by the name of one function, and may serve others too.
        is_guard = frame.f_globals["__name__"].startswith("lib._")
        return frame.f_code.co_name != "<module>" and not is_guard

    def _on_return(self, frame: FrameType, event: str, argument: Any) -> Tracer:
        """A ufunc is called without a trace, so it counts if a running function reaches for it."""
        with suppress(Exception):
            variables, attributes = _names_loaded(frame.f_code)
            scope = {name: frame.f_globals.get(name) for name in variables} | dict(frame.f_locals)
            self._look_for_ufuncs([scope[name] for name in variables], attributes)
        return self._on_return

    def _look_for_ufuncs(self, values: Iterable[object], attributes: frozenset[str]) -> None:
        for _ in range(_DEPTH):
            values = list(values)
            for ufunc in (value for value in values if isinstance(value, np.ufunc)):
                for home in _UFUNCS_LIVE_IN:
                    if getattr(sys.modules.get(home), ufunc.__name__, None) is ufunc:
                        self._note((*home.split("."), ufunc.__name__))
            values = [inner for value in values for inner in _inside(value, attributes)]

    def _note(self, chain: Chain) -> None:
        for package, *parts in self._patterns if not self.found else ():
            rest = iter(chain[1:])
            if chain[0] == package and all(part in rest for part in parts):
                self.found = ".".join(part for part in chain if not part.startswith(("_", "<")))


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _chain(frame: FrameType) -> Chain:
    """A method goes by the class that it was called on, and a SciPy distribution by its name."""
    code, module = frame.f_code, tuple(frame.f_globals["__name__"].split("."))
    first = code.co_varnames[0] if code.co_argcount else ""
    if first not in ("self", "cls"):
        return (*module, *code.co_qualname.split("."))
    owner = frame.f_locals.get(first)
    if first == "self":
        owner = type(getattr(owner, "__dict__", {}).get("dist", owner))
    name = getattr(owner, "__name__", "").removesuffix("_gen").removesuffix("_frozen")
    return (*module, name, code.co_name)


@lru_cache(maxsize=1024)
def _names_loaded(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """The variables that the code reads, and the words that may name an attribute."""
    variables, attributes = set[str](), set[str]()
    for step in dis.get_instructions(code):
        words = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        words = tuple(word for word in words if isinstance(word, str))
        if step.opname.startswith(("LOAD_ATTR", "LOAD_METHOD", "LOAD_CONST")):
            attributes.update(words)
        elif "LOAD_" in step.opname:
            variables.update(words)
    return frozenset(variables), frozenset(attributes)


def _inside(value: object, attributes: frozenset[str]) -> list[object]:
    if isinstance(value, ModuleType | type):
        return [vars(value)[name] for name in attributes if name in vars(value)]
    if isinstance(value, dict):
        return [value[name] for name in attributes if name in value]
    if isinstance(value, list | tuple):
        return list(islice(value, 20))
    if isinstance(value, partial):
        return [value.func]
    return [value.pyfunc] if isinstance(value, np.vectorize) else []
