"""The vocabulary of an assignment's key: one description of each exercise.

Every function in a key, except those that make cases, is used through its source text. It may
refer to `np` and `lib`, and must import anything else inside its body.
"""

from autograde.check.suite import UNCHANGED
from autograde.key.vocabulary import Array, Case, Exercise, exercise

__all__ = ["UNCHANGED", "Array", "Case", "Exercise", "exercise"]
