import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lib import optimize as opt
from lib.errors import SingularError


def descend(**options):
    """Descend θ² / 2 from 1."""
    return opt.gradient_descent(lambda theta: theta, [1], **{"eta": 0.5, "steps": 3, **options})


def stochastic(gradient, **options):
    return opt.stochastic_descent(gradient, [1], n=6, rng=np.random.default_rng(0), **options)


def test_a_quadratic_follows_its_closed_form():
    curvatures = np.array([[1, 2], [5, 15]])
    path = opt.gradient_descent(lambda W: curvatures * W, np.ones((2, 2)), eta=0.1, steps=9)
    assert_allclose(path.points, [(1 - 0.1 * curvatures) ** t for t in range(10)])
    assert path.reason == "budget"


def test_momentum_by_hand():
    # The velocities are 1, 0.9 + 0.5 and 1.26 - 0.2.
    assert_allclose(descend(rule=opt.momentum(0.9)).points[:, 0], [1, 0.5, -0.2, -0.73])


def test_adam_by_hand_and_reused():
    # The gradients are 1 and 1/2, so the corrected averages at step 2 are 2/3 and 4/7.
    rule = opt.adam(0.5, 0.75)
    for _ in range(2):
        expected = [1, 0.5, 0.5 - 0.5 * (2 / 3) / np.sqrt(4 / 7)]
        assert_allclose(descend(rule=rule, steps=2).points[:, 0], expected, atol=1e-7)


def test_schedules():
    assert_allclose(descend(eta=opt.inverse_time(0.5)).points[:, 0], [1, 1 / 2, 3 / 8, 5 / 16])
    assert opt.inverse_time(6, delay=2, power=0.5)(7) == 3
    assert list(map(opt.step_decay(8, factor=0.5, every=2), range(1, 6))) == [8, 8, 4, 4, 2]


@pytest.mark.parametrize(
    ("stop", "final"),
    [
        (opt.small_gradient(0.3), 1 / 4),
        (opt.small_step(0.3), 1 / 16),
        (opt.small_change(lambda theta: theta @ theta / 2, 0.01), 1 / 64),
    ],
)
def test_stopping_rules(stop, final):
    path = descend(eta=0.75, steps=50, stop=stop)
    assert (path.reason, path.final[0]) == ("stopped", final)


@pytest.mark.filterwarnings("error")
def test_divergence_is_reported():
    wild = stochastic(lambda theta, rows: theta, batch_size=1, eta=1e30, epochs=9)
    for path in (descend(eta=1e30, steps=50), wild):
        assert path.reason == "diverged"
        assert_allclose(path.final, [1e300])


def test_the_gradient_is_computed_once_at_each_point():
    seen = []

    def gradient(theta):
        seen.append(theta[0])
        return theta

    opt.gradient_descent(gradient, [1], eta=0.5, steps=2, stop=opt.small_gradient(0))
    assert seen == [1, 0.5, 0.25]


def test_a_gradient_may_be_a_list():
    assert opt.gradient_descent(lambda t: [t[0]], [1], eta=0.5, steps=3).final == [0.125]


def test_an_epoch_holds_each_row_once():
    batches = list(opt.minibatches(10, 4, np.random.default_rng(0)))
    rows = np.concatenate(batches).tolist()
    assert [len(batch) for batch in batches] == [4, 4, 2]
    assert sorted(rows) == list(range(10)) != rows


def test_stochastic_descent_with_steps_of_one_over_t_computes_the_mean():
    x, eta = np.array([3, 1, 4, 1, 5, 10]), opt.inverse_time(1)
    path = stochastic(lambda t, rows: t - x[rows].mean(), batch_size=2, eta=eta, epochs=3)
    assert_allclose(path.points[[3, 6, 9]], 4)
    assert not np.allclose(path.points[1:4], path.points[4:7]), "each epoch is shuffled anew"


def test_full_batches_give_gradient_descent():
    path = stochastic(lambda t, rows: t, batch_size=6, eta=0.5, epochs=3, rule=opt.adam())
    assert_array_equal(path.points, descend(rule=opt.adam()).points)


def test_backtrack():
    one = np.ones(1)
    # On θ² / 2 a step is enough if η ≤ 3/2.
    assert opt.backtrack(lambda t: t @ t / 2, one, one, one, eta=6.4) == 0.8
    assert opt.backtrack(lambda t: t @ t / 2, one, one, one, eta=5.6) == 1.4
    assert opt.backtrack(lambda t: np.nan, one, one, one) == 0
    with pytest.raises(ValueError, match="uphill"):
        opt.backtrack(np.sum, one, one, -one)


def test_newton_solves_a_quadratic_in_one_step():
    H, c = np.array([[2, 1], [1, 3]]), np.array([4, 7])
    path = opt.newton(lambda t: t @ H @ t / 2 - c @ t, lambda t: H @ t - c, lambda t: H, [9, 9])
    assert_allclose(path.points, [[9, 9], [1, 2]])
    assert path.reason == "stopped"


def test_newton_backtracks_where_full_steps_diverge():
    problem = lambda t: np.log(np.cosh(t[0])), np.tanh, lambda t: np.diag(np.cosh(t) ** -2), [2]
    assert abs(opt.newton(*problem).final[0]) < 1e-8
    short = opt.newton(*problem, steps=1)
    assert (short.reason, len(short.points)) == ("budget", 2)


def test_newton_does_not_take_nan_for_a_small_gradient():
    assert opt.newton(np.sum, lambda t: t * np.nan, np.diag, [1]).reason == "diverged"


def test_errors():
    with pytest.raises(SingularError, match="positive definite"):
        opt.newton(np.sum, np.ones_like, np.diag, [-1])
    with pytest.raises(ValueError, match="gradient has shape"):
        opt.gradient_descent(lambda t: t[:, None], [1, 2], eta=1, steps=1)
    with pytest.raises(ValueError, match="eta must be above zero"):
        descend(eta=-1)
    with pytest.raises(ValueError, match="beta2 must be"):
        opt.adam(beta2=1)
