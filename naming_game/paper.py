"""The experiments of Leung, Turrini and Nowé (2025), and the figures that they report."""

from typing import Any

GRAPHS = ("complete", "regular", "scale-free", "small-world")
PARTNERS = ("random", "curious")
ITERATIONS = 300_000
SMALL_WORLD_ITERATIONS = 500_000
RUNS = 100

THRESHOLDS = (0.80, 0.85, 0.90, 0.95)
PHASE_ENDS = (10_000, 50_000, 110_000)  # of the first three of four (Section 4.1)
SNAPSHOTS = (5_000, 35_000, 60_000, 100_000)  # Figure 3
INVERSE_TEMPERATURES = (-20, -15, -10, 0, 10, 15)  # Figure 7
RANDOM_TREEWIDTH = 67.84  # Figure 4

# Table 1: the iterations at which the mean ACC reaches each threshold, where it does.
CROSSINGS: dict[tuple[str, str], tuple[int | None, ...]] = {
    ("complete", "random"): (222_200, 229_300, 240_100, 255_300),
    ("complete", "curious"): (183_400, 189_800, 197_700, 209_800),
    ("regular", "random"): (None, None, None, None),
    ("regular", "curious"): (211_100, 219_100, 235_500, 255_000),
    ("scale-free", "random"): (None, None, None, None),
    ("scale-free", "curious"): (213_400, 221_300, 234_300, 277_700),
    ("small-world", "random"): (None, None, None, None),
    ("small-world", "curious"): (306_300, 336_100, None, None),
}

# Table 1 and Section 4.3: the mean ACC at an iteration.
FINAL_ACC: dict[tuple[str, str], dict[int, float]] = {
    ("complete", "random"): {ITERATIONS: 0.9694},
    ("complete", "curious"): {ITERATIONS: 0.9909},
    ("regular", "random"): {ITERATIONS: 0.7515},
    ("regular", "curious"): {ITERATIONS: 0.9611},
    ("scale-free", "random"): {ITERATIONS: 0.7369},
    ("scale-free", "curious"): {ITERATIONS: 0.9589},
    ("small-world", "random"): {ITERATIONS: 0.0152, SMALL_WORLD_ITERATIONS: 0.0434},
    ("small-world", "curious"): {ITERATIONS: 0.7888, SMALL_WORLD_ITERATIONS: 0.8906},
}


def table_options(graph: str, partners: str) -> dict[str, Any]:
    """Give the options of one column of Table 1, whose runs also make Figures 2 to 6."""
    iterations = SMALL_WORLD_ITERATIONS if graph == "small-world" else ITERATIONS
    options = {"graph": graph, "partners": partners, "iterations": iterations}
    if graph == "complete":  # random matching's structure does not change, so little is enough
        return options | {"structure_every": 1_000 if partners == "curious" else 30_000}
    return options


def temperature_options() -> list[dict[str, Any]]:
    """Give the options that Figure 7 adds. Table 1 has −15, and 0 is random matching exactly."""
    return [{"inverse_temperature": each} for each in INVERSE_TEMPERATURES if each not in (-15, 0)]
