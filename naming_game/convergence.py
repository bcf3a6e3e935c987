"""When a population has agreed: for one run, and for the mean of many."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialogue.rl.seeds import generator

# ACC alone can mislead: agents who all say one word for everything share a lexicon too.
LEAST_ACC = 0.95
DLS_AND_ACE_ABOVE = 0.99
RESAMPLES = 2_000
ROUNDING = 1e-9  # a mean of shares that is 0.95 on paper may fall just short in floats


class Crossing(NamedTuple):
    """The iteration at which a mean first reaches a level, and its 95% interval.

    None stands for "not within the run".
    """

    iteration: int | None
    low: int | None
    high: int | None


def time_to_converge(measures: Mapping[str, Any]) -> int | None:
    """Give the first measured iteration with ACC at least 0.95, and DLS and ACE above 0.99."""
    acc, dls, ace = (np.asarray(measures[name]) for name in ("acc", "dls", "ace"))
    agreed = (acc >= LEAST_ACC - ROUNDING) & (np.minimum(dls, ace) > DLS_AND_ACE_ABOVE + ROUNDING)
    return int(measures["iteration"][agreed.argmax()]) if agreed.any() else None


def crossing(iterations: list[int], curves: NDArray[np.float64], level: float) -> Crossing:
    """Find where the mean of `curves` (runs, iterations) reaches `level`; bootstrap the runs."""
    runs = len(curves)
    resampled = generator(0, "bootstrap").multinomial(runs, np.full(runs, 1 / runs), RESAMPLES)
    means = np.vstack([np.ones(runs), resampled]) @ curves / runs
    reached = means >= level - ROUNDING
    firsts = np.where(reached.any(axis=1), reached.argmax(axis=1), len(iterations))
    low, high = np.quantile(firsts[1:], [0.025, 0.975], method="nearest")
    labels: list[int | None] = [*iterations, None]
    return Crossing(labels[firsts[0]], labels[low], labels[high])
