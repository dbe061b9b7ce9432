"""Time limits and spoiled runs. Every process that is disturbed here was started by the test."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from autograde.run import client, connection, driver, meter
from autograde.run.failures import Spoiled
from autograde.run.job import Step
from tests.run.support import BURN, job, printed, under_way, wait_for

LOOP = "while True: pass"
SLEEP = "import time\nwhile True: time.sleep(0.01)"


def too_long(seconds):
    return f"ran for more than {seconds} seconds and was stopped"


def working_student():
    """The student's process, once it is into its work."""
    server = psutil.Process(client._server().process.pid)

    def find():
        try:
            students = [student for warden in server.children() for student in warden.children()]
            return next((s for s in students if sum(s.cpu_times()[:2]) > 0.1), None)
        except psutil.NoSuchProcess:
            return None

    return wait_for(find)


@pytest.mark.parametrize("code", [LOOP, SLEEP], ids=["loop", "sleep"])
def test_endless_code_loses_only_its_step(any_mode, code):
    transcript = driver.run(job(code, mode=any_mode, seconds_per_step=0.2))
    assert transcript.stopped == {0: too_long(0.2)}
    assert printed(transcript) == {1: "end\n"}


@pytest.mark.parametrize(
    "code",
    [
        "import os\nos.read(os.pipe()[0], 1)",
        "import os\nos.closerange(3, 128)\n" + LOOP,
        "import os, signal\nsignal.signal(signal.SIGCHLD, signal.SIG_IGN)\nos.fork()\n" + SLEEP,
    ],
    ids=["blocks", "hangs up", "forks"],
)
def test_other_ways_never_to_reply(code):
    assert driver.run(job(code, seconds_per_step=0.2)).stopped == {0: too_long(0.2)}


def test_sleep_is_found_where_states_are_not_known(monkeypatch):
    monkeypatch.setattr(meter, "_STATES_ARE_KNOWN", False)
    work = job("import time; time.sleep(999)", seconds_per_step=0.2)
    assert driver.run(work).stopped == {0: too_long(0.2)}


def test_sleep_counts_for_less_than_work():
    work = job(Step("show", "import time; time.sleep(1.2)", 0), seconds_per_step=1)
    assert driver.run(work).stopped == {}


@pytest.mark.parametrize("mode", ["namespaces", "none"])
def test_the_work_of_children_counts(mode, monkeypatch):
    if mode == "namespaces" and client.best_mode() != mode:
        pytest.skip("This machine has no namespaces.")
    monkeypatch.setattr(meter, "_SLEEP_WEIGHT", 0)
    code = (
        "import os\nfor _ in range(20):\n    os.wait() if os.fork() else os._exit(burn(0.04) or 0)"
    )
    assert driver.run(job(BURN, code, mode=mode, seconds_per_step=0.3)).stopped == {
        1: too_long(0.3)
    }


def test_a_reply_over_the_limit_is_refused_between_samples(monkeypatch):
    monkeypatch.setattr(meter, "_SAMPLE_SECONDS", 600)
    assert driver.run(job(BURN, "burn(0.3)", seconds_per_step=0.2)).stopped == {1: too_long(0.2)}


def test_three_stopped_statements_hurry_the_rest():
    spare = Step("statement", LOOP, 0, essential=False)
    transcript = driver.run(job(*[spare] * 5, seconds_per_step=0.1))
    assert transcript.hurried and list(transcript.stopped) == [0, 1, 2]


def test_the_submission_has_a_limit():
    transcript = driver.run(job(BURN, *["burn(0.1)"] * 5, seconds_per_submission=0.25))
    assert printed(transcript) == {}


@pytest.mark.parametrize("code", ["import os; os._exit(9)", "import ctypes; ctypes.string_at(0)"])
def test_a_crash_is_the_students(any_mode, code):
    transcript = driver.run(job(code, mode=any_mode))
    assert "crashed" in transcript.stopped[0] and printed(transcript) == {1: "end\n"}


def test_a_pause_counts_against_no_limit():
    work = job(BURN, Step("show", "burn(0.3)", 0), seconds_per_step=0.5, seconds_per_submission=1)
    with under_way(work) as future:
        student = working_student()
        student.suspend()
        time.sleep(2)
        student.resume()
    assert future.result() == driver.run(work)
    assert printed(future.result()) == {1: "", 2: "end\n"}


@pytest.mark.sweep
@pytest.mark.parametrize("victim", ["student", "warden", "server"])
def test_a_kill_from_outside_changes_nothing(any_mode, victim):
    with under_way(job(BURN, Step("show", "burn(0.3)", 0), mode=any_mode)) as future:
        student = working_student()
        warden = student.parent()
        {"student": student, "warden": warden, "server": warden.parent()}[victim].kill()
    assert (future.result().stopped, printed(future.result())) == ({}, {1: "", 2: "end\n"})


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_spoiled_run_is_repeated(tmp_path, name):
    once = f"""import os, signal
if not os.path.exists({str(tmp_path / "done")!r}):
    os.mkdir({str(tmp_path / "done")!r})
    os.kill(os.getpid(), signal.{name})"""
    assert driver.run(job(once)) == driver.run(job("pass"))
    assert (tmp_path / "done").exists()


def test_a_process_does_not_outlive_its_warden(tmp_path):
    code = f"""import os, time
open({str(tmp_path)!r} + f"/{{os.getpid()}}", "w").close()
os.rmdir(os.getcwd())
os.kill(os.getppid(), 9)
time.sleep(999)"""
    with pytest.raises(Spoiled, match="was killed.*grade again"):
        driver.run(job(code))
    pids = [int(path.name) for path in tmp_path.iterdir()]
    assert len(pids) == 3
    wait_for(lambda: not any(map(is_alive, pids)))


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_process_that_gets_no_cpu_is_never_scored(monkeypatch):
    monkeypatch.setattr(connection, "_GRACE_SECONDS", 0.1)
    monkeypatch.setattr(connection, "_MAX_SLOWDOWN", 0)
    with pytest.raises(Spoiled, match="almost no CPU"):
        driver.run(job(f"import os; os.kill(os.getpid(), {int(signal.SIGSTOP)})"))


KILLED_GRADER = """
import os, socket
from autograde.course.settings import Limits
from autograde.run import client
from autograde.run.messages import Setup
setup = Setup(mode="none", limits=Limits(), secrets=()).model_dump_json().encode()
lines = [socket.socketpair() for _ in range(2)]
socket.send_fds(client._server().control, [setup], [far.fileno() for _, far in lines])
os.kill(os.getpid(), 9)
"""


def test_the_server_goes_quietly_when_the_grader_is_killed():
    done = subprocess.run([sys.executable, "-c", KILLED_GRADER], capture_output=True, text=True)
    assert done.returncode == -signal.SIGKILL and "Traceback" not in done.stderr
