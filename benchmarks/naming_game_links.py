"""Compare the learners: the iteration at which the mean of the runs has converged.

python benchmarks/naming_game_links.py FOLDER

Finished runs are kept in FOLDER. The rules were tuned on seed 1000, and this uses seed 0.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from naming_game.convergence import LEAST_ACC, crossing, time_to_converge
from naming_game.experiment import set_up
from naming_game.paper import GRAPHS
from naming_game.simulation import finish_runs, load_runs

LINKS: dict[str, Any] = {"learner": "links"}
TOPICS: dict[str, Any] = {"learner": "links", "choose_topics": True}
Case = tuple[int, dict[str, Any]]  # runs, options


def graph_cases() -> list[Case]:
    """Each way of using links on each graph. The Q-learner's are in `naming-game reproduce`."""
    ways: list[Case] = [
        (100, LINKS | {"partners": "curious", "iterations": 70_000}),
        (20, LINKS | {"partners": "random", "iterations": 100_000}),
        (100, TOPICS | {"partners": "curious", "iterations": 15_000}),
        (5, TOPICS | {"partners": "random", "iterations": 100_000}),
    ]
    return [(runs, {"graph": graph, **options}) for runs, options in ways for graph in GRAPHS]


def size_cases() -> list[Case]:
    """The same settings at other sizes, with iterations for the Q-learner and for links."""
    sizes: list[tuple[dict[str, int], int, int]] = [
        ({"agents": 30}, 300_000, 60_000),
        ({"agents": 300}, 300_000, 80_000),
        ({"concepts": 20}, 60_000, 10_000),
        ({"concepts": 200}, 300_000, 200_000),
    ]
    return [
        (runs, {**rule, **size, "iterations": iterations})
        for size, for_q, for_links in sizes
        for runs, rule, iterations in [
            (4, {}, for_q),
            (10, LINKS, for_links),
            (10, TOPICS, for_links),
        ]
    ]


def report(runs: int, options: dict[str, Any], folder: Path) -> str:
    finished = load_runs(set_up(options), runs, folder)
    iterations = finished[0]["iteration"]
    curves = {name: np.array([run[name] for run in finished]) for name in ("acc", "dls", "ace")}
    means = {name: values.mean(axis=0) for name, values in curves.items()}
    agreed = sum(time_to_converge(run) is not None for run in finished)
    _, low, high = crossing(iterations, curves["acc"], LEAST_ACC)
    return (
        f"{options}: {time_to_converge({'iteration': iterations, **means})} (ACC: {low} to {high});"
        f" {agreed}/{runs} runs converged; final ACC {means['acc'][-1]:.3f},"
        f" ACE {means['ace'][-1]:.3f}"
    )


def main(folder: Path) -> None:
    for runs, options in graph_cases() + size_cases():
        finish_runs([set_up(options)], runs, folder)
        print(report(runs, options, folder), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
