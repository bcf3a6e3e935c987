"""How far raters agree."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np


class Agreement(NamedTuple):
    """Over the `items` that two or more people judged.

    Attributes:
        same: The share of pairs of judgements that are equal.
        alpha: Krippendorff's: 1 is perfect and 0 is chance. None if all judgements are equal.
    """

    items: int
    same: float | None
    alpha: float | None


def agreement(items: Iterable[Sequence[Hashable]], ordinal: bool) -> Agreement:
    """Agreement between the judgements of each item: points on a scale, or else categories."""
    shared = [judgements for judgements in items if len(judgements) > 1]
    if not shared:
        return Agreement(0, None, None)
    values, totals = np.unique([one for item in shared for one in item], return_counts=True)
    # The ordinal distance between two points is that between their mid-ranks.
    ranks = totals.cumsum() - totals / 2
    rank = dict(zip(values.tolist(), ranks.tolist(), strict=True))
    pairs = [(a, b, len(item)) for item in shared for a, b in combinations(item, 2)]
    count = int(totals.sum())
    observed = 2 * sum(
        ((rank[a] - rank[b]) ** 2 if ordinal else a != b) / (size - 1) for a, b, size in pairs
    )
    expected = float(
        2 * count * totals @ (ranks - count / 2) ** 2 if ordinal else count**2 - totals @ totals
    )
    same = sum(a == b for a, b, _ in pairs) / len(pairs)
    return Agreement(len(shared), same, 1 - (count - 1) * observed / expected if expected else None)
