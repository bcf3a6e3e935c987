"""Training examples, and padded batches of similar length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from nlu_nlg.seq2seq.source import Source


@dataclass(frozen=True, slots=True)
class Example:
    """A source and its target.

    Attributes:
        target: From `Vocabulary.encode`. Without its `END`, it teaches only how the output starts.
        focus: For a focused decoder, the source position to read before each target token.
    """

    source: Source
    target: Sequence[int]
    focus: Sequence[int] = ()


def padded(rows: Sequence[ArrayLike], length: int, device: torch.device) -> Tensor:
    """(rows, length, ...), filled up with zeros."""
    arrays = [np.asarray(row) for row in rows]
    table = np.zeros((len(arrays), length, *arrays[0].shape[1:]), dtype=np.int64)
    for line, array in zip(table, arrays, strict=True):
        line[: len(array)] = array
    return torch.from_numpy(table).to(device)


def by_length(
    lengths: Sequence[int], batch_tokens: int, ties: Sequence[float] | None = None
) -> list[list[int]]:
    """Indices in batches of similar length, each of at most `batch_tokens` when padded."""
    batches: list[list[int]] = []
    for index in np.lexsort([lengths] if ties is None else [ties, lengths]).tolist():
        if not batches or (len(batches[-1]) + 1) * lengths[index] > batch_tokens:
            batches.append([])
        batches[-1].append(index)
    return batches


def shuffled_batches(
    examples: Sequence[Example], batch_tokens: int, rng: np.random.Generator
) -> list[list[Example]]:
    """One epoch's batches, in random order."""
    lengths = [example.source.cost for example in examples]
    # Long targets go together too, but loosely, so that batches differ between epochs.
    ties = [len(example.target) * rng.uniform(0.3, 1) for example in examples]
    batches = by_length(lengths, batch_tokens, ties)
    return [[examples[i] for i in batches[at]] for at in rng.permutation(len(batches))]
