"""Time the naming game's kernel against its baselines, and its metrics, cores and growth.

python benchmarks/naming_game_speed.py [baselines] [cores] [growth]
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import psutil
from naming_game_plain import play, play_compiled

from dialogue.rl.seeds import generator
from naming_game.experiment import set_up
from naming_game.population import Population

ITERATIONS = 300_000
GAMES = 100 * ITERATIONS
STRETCHES = 15
NUMPY_SAMPLE = 100  # iterations of each stretch; a whole NumPy run takes five minutes or more
RATES = (0.7, 0.05, -15.0)
REPEATS = 5


def seconds(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return time.process_time() - started


def time_kernel(partners: str) -> tuple[float, float]:
    """Give the median time of a whole run, without the metrics and with them."""
    stops = np.arange(100, ITERATIONS + 1, 100)
    Population(partners=partners).measure()
    bare, measured = [], []
    for _ in range(REPEATS):
        bare.append(seconds(lambda: Population(partners=partners).step(ITERATIONS)))
        measured.append(seconds(lambda: Population(partners=partners).measure_at(stops)))
    return statistics.median(bare), statistics.median(measured)


def time_baselines(partners: str) -> tuple[float, float]:
    """Time the Numba port over the same whole run, and NumPy on samples spread along it."""
    population = Population(partners=partners)
    q, partner_q = np.zeros((100, 100, 100)), np.zeros((100, 99))
    streams = generator(0, "matching", 0), generator(0, "learner", 0)
    spare = generator(1), generator(2)
    network, rules = population.network, (partners == "curious", RATES)
    play_compiled(q, partner_q, *network, 0, *rules, streams)
    port = numpy = 0.0
    for _ in range(STRETCHES):
        copies = q.copy(), partner_q.copy()
        numpy += seconds(partial(play, *copies, *network, NUMPY_SAMPLE, *rules, spare))
        stretch = ITERATIONS // STRETCHES
        port += seconds(partial(play_compiled, q, partner_q, *network, stretch, *rules, streams))
    population.step(ITERATIONS)
    if not np.array_equal(population.minds.values, q):
        raise SystemExit("The kernel and the port ended in different states.")
    return port, numpy * ITERATIONS / (STRETCHES * NUMPY_SAMPLE)


def baselines() -> None:
    for partners in ("random", "curious"):
        kernel, measured = time_kernel(partners)
        port, numpy = time_baselines(partners)
        print(
            f"{partners}: {GAMES / kernel / 1e6:.1f} million games a second ({kernel:.2f} s a run);"
            f" {port / kernel:.1f} times the Numba port ({port:.1f} s);"
            f" {numpy / kernel:.0f} times NumPy ({numpy:.0f} s);"
            f" the metrics add {measured / kernel - 1:.0%}"
        )


def cores() -> None:
    """Time the whole command, start-up and CSV files included."""
    Population().measure()
    times = []
    for jobs in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            options = ["--runs=40", f"--jobs={jobs}", f"--out={folder}"]
            started = time.perf_counter()
            command = [sys.executable, "-m", "naming_game", "run", *options]
            subprocess.run(command, check=True, capture_output=True)
            times.append(time.perf_counter() - started)
    print(f"40 runs: {times[0]:.1f} s on one core, {times[1]:.1f} s on two")
    print(f"Two cores give {times[0] / times[1]:.2f} times one")


def measure_size(agents: int, concepts: int) -> str:
    """Time the first five million games, which are a run's slowest, with the metrics."""
    options = {"agents": agents, "concepts": concepts}
    Population(agents=2, concepts=concepts).measure()
    iterations = 5_000_000 // agents
    stops = np.arange(100, iterations + 1, 100)
    population = Population(**options)
    took = seconds(lambda: population.measure_at(stops))
    return (
        f"{agents} agents, {concepts} concepts: {5 / took:.1f} million games a second;"
        f" state {set_up(options).bytes_needed() / 1e6:.0f} MB,"
        f" process {psutil.Process().memory_info().rss / 1e6:.0f} MB"
    )


def growth() -> None:
    sizes = [(100, 100), (300, 100), (1000, 100), (100, 300), (100, 1000)]
    with ProcessPoolExecutor(
        1, max_tasks_per_child=1
    ) as fresh:  # so that each size's memory is its own
        for size in sizes:
            print(fresh.submit(measure_size, *size).result())


if __name__ == "__main__":
    parts = {"baselines": baselines, "cores": cores, "growth": growth}
    for name in sys.argv[1:] or parts:
        parts[name]()
