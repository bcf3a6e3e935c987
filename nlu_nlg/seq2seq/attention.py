"""Additive attention."""

import torch
from torch import Tensor, nn


class BahdanauAttention(nn.Module):
    """Bahdanau et al. (2015), arXiv:1409.0473, Eqs. 5-6 and A.1.2.

    It departs from them by a padding mask, and by having several heads, each of which blends its
    own slice of the memory.
    """

    def __init__(self, hidden: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.key = nn.Linear(hidden, hidden // 2)
        self.query = nn.Linear(hidden, hidden // 2, bias=False)
        self.energy = nn.Linear(hidden // 2, heads, bias=False)

    def forward(
        self, states: Tensor, keys: Tensor, memory: Tensor, keep: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Blend the memory into one context for each decoder state.

        Args:
            states: (batch, target, hidden).
            keys: (batch, source, hidden / 2), `self.key(memory)`, computed once for a sentence.
            memory: (batch, source, hidden).
            keep: (batch, source), True at real tokens; at least one per row.

        Returns:
            The contexts (batch, target, hidden) and the weights (batch, heads, target, source).
        """
        scores = self.energy(torch.tanh(self.query(states)[:, :, None] + keys[:, None]))
        scores = scores.permute(0, 3, 1, 2).masked_fill(~keep[:, None, None], float("-inf"))
        weights = scores.softmax(dim=-1)
        contexts = weights @ memory.unflatten(-1, (self.heads, -1)).transpose(1, 2)
        return contexts.transpose(1, 2).flatten(2), weights
