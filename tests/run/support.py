"""Jobs made of plain statements, and ways to disturb the processes that run them."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from autograde.course.settings import Limits
from autograde.run import driver
from autograde.run.job import Job, Sandbox, Step

BURN = """import time
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
"""


def job(*steps, mode="none", **limits):
    """Steps given as text are statements. The last step prints "end"."""
    steps = [Step("statement", step, 0) if isinstance(step, str) else step for step in steps]
    steps.append(Step("show", "print('end')", 0))
    return Job(steps, {}, {}, Limits(**limits), Sandbox(mode, ()))


@contextmanager
def under_way(work):
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(driver.run, work)


def printed(transcript):
    return {step: output.text for step, output in transcript.outputs.items()}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result
