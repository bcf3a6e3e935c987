"""The recurrent encoder of Zare et al. (section 9)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from nlu_nlg.seq2seq.config import Architecture
from nlu_nlg.seq2seq.dropout import SequenceDropout
from nlu_nlg.seq2seq.source import Reader, Source, WordReader


class SpellingEmbedding(nn.Module):
    """The sum of a word's hashed features, projected to `width`."""

    def __init__(self, architecture: Architecture, width: int) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(
            architecture.buckets, architecture.embedding, mode="sum", padding_idx=0
        )
        nn.init.normal_(self.features.weight, std=0.05)
        self.norm = nn.LayerNorm(architecture.embedding)
        self.project = nn.Linear(architecture.embedding, width, bias=False)

    def forward(self, ids: Tensor) -> Tensor:
        """(batch, source, 1 + features) to (batch, source, width)."""
        summed = self.features(ids[..., 1:].flatten(0, 1)).unflatten(0, ids.shape[:2])
        embedded: Tensor = self.project(self.norm(summed))
        return embedded


class RecurrentEncoder(nn.Module):
    """Two bidirectional LSTM layers."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.width = architecture.hidden
        self.reader: Reader = WordReader(architecture.buckets)
        self.embedding = SpellingEmbedding(architecture, self.width)
        self.onward, self.backward = (
            nn.ModuleList(nn.LSTM(self.width, self.width // 2, batch_first=True) for _ in range(2))
            for _ in range(2)
        )
        self.dropout = SequenceDropout(architecture.dropout)

    def forward(self, sources: Sequence[Source], ids: Tensor, keep: Tensor) -> Tensor:
        """Encode a batch.

        Args:
            ids: (batch, source, 1 + features), the sources' own, padded.
            keep: (batch, source), True at real tokens, which come first.

        Returns:
            (batch, source, width).
        """
        return self.recur(self.embedding(ids), keep)

    def recur(self, states: Tensor, keep: Tensor) -> Tensor:
        """Run the layers over (batch, source, width) inputs."""
        # Reversing each row by hand keeps padding last. Packed sequences would do the same, but
        # they miss the CPU's fused LSTM kernel.
        places = torch.arange(keep.size(1), device=keep.device)
        mirror = torch.where(keep, keep.sum(1, keepdim=True) - 1 - places, places)
        mirror = mirror[..., None].expand_as(states)
        for onward, backward in zip(self.onward, self.backward, strict=True):
            inputs = self.dropout(states)
            behind = backward(inputs.gather(1, mirror))[0]
            behind = behind.gather(1, mirror[..., : behind.size(2)])
            states = states + torch.cat([onward(inputs)[0], behind], dim=-1)
        return states
