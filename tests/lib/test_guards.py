"""A guarded function looks and fails like an ordinary one."""

import inspect

import pytest
from numpy.typing import ArrayLike

import lib
from lib.distributions import Gaussian
from lib.logistic import loss


def guarded_functions():
    modules = [getattr(lib, name) for name in lib.__all__]
    classes = [cls for module in modules for _, cls in inspect.getmembers(module, inspect.isclass)]
    members = [member for owner in modules + classes for member in vars(owner).values()]
    functions = [getattr(member, "__func__", member) for member in members]
    return {f for f in functions if inspect.isfunction(f) and "guard" in f.__code__.co_freevars}


def parameters(function):
    return [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]


def test_each_guard_has_the_parameters_and_defaults_of_its_formula():
    functions = guarded_functions()
    assert {loss, Gaussian.log_prob, Gaussian.fit.__func__} <= functions
    for function in functions:
        guard = inspect.getclosurevars(function).nonlocals["guard"]
        assert parameters(guard) == parameters(function.__wrapped__), function.__qualname__


def test_help_gives_the_formulas_text_and_the_types_that_are_accepted():
    assert loss.__name__ == "loss"
    assert loss.__doc__.startswith("The mean negative log-likelihood")
    signature = inspect.signature(loss)
    assert signature.parameters["X"].annotation == loss.__annotations__["X"] == ArrayLike
    assert signature.return_annotation is float


def test_the_source_is_the_formula():
    assert "np.logaddexp" in inspect.getsource(loss)
    assert "check." not in inspect.getsource(loss)


def test_arguments_may_be_named():
    assert loss(y=[1], X=[[2]], b=0, w=[3], l2=1) == pytest.approx(loss([3], 0, [[2]], [1]) + 9)


def test_a_wrong_call_names_the_function_that_was_called():
    with pytest.raises(TypeError, match=r"^loss\(\) missing 1 required positional argument: 'y'"):
        loss([1], 0, [[1]])
    with pytest.raises(TypeError, match=r"^Gaussian.fit\(\) got an unexpected keyword"):
        Gaussian.fit([1, 2], ddof=1)
