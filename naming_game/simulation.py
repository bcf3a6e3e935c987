"""Playing many runs of many experiments, in parallel and resumably."""

import functools
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from dialogue.rl.runs import RunError, finish_jobs, load_result
from naming_game.errors import InputError
from naming_game.experiment import Experiment
from naming_game.metrics import MEASURES
from naming_game.population import Population

MODEL_VERSION = 1  # part of every run's key: raise it when the same settings give other results
STRUCTURE = ("treewidth", "in_degree_variance")
DECIMALS = 9
RUNS = "runs"  # the folder of results that holds a file for each

Run = dict[str, Any]
"""A list for `iteration` and for each measure, and the `cpu_seconds` that the run took."""


def simulate(experiment: Experiment, run: int) -> Run:
    """Play one run to its end, measuring at every interval and at the last iteration."""
    started = time.process_time()
    settings = experiment.settings
    population = Population.of(experiment, run)
    every = settings.measure_every
    stops = np.append(np.arange(every, settings.iterations, every), settings.iterations)
    result: Run = {"iteration": stops.tolist()}
    if settings.structure_every:
        rows = _measure_with_structure(population, stops, result)
    else:
        rows = population.measure_at(stops)
    result |= dict(zip(MEASURES, rows.round(DECIMALS).T.tolist(), strict=True))
    result["ndl"] = [int(count) for count in result["ndl"]]
    return result | {"cpu_seconds": round(time.process_time() - started, 3)}


def _measure_with_structure(population: Population, stops: Any, result: Run) -> Any:
    from naming_game.structure import in_degree_variance, treewidth  # NetworkX is slow to import

    stride = population.settings.structure_every // population.settings.measure_every
    parts = []
    for start in range(0, len(stops), stride):
        parts.append(population.measure_at(stops[start : start + stride]))
        for name, measure in zip(STRUCTURE, (treewidth, in_degree_variance), strict=True):
            value = measure(population)
            gap = [None] * (len(parts[-1]) - 1)
            result.setdefault(name, []).extend([*gap, value and round(value, DECIMALS)])
    return np.concatenate(parts)


def finish_runs(
    experiments: Sequence[Experiment],
    runs: int,
    folder: Path,
    *,
    jobs: int = -1,
    scheduler: str | None = None,
    description: str = "Runs",
) -> None:
    """Play those of each experiment's runs that are not yet in `folder`.

    On this machine, no more are played at once than fit in its memory.
    """
    if scheduler is None and jobs != 0:
        jobs = min(effective_n_jobs(jobs), *(each.runs_that_fit() for each in experiments))
    keys = [_key(experiment) for experiment in experiments]
    by_key = {json.dumps(key): each for key, each in zip(keys, experiments, strict=True)}
    # Run by run, so that the time left is well estimated and a partial sweep covers the grid.
    configs = [{"experiment": key, "run": run} for run in range(runs) for key in keys]
    play = functools.partial(_play_job, by_key)
    with _as_input_error():
        finish_jobs(
            play, configs, folder / RUNS, workers=jobs, scheduler=scheduler, description=description
        )


def load_runs(experiment: Experiment, runs: int, folder: Path) -> list[Run]:
    """Read an experiment's finished runs."""
    key = _key(experiment)
    with _as_input_error():
        return [load_result(folder / RUNS, {"experiment": key, "run": run}) for run in range(runs)]


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except RunError as error:
        raise InputError(str(error)) from error


def _key(experiment: Experiment) -> dict[str, Any]:
    key = {"model_version": MODEL_VERSION, **experiment.describe()}
    for name in ("graph", "learner", "partners"):
        if f"{name}_digest" in key:  # a file may move or be named by another path
            key[name] = "" if name == "graph" else key[name].rpartition(":")[2]
    return key


def _play_job(experiments: Mapping[str, Experiment], config: Mapping[str, Any]) -> Run:
    return simulate(experiments[json.dumps(config["experiment"])], config["run"])
