"""From what a case does with an object to the lines that a student would type for it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from autograde.check.plain import Encoded
from autograde.check.suite import Call, Step


class DrawnStep(NamedTuple):
    member: str  # "" for the constructor
    arguments: tuple[Encoded, ...] | None  # None for an attribute
    keywords: Mapping[str, Encoded]
    is_compared: bool


def call_of(name: str, methods: Mapping[str, Sequence[str]], drawn: Sequence[DrawnStep]) -> Call:
    """`methods` has the parameters of each method of the class, which name the arguments."""
    values: dict[str, Encoded] = {}
    steps, times = [], Counter[str]()
    for one in drawn:
        parameters = iter(methods.get(one.member, ()))
        given = tuple(_named(next(parameters, "x"), v, values) for v in one.arguments or ())
        keywords = {key: _named(key, value, values) for key, value in one.keywords.items()}
        arguments = None if one.arguments is None else given
        code = _code(name, one.member, arguments, keywords)
        times[code] += 1
        label = code if times[code] == 1 else f"{code} ({_ordinal(times[code])} time)"
        steps.append(Step(code, label, one.member, arguments, keywords, one.is_compared))
    return Call(values, steps=tuple(steps))


def _named(parameter: str, value: Encoded, values: dict[str, Encoded]) -> str:
    """Enter a value under the name of its parameter, with a number if that is taken by another."""
    names = (f"{parameter}_{i}" if i > 1 else parameter for i in count(1))
    name = next(name for name in names if name not in values or repr(values[name]) == repr(value))
    values[name] = value
    return name


def _code(
    name: str, member: str, arguments: Sequence[str] | None, keywords: Mapping[str, str]
) -> str:
    owner = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
    owner = f"my_{owner}" if owner == name else owner
    if arguments is None:
        return f"{owner}.{member}"
    listed = ", ".join([*arguments, *(f"{key}={value}" for key, value in keywords.items())])
    return f"{owner}.{member}({listed})" if member else f"{owner} = {name}({listed})"


def _ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if number % 100 in (11, 12, 13) else ending}"
