"""The kinds of argument that `lib.optimize` takes, which its guards need as well."""

from collections.abc import Callable

from lib._checks import Array

Loss = Callable[[Array], float]
Gradient = Callable[[Array], Array]
Schedule = Callable[[int], float]  # t -> step size
Memory = tuple[Array, Array]  # running averages, which start at zero
Rule = Callable[[Array, Memory, int], tuple[Array, Memory]]  # gradient -> direction
Stop = Callable[[Array, Array, Array], bool]  # (previous theta, theta, gradient at theta)


def plain(g: Array, memory: Memory, t: int) -> tuple[Array, Memory]:
    """The default rule: step against the gradient itself."""
    return g, memory
