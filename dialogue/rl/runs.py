"""Parallel, resumable runs: one function over many configurations, kept a file a job."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from joblib import effective_n_jobs
from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
)

from dialogue.rl.files import write_atomically
from dialogue.rl.workers import RunError as RunError
from dialogue.rl.workers import on_cluster, on_processes

FORMAT_VERSION = 1
SECONDS_BETWEEN_LOG_LINES = 30

Config = Mapping[str, Any]
Job = Callable[[Any], Any]


def run_jobs(
    function: Job,
    configs: Sequence[Config],
    folder: Path,
    *,
    workers: int = 1,
    scheduler: str | None = None,
    description: str = "Runs",
    progress: bool = True,
) -> list[Any]:
    """Call `function(config)` for each configuration, and give the results in the same order.

    Each result is kept in `folder` as soon as it is ready, and a job whose result is there is
    not run again. So a configuration must hold everything that decides its result, the seed
    included; the number of workers then makes no difference.

    Args:
        function: picklable, and returns something that JSON can hold.
        configs: each one something that JSON can hold.
        folder: written only by this process, so workers need no shared disk.
        workers: local processes; 1 runs the jobs in this one, and -1 uses every core.
        scheduler: the address of a Dask scheduler, to use in place of local processes.
        description: the label of the progress bar.
        progress: whether to show progress and the time left on standard error.
    """
    finish_jobs(
        function,
        configs,
        folder,
        workers=workers,
        scheduler=scheduler,
        description=description,
        progress=progress,
    )
    return [load_result(folder, config) for config in configs]


def finish_jobs(
    function: Job,
    configs: Sequence[Config],
    folder: Path,
    *,
    workers: int = 1,
    scheduler: str | None = None,
    description: str = "Runs",
    progress: bool = True,
) -> None:
    """Do as `run_jobs`, but leave the results on disk, for `load_result` to read one by one."""
    if workers == 0:
        raise RunError("the number of workers cannot be 0: give 1 or more, or -1 for every core")
    folder.mkdir(parents=True, exist_ok=True)
    jobs = {result_path(folder, config): config for config in configs}
    waiting = [config for path, config in jobs.items() if not path.exists()]
    if not waiting:
        return
    labelled = partial(_labelled, function)
    if scheduler is None:
        results = on_processes(labelled, waiting, min(effective_n_jobs(workers), len(waiting)))
    else:
        results = on_cluster(labelled, waiting, scheduler)
    with (
        closing(results),
        _progress(description, len(jobs) - len(waiting), len(jobs), progress) as advance,
    ):
        for config, result in results:
            record = {"version": FORMAT_VERSION, "config": dict(config), "result": result}
            write_atomically(result_path(folder, config), json.dumps(record, separators=(",", ":")))
            advance()


def result_path(folder: Path, config: Config) -> Path:
    """Name the file that holds this configuration's result once it has run."""
    canonical = json.dumps(dict(config), sort_keys=True)
    return folder / f"{hashlib.sha256(canonical.encode()).hexdigest()[:24]}.json"


def load_result(folder: Path, config: Config) -> Any:
    """Read back the result of a finished job."""
    path = result_path(folder, config)
    try:
        record = json.loads(path.read_bytes())
        version = record["version"]
        if version <= FORMAT_VERSION:
            return record["result"]
    except (ValueError, KeyError, TypeError) as error:
        raise RunError(f"{path} is damaged ({error}): delete it to run that job again") from error
    raise RunError(f"{path} has format version {version}, but this reads up to {FORMAT_VERSION}")


def _labelled(function: Job, config: Config) -> tuple[Config, Any]:
    return config, function(config)


@contextmanager
def _progress(description: str, done: int, total: int, shown: bool) -> Iterator[Callable[[], None]]:
    """Show a bar on a terminal, and in a log a line now and then."""
    console = Console(stderr=True, quiet=not shown)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("left"),
        console=console,
        redirect_stdout=False,
        speed_estimate_period=3600,  # a job may take minutes, and the default window is 30 s
    )
    task = bar.add_task(description, total=total, completed=done)
    bar.advance(task, 0)  # starts the clock, so that the first job already gives an estimate
    logged = bar.get_time()

    def advance() -> None:
        nonlocal logged
        bar.advance(task)
        if not console.is_terminal and bar.get_time() - logged > SECONDS_BETWEEN_LOG_LINES:
            logged = bar.get_time()
            console.print(bar.get_renderable())

    with bar:
        yield advance
