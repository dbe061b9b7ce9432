import _random
import random

import numpy as np
import pytest

from autograde.check.probe import probe, seeded
from autograde.check.suite import Call
from autograde.run import driver
from autograde.run.job import Step
from tests.run.support import job, printed

IMPORTS = """import random, numpy as np
from random import Random, seed
from numpy.random import default_rng, seed as numpy_seed"""
DRAWS = [
    "default_rng().random()",
    "np.random.Generator(np.random.Philox()).random()",
    "np.random.Generator(np.random.MT19937()).random()",
    "np.random.SeedSequence().entropy % 2**50",
    "np.random.RandomState().rand()",
    "numpy_seed() or np.random.rand()",
    "Random().random()",
    "random.SystemRandom().random()",
    "seed() or random.random()",
]
CALL = Call({})


@pytest.mark.parametrize("draw", DRAWS)
def test_a_check_draws_the_same_different_numbers(draw):
    namespace = {}
    exec(f"{IMPORTS}\ndef f(): return {draw}", namespace)
    first, second = probe(namespace, "f", [CALL, CALL])
    assert not first.error and first != second
    assert probe(namespace, "f", [CALL, CALL]) == [first, second]


def test_a_given_seed_is_respected():
    def draw():
        return (
            random.Random(0).random(),
            random.Random("a").random(),
            np.random.default_rng(0).random(),
        )

    with seeded("f"):
        inside = draw()
    assert inside == draw()


def test_nothing_stays_patched_after_an_interrupted_check():
    def interrupted():
        random.seed()
        np.random.seed()
        raise KeyboardInterrupt

    def state():
        legacy = np.random.get_state()[1].tolist()
        return random._urandom, _random.Random.seed, random.getstate(), legacy

    before = state()
    with pytest.raises(KeyboardInterrupt):
        probe({"f": interrupted}, "f", [CALL])
    assert state() == before


def printed_twice(code):
    work = job(IMPORTS, Step("show", code, 0))
    return [printed(driver.run(work))[1].split() for _ in range(2)]


def test_top_level_code_draws_the_same_different_numbers():
    first, second = printed_twice("\n".join(f"print({draw})" for draw in DRAWS * 2))
    assert first == second and len(set(first)) == 2 * len(DRAWS)


def test_forked_workers_draw_different_numbers():
    first, second = printed_twice("""import os
out, into = os.pipe()
for _ in range(2):
    if not os.fork():
        os.write(into, f"{default_rng().random()} {random.random()}".encode())
        os._exit(0)
    os.wait()
    print(os.read(out, 99).decode())
print(default_rng().random(), random.random())""")
    assert first == second and len(set(first)) == 6
