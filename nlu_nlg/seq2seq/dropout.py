"""Dropout that draws from a generator of its own, so that threads cannot disturb a seeded run."""

import torch
from torch import Tensor, nn


class SequenceDropout(nn.Module):
    """Drops the same units at every position (Gal and Ghahramani, 2016, arXiv:1512.05287)."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.share = share
        self.generator: torch.Generator | None = None

    def forward(self, states: Tensor) -> Tensor:
        """(batch, positions, width) to the same shape."""
        if not (self.training and self.share):
            return states
        draws = torch.rand(states.size(0), 1, states.size(2), generator=self.generator)
        return states * ((draws >= self.share) / (1 - self.share)).to(states)
