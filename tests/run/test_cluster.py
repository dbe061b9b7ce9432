import os
import random
import signal
import threading

import pytest
from distributed import Client, LocalCluster

from autograde.authoring import simulate
from autograde.errors import CourseError
from tests.support import Classroom, add_cell, assignment_of, available_mode, solved


@pytest.mark.sweep
def test_a_cluster_that_loses_a_worker_gives_the_same_grades(tmp_path):
    classroom, rng = Classroom(tmp_path), random.Random(1)
    for number in range(8):
        notebook = solved(**simulate.random_code(assignment_of(), rng, number % 4))
        classroom.hand_in(f"s{number}", add_cell(notebook, "import time; time.sleep(0.2)"))
    expected = classroom.grade()

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as watcher:
        killed, finished = [], threading.Event()

        def kill_a_busy_worker():
            while not (killed or finished.wait(0.05)):
                if all(busy := watcher.processing().values()) and len(busy) == 2:
                    killed.append(cluster.workers[0].pid)
                    os.kill(killed[0], signal.SIGKILL)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        try:
            mode = "none" if available_mode() == "none" else None
            grades = classroom.grade(force=True, scheduler=cluster.scheduler_address, mode=mode)
        finally:
            finished.set()
            killer.join()
    assert killed and grades == expected


def test_a_bad_address_is_named(tmp_path):
    classroom = Classroom(tmp_path)
    classroom.hand_in("ada", solved())
    with pytest.raises(CourseError, match="No Dask scheduler answers at nonsense://"):
        classroom.grade(scheduler="nonsense://127.0.0.1")
