"""Algorithm 1 written line by line: the tests' oracle, and the benchmark's two baselines.

`play` is plain NumPy, and `play_compiled` is the same source under Numba. Both take the
kernel's two generators and draw from them as it does, so all three reach the same states.
"""

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@register_jitable
def greedy(values: Floats, rng: np.random.Generator) -> int:
    """Choose a greatest value, at random among equals."""
    best = np.flatnonzero(values == values.max())
    return int(best[int(rng.random() * len(best)) if len(best) > 1 else 0])


@register_jitable
def train(values: Floats, chosen: int, reward: float, rate: float) -> None:
    """Update the row or the column that was used: Eq. 3 or 4, and the inhibition of rivals."""
    updated = values[chosen] + rate * (reward - values[chosen])
    if reward > 0:
        values += rate * (-reward - values)
    values[chosen] = updated


def play(
    q: Floats,
    partner_q: Floats,
    neighbours: NDArray[np.int32],
    degrees: NDArray[np.int32],
    iterations: int,
    curious: bool,
    rates: tuple[float, float, float],
    streams: tuple[np.random.Generator, np.random.Generator],
) -> None:
    """Update `q` (agents, concepts, words) and `partner_q` (agents, slots) in place."""
    rate, partner_rate, inverse_temperature = rates
    matching_rng, tie_rng = streams
    agents, concepts, _ = q.shape
    for _ in range(iterations):
        for i in range(agents):
            deal, draw = divmod(matching_rng.random() * (2 * concepts), 1.0)
            if curious:
                weights = np.cumsum(np.exp(inverse_temperature * partner_q[i, : degrees[i]]))
                slot = int(np.searchsorted(weights, draw * weights[-1], "right"))
            else:
                slot = int(draw * degrees[i])
            j = int(neighbours[i, slot])
            concept, swapped = divmod(int(deal), 2)
            speaker, listener = (j, i) if swapped else (i, j)
            word = greedy(q[speaker, concept], tie_rng)
            guess = greedy(q[listener, :, word], tie_rng)
            reward = 1.0 if guess == concept else -1.0
            train(q[speaker, concept], word, reward, rate)
            train(q[listener, :, word], guess, reward, rate)
            if curious:
                partner_q[i, slot] += partner_rate * (reward - partner_q[i, slot])


play_compiled = numba.njit(play)
