"""The mean of replicated runs, with its confidence interval."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit


class Interval(NamedTuple):
    """An estimate and the ends of its 95% confidence interval."""

    mean: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2


def margin_of_error(samples: ArrayLike) -> NDArray[np.float64]:
    """Give half the width of the mean's 95% Student interval.

    Args:
        samples: (runs, ...), independent along the first axis.

    Returns:
        (...), NaN for a single run, which says nothing of the spread.
    """
    values = np.asarray(samples, dtype=np.float64)
    runs = len(values)
    if runs == 0:
        raise ValueError("an interval needs at least one sample")
    if runs == 1:
        return np.full(values.shape[1:], np.nan)
    return np.asarray(stdtrit(runs - 1, 0.975) * values.std(axis=0, ddof=1) / np.sqrt(runs))


def mean_interval(samples: ArrayLike) -> Interval:
    """Give the mean of (runs,) independent numbers, with its 95% Student interval."""
    margin = float(margin_of_error(samples))
    mean = float(np.mean(np.asarray(samples, dtype=np.float64)))
    return Interval(mean, mean - margin, mean + margin)
