"""GP-SARSA with a sparse dictionary: Gašić and Young (2014), after Engel et al. (2005).

Their model is r = H Q + H ΔQ, with independent residuals ΔQ. For a whole episode H can be inverted,
and the model becomes plain regression on the discounted returns. Their kernel is zero between
different actions, so each action's posterior is then a small one of its own. Updating those, and
not one large one, gives the same values at a fraction of the cost.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dialogue.rl import gp_sarsa_kernel as kernel
from dialogue.rl.gp_sarsa_values import Floats, Values

NO_ACTION = -1
_ARRAYS = ("sizes", "members", "whitening", "means", "covariances")
_ROUNDING = 1e-10


@dataclass(frozen=True)
class Settings:
    """The prior and the dictionary.

    Attributes:
        lengths: The Gaussian kernel's length scale for each input.
        signal: The prior standard deviation of a value.
        noise: The standard deviation of a return about its value: the paper's σ.
        novelty: The paper's ν, as a share of the prior variance. 0 turns sparsification off.
        room: The most points in one action's dictionary, which bounds the cost of a step.
    """

    lengths: tuple[float, ...]
    signal: float = 1.0
    noise: float = 1.0
    discount: float = 1.0
    novelty: float = 0.01
    room: int = 128

    def __post_init__(self) -> None:
        if not all(number > 0 for number in (*self.lengths, self.signal, self.noise, self.room)):
            raise ValueError("the length scales, signal, noise and room must be above 0")
        if not (0 <= self.discount <= 1 and 0 <= self.novelty < 1):
            raise ValueError("the discount and the novelty run from 0 to 1")


def discounted_returns(
    rewards: Sequence[float] | Floats, discount: float, beyond: float = 0.0
) -> Floats:
    """The return from each step, where `beyond` is the value of what follows the last."""
    returns = np.empty(len(rewards))
    for step in reversed(range(len(rewards))):
        returns[step] = beyond = rewards[step] + discount * beyond
    return returns


class GPSarsa:
    """A posterior over Q(point, action), for actions numbered from 0.

    Throughout, `actions` is (n,) and `points` is (n, inputs).
    """

    def __init__(self, actions: int, settings: Settings) -> None:
        self.settings, room = settings, settings.room
        self._lengths = np.array(settings.lengths, np.float64)
        self._arrays: tuple[NDArray[Any], ...] = (
            np.zeros(actions, np.int64),
            np.zeros((actions, room, len(self._lengths))),
            np.zeros((actions, room, room)),
            np.zeros((actions, room)),
            np.zeros((actions, room, room)),
        )

    def __len__(self) -> int:
        """The number of points in the dictionary."""
        return int(self._arrays[0].sum())

    def mean(self, actions: ArrayLike, points: ArrayLike) -> Floats:
        means: Floats = kernel.predict(*self._arrays, *self._inputs(actions, points), False)[0]
        return means

    def posterior(self, actions: ArrayLike, points: ArrayLike) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of each value."""
        found = kernel.predict(*self._arrays, *self._inputs(actions, points), True)
        return found[0], self.settings.signal * np.sqrt(found[1])

    def sample(
        self, actions: ArrayLike, points: ArrayLike, rng: np.random.Generator, scale: float = 1.0
    ) -> Floats:
        """A draw of each value. Taking the highest is the paper's stochastic policy."""
        means, deviations = self.posterior(actions, points)
        return means + scale * deviations * rng.standard_normal(len(means))

    def update(
        self,
        actions: ArrayLike,
        points: ArrayLike,
        rewards: Sequence[float],
        following: tuple[int, ArrayLike] | None = None,
    ) -> None:
        """Learn from one episode.

        Args:
            actions: `NO_ACTION` marks a step that was not this learner's to choose. Its reward
                still counts towards the steps before it.
            following: If the episode was cut off and did not end, the action and the point that
                would have come next. Their posterior mean stands in for the rewards not seen.
        """
        beyond = (
            float(self.mean([following[0]], np.atleast_2d(following[1]))[0]) if following else 0.0
        )
        self.observe(actions, points, discounted_returns(rewards, self.settings.discount, beyond))

    def observe(
        self, actions: ArrayLike, points: ArrayLike, returns: Floats, weights: Floats | None = None
    ) -> None:
        """The same, for (n,) returns that are already worked out.

        Each one's noise variance is divided by its weight, which is 1 unless given.
        """
        settings = self.settings
        numbers, scaled = self._inputs(actions, points, lowest=NO_ACTION)
        if len(returns) != len(numbers) or not np.isfinite(returns.sum() + scaled.sum()):
            raise ValueError("each step needs a finite point and a finite reward")
        noises = np.full(len(returns), (settings.noise / settings.signal) ** 2)
        if weights is not None:
            noises /= weights
        novelty = max(settings.novelty, _ROUNDING)
        kernel.observe(*self._arrays, numbers, scaled, returns, noises, novelty)

    def forget(self, kept: float) -> None:
        """Weigh all returns so far by `kept`: they came from a policy that has since improved."""
        sizes, _, _, means, covariances = self._arrays
        for action, size in enumerate(sizes):
            covariance = covariances[action, :size, :size]
            blend = kept * np.eye(size) + (1 - kept) * covariance
            solved = np.linalg.solve(blend, np.column_stack([covariance, means[action, :size]]))
            covariance[:] = (solved[:, :-1] + solved[:, :-1].T) / 2
            means[action, :size] = kept * solved[:, -1]

    def values(self) -> Values:
        """A copy of the posterior mean."""
        sizes, members, whitening, means, _ = self._arrays
        used = np.arange(self.settings.room) < sizes[:, None]
        weights = np.einsum("ai,aij->aj", means, whitening)
        return Values(self._lengths, members[used], used.nonzero()[0].copy(), weights[used])

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All that was learned, for a checkpoint."""
        return dict(zip(_ARRAYS, self._arrays, strict=True))

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """The inverse of `arrays`, for a learner with the same settings."""
        fits = all(arrays[name].shape == own.shape for name, own in self.arrays().items())
        if not fits or not all(0 <= size <= self.settings.room for size in arrays["sizes"]):
            raise ValueError("the arrays are from a learner with other settings")
        for name, own in self.arrays().items():
            own[...] = arrays[name]

    def _inputs(
        self, actions: ArrayLike, points: ArrayLike, lowest: int = 0
    ) -> tuple[NDArray[np.int64], Floats]:
        """Compiled code checks no bounds, so they are checked here."""
        numbers, given = np.array(actions, np.int64), np.array(points, np.float64, order="C")
        if given.shape != (len(numbers), len(self._lengths)):
            raise ValueError(f"need {len(self._lengths)} inputs for each action, not {given.shape}")
        listed = numbers.tolist()
        if listed and not lowest <= min(listed) <= max(listed) < len(self._arrays[0]):
            raise ValueError(f"the actions run from 0 to {len(self._arrays[0]) - 1}")
        return numbers, given / self._lengths
