"""Dropout that draws from a generator of its own, so that threads cannot disturb a seeded run."""

import torch
from torch import Tensor, nn


class SequenceDropout(nn.Module):
    """Drops the same units at every position (Gal and Ghahramani, 2016, arXiv:1512.05287).

    Args:
        whole: Drop all of a sequence's units or none, and leave the others unscaled.
    """

    def __init__(self, share: float, whole: bool = False) -> None:
        super().__init__()
        self.share = share
        self.whole = whole
        self.generator: torch.Generator | None = None

    def forward(self, states: Tensor) -> Tensor:
        """(batch, positions, width) to the same shape."""
        if not (self.training and self.share):
            return states
        units, scale = (1, 1.0) if self.whole else (states.size(2), 1 / (1 - self.share))
        draws = torch.rand(states.size(0), 1, units, generator=self.generator)
        return states * ((draws >= self.share) * scale).to(states)
