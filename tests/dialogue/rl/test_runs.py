import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from dialogue.rl.runs import RunError, result_path, run_jobs
from dialogue.rl.seeds import generator

CONFIGS = [{"run": run} for run in range(6)]


def draw(config):
    return generator(0, config["run"]).random()


def test_results_come_in_order_on_any_number_of_workers(tmp_path):
    expected = [draw(config) for config in CONFIGS]
    for workers in (1, 2):
        folder = tmp_path / str(workers)
        assert run_jobs(lambda job: draw(job), CONFIGS, folder, workers=workers) == expected


def test_only_unfinished_jobs_run_again(tmp_path):
    ran = []

    def stop_at_the_fourth(config):
        ran.append(config["run"])
        if len(ran) == 4:
            raise KeyboardInterrupt
        return config["run"]

    with pytest.raises(KeyboardInterrupt):
        run_jobs(stop_at_the_fourth, CONFIGS, tmp_path)
    assert run_jobs(stop_at_the_fourth, CONFIGS + CONFIGS, tmp_path) == [*range(6)] * 2
    assert ran == [0, 1, 2, 3, 3, 4, 5]


def test_workers_end_when_their_parent_is_killed(tmp_path):
    script = (
        "import pathlib, time\n"
        "from dialogue.rl.runs import run_jobs\n"
        "job = lambda config: print('started', flush=True) or time.sleep(60)\n"
        "run_jobs(job, [{'run': 0}, {'run': 1}], pathlib.Path('runs'), workers=2)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as parent:
        assert b"started" in parent.stdout.readline()
        parent.kill()
        parent.communicate(timeout=20)  # the pipe closes only once every worker has gone


def test_progress_goes_to_standard_error(tmp_path, capsys):
    run_jobs(draw, CONFIGS, tmp_path, description="[bold]Draws")
    out, err = capsys.readouterr()
    assert not out
    assert "[bold]Draws" in err
    assert "6/6" in err


@pytest.mark.parametrize(
    ("text", "cause"), [('{"version": 7}', "version 7.* 1"), ('{"vers', "damaged")]
)
def test_an_unreadable_result_is_named(tmp_path, text, cause):
    result_path(tmp_path, CONFIGS[0]).write_text(text)
    with pytest.raises(RunError, match=cause):
        run_jobs(draw, CONFIGS, tmp_path)


def test_a_worker_that_the_system_kills_is_named(tmp_path):
    with pytest.raises(RunError, match="memory"):
        run_jobs(lambda job: os.kill(os.getpid(), signal.SIGKILL), CONFIGS, tmp_path, workers=2)


def local_cluster(**options):
    distributed = pytest.importorskip("distributed", reason="Dask is an optional extra")
    return distributed.LocalCluster(
        threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", **options
    )


def test_a_job_that_kills_every_dask_worker_ends_the_run(tmp_path):
    with (
        local_cluster(n_workers=1, scheduler_kwargs={"allowed_failures": 0}) as cluster,
        pytest.raises(RunError, match="memory"),
    ):
        run_jobs(
            lambda job: os._exit(1), CONFIGS[:1], tmp_path, scheduler=cluster.scheduler_address
        )


def test_a_cluster_may_have_no_worker_at_first(tmp_path, capsys):
    with local_cluster(n_workers=0) as cluster:
        threading.Timer(0.5, cluster.scale, [1]).start()
        done = run_jobs(
            lambda job: job["run"], CONFIGS, tmp_path, scheduler=cluster.scheduler_address
        )
    assert done == [*range(6)]
    assert "no worker" in capsys.readouterr().err


def test_a_dask_worker_killed_midway_loses_nothing(tmp_path):
    killed = tmp_path / "killed"

    def die_once(config):
        if config["run"] == 3 and not killed.exists():
            killed.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.05)
        return [config["run"] ** 2, os.getpid()]

    with local_cluster(n_workers=2) as cluster:
        address = cluster.scheduler_address
        results = run_jobs(die_once, CONFIGS, tmp_path / "runs", scheduler=address)
    assert [square for square, _ in results] == [run**2 for run in range(6)]
    assert results[3][1] not in (int(killed.read_text()), os.getpid())
