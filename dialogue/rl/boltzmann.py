"""Boltzmann (softmax) choice among actions: Leung et al. (2025), Eq. 2."""

from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = TypeVar("Values", float, NDArray[np.float64])


def boltzmann_weight(value: Values, reference: float, inverse_temperature: float) -> Values:
    """Weigh an action against one that is worth `reference`.

    Plain arithmetic, so that Numba can compile it unchanged.
    """
    weight: Values = np.exp(inverse_temperature * (value - reference))
    return weight


def boltzmann_probabilities(
    values: ArrayLike, inverse_temperature: float, legal: ArrayLike | None = None
) -> NDArray[np.float64]:
    """Give each action's chance of being chosen.

    Args:
        values: (actions,), finite wherever legal.
        inverse_temperature: positive favours high values and negative low ones; 0 is uniform,
            and an infinite one is greedy with ties shared.
        legal: (actions,), True where the action may be taken; all of them by default.

    Returns:
        (actions,), summing to 1, and exactly 0 at illegal actions.
    """
    worth = np.asarray(values, dtype=np.float64)
    allowed = np.ones(worth.shape, dtype=bool) if legal is None else np.asarray(legal, dtype=bool)
    if worth.ndim != 1 or allowed.shape != worth.shape:
        raise ValueError(f"need one value and one flag an action: {worth.shape}, {allowed.shape}")
    if not allowed.any():
        raise ValueError("no action is legal")
    candidates = worth[allowed]
    if not np.isfinite(candidates).all() or np.isnan(inverse_temperature):
        raise ValueError("legal actions need finite values, and the temperature must be a number")

    # Against the favourite no weight exceeds 1, so none overflows and their sum is at least 1.
    favourite = candidates.max() if inverse_temperature >= 0 else candidates.min()
    with np.errstate(over="ignore", invalid="ignore"):
        weights = boltzmann_weight(candidates, favourite, inverse_temperature)
    weights[np.isnan(weights)] = 1.0  # 0 × infinity: the favourite, or a uniform choice
    probabilities = np.zeros_like(worth)
    probabilities[allowed] = weights / weights.sum()
    return probabilities


def boltzmann_choice(
    values: ArrayLike,
    inverse_temperature: float,
    rng: np.random.Generator,
    legal: ArrayLike | None = None,
) -> int:
    """Draw the index of a legal action, by `boltzmann_probabilities`."""
    probabilities = boltzmann_probabilities(values, inverse_temperature, legal)
    return int(rng.choice(len(probabilities), p=probabilities))
