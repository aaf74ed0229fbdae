import io
import os
import time

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from advisor import parallel
from advisor.errors import AdvisorError
from advisor.parallel import progress, run_jobs, single_threaded


@pytest.mark.parametrize("workers", [1, 2])
def test_every_job_is_run_once(workers):
    assert sorted(run_jobs(abs, range(-5, 0), title="Testing", workers=workers)) == [1, 2, 3, 4, 5]


def test_a_worker_that_dies_is_explained():
    with pytest.raises(AdvisorError, match="ended before it finished"):
        list(run_jobs(os._exit, [1, 1], title="Testing", workers=2))


def test_a_cluster_finishes_the_jobs_when_a_worker_dies_midway(tmp_path):
    distributed = pytest.importorskip("distributed")

    def work(job):
        if job == (len, 20) and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return job[1]

    jobs = [(len, number) for number in range(40)]  # tuples that Dask would take for tasks of its own
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options, silence_logs=50) as cluster:
        assert sorted(run_jobs(work, jobs, title="Testing", scheduler=cluster.scheduler_address)) == list(range(40))
    assert (tmp_path / "died").exists()


def test_numerics_use_one_thread_and_the_environment_is_put_back():
    before = dict(os.environ)
    with single_threaded():
        np.eye(2) @ np.eye(2)
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}
    assert dict(os.environ) == before


@pytest.mark.parametrize(("terminal", "quiet", "shown"), [(True, 0, True), (True, 60, False), (False, 0, False)])
def test_a_bar_shows_only_on_a_terminal_and_only_for_slow_work(monkeypatch, terminal, quiet, shown):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(parallel, "QUIET_SECONDS", quiet)
    with progress("Stirring [gently]", 2) as advance:
        advance()
        time.sleep(0.3)
    assert ("Stirring [gently]" in screen.getvalue()) == shown
