"""Running a grid of experiments into a folder of tidy CSV."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dialogue.rl.intervals import margin_of_error
from naming_game import results
from naming_game.convergence import time_to_converge
from naming_game.errors import InputError
from naming_game.experiment import Experiment
from naming_game.grid import experiments_of
from naming_game.metrics import MEASURES
from naming_game.simulation import STRUCTURE, Run, finish_runs, load_runs

MOST_RUNS = 1_000_000

Summary = dict[str, Any]
"""A point's settings, how many of its runs converged and when, and its final mean measures."""


def sweep(
    grid: Mapping[str, list[Any]],
    runs: int,
    folder: Path,
    *,
    jobs: int = -1,
    scheduler: str | None = None,
) -> list[Summary]:
    """Play `runs` runs at each point of the grid, keeping any that `folder` already has."""
    experiments = experiments_of(grid)
    if not 1 <= runs <= MOST_RUNS // len(experiments):
        raise InputError(f"runs must be at least 1, and at most {MOST_RUNS:,} over the whole grid")
    if any(each.learner.given or each.partners.given for each in experiments):
        raise InputError(
            "a sweep takes a rule as FILE.py:NAME, so that it can tell when it changes"
        )
    finish_runs(experiments, runs, folder, jobs=jobs, scheduler=scheduler)
    return write_results(experiments, runs, folder)


def write_results(
    experiments: Sequence[Experiment], runs: int, folder: Path, *, reproduction: bool = False
) -> list[Summary]:
    """Write the CSV files and the configuration from finished runs, a point at a time.

    A reproduction leaves out `metrics.csv`, which would have four million rows.
    """
    points = [experiment.describe() for experiment in experiments]
    structure = any(point["structure_every"] for point in points)
    measures = [*MEASURES, *(STRUCTURE if structure else ())]
    varying = list(dict.fromkeys([*results.varying(points), "seed"]))
    with_margins = [name + suffix for name in measures for suffix in ("", "_margin")]
    headers = {
        results.METRICS: ["run", "iteration", *measures],
        results.CONVERGENCE: ["run", "converged", "iterations_to_converge", *measures],
        results.CURVES: ["iteration", *with_margins],
    }
    # The configuration goes last, so it never stands beside another configuration's tables.
    for name in (results.CONFIG, *headers):
        (folder / name).unlink(missing_ok=True)
    if reproduction:
        del headers[results.METRICS]
    summaries = []
    with contextlib.ExitStack() as files:
        tables = {
            name: files.enter_context(results.csv_file(folder / name, ["point", *varying, *header]))
            for name, header in headers.items()
        }
        for index, (experiment, point) in enumerate(zip(experiments, points, strict=True)):
            finished = load_runs(experiment, runs, folder)
            start = [index, *(results.cell(point.get(name)) for name in varying)]
            for name, table in tables.items():
                table.writerows([*start, *row] for row in ROWS[name](finished, measures))
            summaries.append({"settings": point, **_summary(finished)})
    config = {"reproduction": reproduction, "runs": runs, "points": points}
    results.write_json(folder / results.CONFIG, config)
    return summaries


def _column(run: Run, name: str) -> list[Any]:
    return run.get(name) or [None] * len(run["iteration"])


def _metrics_rows(runs: list[Run], measures: list[str]) -> Iterator[Sequence[Any]]:
    for number, run in enumerate(runs):
        columns = [_column(run, name) for name in ["iteration", *measures]]
        yield from zip(itertools.repeat(number), *columns)


def _convergence_rows(runs: list[Run], measures: list[str]) -> Iterator[Sequence[Any]]:
    for number, run in enumerate(runs):
        time = time_to_converge(run)
        yield [number, time is not None, time, *(_column(run, name)[-1] for name in measures)]


def _curve_rows(runs: list[Run], measures: list[str]) -> Iterator[Sequence[Any]]:
    columns = [runs[0]["iteration"]]
    for name in measures:
        samples = np.array([_column(run, name) for run in runs], dtype=np.float64)
        for values in (samples.mean(axis=0), margin_of_error(samples)):
            columns.append([None if math.isnan(x) else x for x in values.round(6).tolist()])
    return zip(*columns, strict=True)


ROWS = {
    results.METRICS: _metrics_rows,
    results.CONVERGENCE: _convergence_rows,
    results.CURVES: _curve_rows,
}


def _summary(runs: list[Run]) -> Summary:
    """Sum up a point. Its median time counts the runs that never converged, as the slowest."""
    times = [time_to_converge(run) or math.inf for run in runs]
    median = float(np.median(times))
    return {
        "runs": len(runs),
        "converged": sum(time < math.inf for time in times),
        "median_iterations_to_converge": round(median) if median < math.inf else None,
        **{name: round(float(np.mean([run[name][-1] for run in runs])), 6) for name in MEASURES},
    }
