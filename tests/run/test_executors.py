import os

import pytest
from distributed import LocalCluster

from autograde.run import driver, executors
from autograde.run.failures import Spoiled
from tests.run.support import job, printed

# Without a sandbox, a job can kill the fork server that these tests started, and then itself.
WRECKER = """import os, psutil
psutil.Process().parent().parent().kill()
os.kill(os.getpid(), 9)"""


def assert_later_jobs_run(executor, wrecker):
    jobs = {"first": job(wrecker), "second": job()}
    futures = dict(executor.each(lambda name: executor.call(driver.run, jobs[name]), jobs))
    with pytest.raises(Spoiled, match="was killed"):
        futures["first"].result()
    assert printed(futures["second"].result()) == {0: "end\n"}


def test_a_failed_job_does_not_stop_the_next():
    with executors.local(1, "none") as executor:
        assert_later_jobs_run(executor, "import os; os.kill(os.getpid(), 9)")


def test_a_dead_fork_server_is_replaced():
    with executors.local(1, "none") as executor:
        before = executor.call(driver.run, job())
        executors.client._server().process.kill()
        assert executor.call(driver.run, job()) == before


@pytest.mark.sweep
def test_a_cluster_goes_on_after_a_failed_job_and_a_dead_fork_server():
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with (
        LocalCluster(host="127.0.0.1", **options) as cluster,
        executors.cluster(cluster.scheduler_address, "none") as executor,
    ):
        assert_later_jobs_run(executor, WRECKER)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="There is no affinity to set.")
def test_the_default_is_the_cpus_that_may_be_used():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        with executors.local(None, "none") as default, executors.local(1, "none") as single:
            assert default.width == single.width
    finally:
        os.sched_setaffinity(0, allowed)
