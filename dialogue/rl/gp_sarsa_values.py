"""What GP-SARSA has learned, in a form that needs only NumPy to use."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Values:
    """The posterior mean, Q(x, a) = Σ weight · k(member, x) over the members that have action a.

    Attributes:
        lengths: (inputs,) the kernel's length scales.
        members: (dictionary, inputs), divided by `lengths`.
        actions, weights: (dictionary,)
    """

    lengths: Floats
    members: Floats
    actions: NDArray[np.int64]
    weights: Floats

    def __post_init__(self) -> None:
        size = len(self.weights)
        if self.members.shape != (size, len(self.lengths)) or self.actions.shape != (size,):
            raise ValueError("the dictionary and its weights do not match")

    def mean(self, actions: ArrayLike, points: ArrayLike) -> Floats:
        """(n,) values of (n,) actions at (n, inputs) points."""
        gaps = (np.asarray(points) / self.lengths)[:, None] - self.members
        likeness = np.exp(-0.5 * np.einsum("nmi,nmi->nm", gaps, gaps))
        values: Floats = (likeness * (np.asarray(actions)[:, None] == self.actions)) @ self.weights
        return values
