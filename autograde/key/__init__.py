"""The vocabulary of an assignment's key: one description of each exercise. See docs/keys.md.

Every function and class in a key, except those that make cases, is used through its source text.
It may refer to `np` and `lib`, and must import anything else inside its body.
"""

from autograde.check.suite import UNCHANGED
from autograde.key.measures import any_order, same_span, up_to_relabelling, up_to_scale, up_to_sign
from autograde.key.samplers import distribution, frequencies, normal
from autograde.key.variables import Choice, Value
from autograde.key.vocabulary import Array, Case, Exercise, exercise

__all__ = [
    "UNCHANGED",
    "Array",
    "Case",
    "Choice",
    "Exercise",
    "Value",
    "any_order",
    "distribution",
    "exercise",
    "frequencies",
    "normal",
    "same_span",
    "up_to_relabelling",
    "up_to_scale",
    "up_to_sign",
]
