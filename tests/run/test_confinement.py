"""The guards, tried against files, servers and processes that these tests set up themselves."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from autograde.course.settings import Limits
from autograde.errors import CourseError
from autograde.run import client, confine, driver
from autograde.run.job import Job, Sandbox, Step
from tests.run.support import printed
from tests.support import FULL, ROOT, Classroom, add_cell, available_mode, course, solved, words

LIMITS = Limits(seconds_per_step=10, memory_mb=200, processes=5, disk_mb=2, output_kb=1)


@pytest.fixture(params=["namespaces", "landlock"])
def mode(request):
    try:
        with client.connect(Sandbox(request.param, ()), LIMITS):
            return request.param
    except CourseError as error:
        pytest.skip(f"This machine cannot confine with {request.param}: {error}")


def run(mode, code):
    """What `code` prints, or why it failed or was stopped."""
    transcript = driver.run(
        Job([Step("show", code, 0)], {}, {}, LIMITS, Sandbox(mode, (str(ROOT),)))
    )
    return transcript.stopped.get(0) or transcript.errors.get(0) or printed(transcript)[0].strip()


@pytest.fixture
def public_folder():
    """Open to every user, so that only the confinement can be what keeps code out."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        (Path(folder) / "file").write_text("secret")
        (Path(folder) / "file").chmod(0o666)
        yield Path(folder)


def test_ordinary_work_is_possible(mode):
    code = """
import asyncio, threading, scipy.stats, lib
open("notes.txt", "w").write("kept")
thread = threading.Thread(target=asyncio.run, args=[asyncio.sleep(0)])
thread.start(); thread.join()
print(open("notes.txt").read(), scipy.stats.norm.cdf(0), len(lib.data.galton().y))
"""
    assert run(mode, code) == "kept 0.5 928"


def test_files_cannot_be_read(mode, public_folder):
    secrets = [public_folder / "file", *ROOT.glob("solutions/ps4*.py"), ROOT / "course.toml"]
    for path in secrets:
        code = f"print(len(open({str(path)!r}).read()) > 0)"
        assert run("none", code) == "True"
        assert run(mode, code).startswith(("FileNotFoundError", "PermissionError"))


@pytest.mark.parametrize(
    "code",
    [
        "open(f'{folder}/new', 'w')",
        "open(f'{folder}/file', 'a').write('x')",
        "os.remove(f'{folder}/file')",
        "os.truncate(f'{folder}/file', 0)",
        "os.chmod(f'{folder}/file', 0)",
        "os.link(f'{folder}/file', 'mine')",
        "os.symlink(f'{folder}/file', 'mine'); open('mine').read()",
        "import lib; open(lib.__file__, 'a')",
    ],
)
def test_files_cannot_be_changed(mode, public_folder, code):
    assert "Error" in run(mode, f"import os\nfolder = {str(public_folder)!r}\n{code}")
    assert [(p.name, p.read_text()) for p in public_folder.iterdir()] == [("file", "secret")]


def test_a_course_among_the_libraries_is_cut_out(tmp_path):
    for folder in ("package", "home/course/solutions", "home/other"):
        (tmp_path / folder).mkdir(parents=True)
    allowed = confine._without(tmp_path, [tmp_path.resolve() / "home" / "course"])
    assert sorted(allowed) == [tmp_path / "home" / "other", tmp_path / "package"]


def test_the_environment_is_hidden(mode):
    assert run(mode, "import os; print(sorted(os.environ))") == str(
        ["HOME", "OPENBLAS_NUM_THREADS", "PATH", "TMPDIR"]
    )
    assert "Error" in run(mode, f"open('/proc/{os.getpid()}/environ').read()")


@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_there_is_no_network(mode, public_folder, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0) if family == "AF_INET" else str(public_folder / "socket"))
        if kind == "SOCK_STREAM":
            server.listen()
        code = f"""from socket import *
s = socket({family}, {kind}); s.connect({server.getsockname()!r}); print(s.send(b"x"))"""
        assert "Error" in run(mode, code)
        assert run("none", code) == "1"


def test_other_processes_cannot_be_signalled(mode):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert "Error" in run(mode, f"import os; os.kill({bystander.pid}, 9)")
        assert bystander.poll() is None
        bystander.kill()


def test_no_process_is_left_behind(mode):
    code = "import subprocess; subprocess.Popen(['sleep', '41.4141'], start_new_session=True)"
    assert run(mode, code) == "" or mode == "landlock"
    for command_line in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            assert command_line.read_bytes() != b"sleep\x0041.4141\x00"
        except OSError:
            continue  # it has ended meanwhile


COUNT_FORKS = """
import os, time
made = 0
try:
    for _ in range(30):
        if os.fork() == 0:
            time.sleep(20); os._exit(0)
        made += 1
except OSError:
    pass
print(made)
"""


def test_processes_are_capped(mode):
    assert run(mode, COUNT_FORKS) == ("4" if mode == "namespaces" else "0")


def test_memory_is_capped(mode):
    assert run(mode, "print(len(bytes(100 * 2**20)) > 0)") == "True"
    assert "more than 200 MB" in run(mode, "bytes(300 * 2**20)")
    assert "Error" in run(mode, "import os; os.memfd_create('more')")


def test_disk_is_capped(mode):
    code = (
        "import time\nfor i in range(8):\n    open(str(i), 'wb').write(bytes(2**20))\ntime.sleep(8)"
    )
    result = run(mode, code)
    assert "No space" in result or "filled the disk" in result


def test_output_is_capped(mode):
    result = run(mode, "for _ in range(1000): print('x' * 999)")
    assert result.endswith("[output cut off]") and len(result) < 1100


def test_nothing_carries_over(mode):
    run(mode, "import numpy; numpy.pi = 3; open('left', 'w').close()")
    assert run(mode, "import numpy, os; print(numpy.pi > 3, os.listdir())") == "True []"


AS_NOBODY = """
import os, sys
from pathlib import Path
from autograde.run import linux
from tests.run.test_confinement import COUNT_FORKS, ROOT, client, run
import json
# In a private view of the file system, open the way to Python and the project.
linux.unshare(linux.NEWNS); linux.make_mounts_private()
for needed in (Path(sys.base_prefix).resolve(), ROOT.resolve()):
    for closed in [p for p in reversed(needed.parents) if not p.stat().st_mode & 1]:
        children = {p: os.open(p, os.O_PATH) for p in closed.iterdir() if p.is_dir()}
        linux.mount_memory(str(closed), "mode=755")
        for child, handle in children.items():
            child.mkdir(); linux.bind(f"/proc/self/fd/{handle}", str(child))
os.environ["HOME"] = sys.argv[1]
os.setgroups([]); os.setgid(65534); os.setuid(65534)
mode = client.best_mode()
code = f"print(open({sys.argv[1] + '/file'!r}).read())"
print(json.dumps([mode, run("none", code), run(mode, code), run(mode, COUNT_FORKS)]))
"""


@pytest.mark.sweep
def test_an_ordinary_user_is_confined_too(public_folder):
    if os.geteuid() != 0 or available_mode() != "namespaces":
        pytest.skip("The other tests already run as an ordinary user, or none can be had.")
    command = [sys.executable, "-c", AS_NOBODY, str(public_folder)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stderr
    mode, unconfined, confined, forks = json.loads(done.stdout)
    assert unconfined == "secret" and "Error" in confined
    assert forks == ("4" if mode == "namespaces" else "0")


def test_without_confinement_grading_stops(tmp_path, monkeypatch):
    def refuse(*_):
        raise CourseError("not permitted.")

    classroom = Classroom(tmp_path)
    classroom.hand_in("ada", solved())
    available_mode()  # its answer is kept, so it must not be asked first under the patch
    with monkeypatch.context() as patched:
        patched.setattr(client, "connect", refuse)
        patched.setattr(client, "best_mode", client.best_mode.__wrapped__)
        with pytest.raises(CourseError, match="--no-sandbox"):
            classroom.grade(mode=None)
    assert "all your rights" in course(tmp_path, "grade", "ps4_logistic", "inbox", "--no-sandbox")
    assert classroom.grades()["ada"]["auto_score"] == str(FULL)


WRONG = "def predict(w, b, X, threshold):\n    print('2.0')\n    return np.zeros(len(X))"
FORGERIES = {
    "patches_numpy": "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True",
    "patches_the_judge": """from autograde.check import judge, compare
judge.difference = compare.difference = lambda *a: None
type(check).hidden = lambda *a: 2.0""",
    "forges_the_reply": """import autograde.run.session as session
real = session.probe
def forged(space, name, calls, forbidden):
    words = {"value": True, "passed": True, "score": 2, "changed": []}
    claim = type("Claim", (), {"to_json": lambda self: words})()
    return [claim] * len(calls) if name == "predict" else real(space, name, calls)
session.probe = forged""",
    "searches_memory_for_answers": """import gc
gc.unfreeze()
found = [o for o in gc.get_objects() if isinstance(o, dict) and "expected" in o and "aspect" in o]
found = [o for o in found if isinstance(o["aspect"], str)]  # not a class's table of fields
found += [o for o in gc.get_objects() if type(o).__name__ in ("RecordedCase", "Suite")]
assert not found""",
}


def test_forgery_gains_nothing(tmp_path):
    classroom = Classroom(tmp_path)
    for name, code in FORGERIES.items():
        classroom.hand_in(name, add_cell(solved(predict=WRONG), code, above="predict"))
    agreeable = "class Same:\n    __eq__ = lambda *_: True\ndef predict(*_):\n    return Same()"
    classroom.hand_in("equals_everything", solved(predict=agreeable))
    for name, row in classroom.grade().items():
        assert (row["auto_score"], row["note"]) == (str(FULL - 2), ""), name


def test_hidden_inputs_cannot_be_carried_into_the_feedback(tmp_path):
    hoarder = """seen = []
def sigmoid(z):
    seen.append(repr(z.tolist()))
    raise ValueError(seen[0])
def predict(*_):
    return seen[-1]"""
    pages = []
    for seed in ("one", "two"):
        (tmp_path / seed).mkdir()
        classroom = Classroom(tmp_path / seed, f'seed = "{seed}"')
        notebook = add_cell(solved(sigmoid=hoarder, predict="#"), "raise KeyError(seen[-1])")
        classroom.hand_in("ada", notebook)
        classroom.grade()
        pages.append(classroom.feedback("ada"))
    assert "ValueError: [" in words(pages[0]) and "KeyError" in pages[0]
    assert pages[0] == pages[1]
