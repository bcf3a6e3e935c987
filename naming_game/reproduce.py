"""Regenerating the paper's Table 1 and Figures 2 to 7."""

from pathlib import Path
from typing import Any

import numpy as np

from dialogue.rl.intervals import mean_interval
from naming_game import paper
from naming_game.convergence import crossing
from naming_game.experiment import Experiment, set_up
from naming_game.population import Population
from naming_game.results import SNAPSHOTS, TABLE, csv_file, write_json
from naming_game.simulation import finish_runs, load_runs
from naming_game.sweep import write_results

COLUMNS = ("graph", "partners", "measure", "value", "low", "high", "paper")

Row = dict[str, Any]


def reproduce(
    folder: Path,
    runs: int = paper.RUNS,
    *,
    seed: int = 0,
    table_only: bool = False,
    jobs: int = -1,
    scheduler: str | None = None,
) -> list[Row]:
    """Play the paper's experiments, save what its figures need, and give the rows of Table 1."""
    columns = {
        column: set_up({**paper.table_options(*column), "seed": seed}) for column in paper.CROSSINGS
    }
    table = list(columns.values())
    more = [] if table_only else paper.temperature_options()
    temperatures = [set_up({**options, "seed": seed}) for options in more]
    finish_runs(table, runs, folder, jobs=jobs, scheduler=scheduler, description="Table 1")
    if temperatures:
        finish_runs(
            temperatures, runs, folder, jobs=jobs, scheduler=scheduler, description="Figure 7"
        )

    rows = [row for experiment in table for row in _table_rows(experiment, runs, folder)]
    with csv_file(folder / TABLE, COLUMNS) as writer:
        writer.writerows(row.values() for row in rows)
    write_json(folder / SNAPSHOTS, {"snapshots": _snapshots(columns["complete", "curious"])})
    write_results([*table, *temperatures], runs, folder, reproduction=True)
    return rows


def _table_rows(experiment: Experiment, runs: int, folder: Path) -> list[Row]:
    column = experiment.settings.graph, experiment.settings.partners
    finished = load_runs(experiment, runs, folder)
    iterations = finished[0]["iteration"]
    acc = np.array([run["acc"] for run in finished])
    rows: list[tuple[Any, ...]] = [
        (f"iterations to ACC {level:.0%}", *crossing(iterations, acc, level), theirs)
        for level, theirs in zip(paper.THRESHOLDS, paper.CROSSINGS[column], strict=True)
    ]
    for iteration, share in paper.FINAL_ACC[column].items():
        ends = np.clip(mean_interval(acc[:, iterations.index(iteration)]), 0, 1).round(4).tolist()
        rows.append((f"ACC at {iteration:,}", *(None if np.isnan(x) else x for x in ends), share))
    return [dict(zip(COLUMNS, (*column, *row), strict=True)) for row in rows]


def _snapshots(experiment: Experiment) -> list[dict[str, Any]]:
    """Replay the first run, noting recent choices and each lexicon's likeness to the first's."""
    population = Population.of(experiment, run=0)
    snapshots = []
    for iteration in paper.SNAPSHOTS:
        population.step(iteration - population.iteration)
        lexicons = population.lexicons()
        snapshots.append(
            {
                "iteration": iteration,
                "partners": population.recent_partners().tolist(),
                "similarity": (lexicons == lexicons[0]).mean(axis=1).tolist(),
            }
        )
    return snapshots
