"""Array types, and sets of properties as small numbers with a bit for each property."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from games.equipment import Equipment

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Sets = NDArray[np.uint8]

TINY = 1e-300


def property_set(names: Iterable[str], equipment: Equipment) -> int:
    chosen = set(names)
    return sum(1 << bit for bit, name in enumerate(equipment.properties) if name in chosen)


def property_names(properties: int, equipment: Equipment) -> frozenset[str]:
    return frozenset(name for bit, name in enumerate(equipment.properties) if properties >> bit & 1)


@cache
def members(count: int) -> Flags:
    """(set, property): whether each set of `count` properties holds each one."""
    return (np.arange(1 << count)[:, None] >> np.arange(count) & 1).astype(np.bool_)


def packed(held: Flags) -> Sets:
    """The sets that rows of (..., property) flags stand for; the inverse of `members`."""
    return np.packbits(held, axis=-1, bitorder="little")[..., 0]


@cache
def overlaps(count: int) -> Flags:
    """(set, set): whether two sets have a property in common."""
    sets = np.arange(1 << count)
    common: Flags = (sets[:, None] & sets) > 0
    return common


def draw(weights: Floats, rng: np.random.Generator) -> Ints:
    """One index along the last axis for each row, in proportion to its weights."""
    totals = weights.cumsum(axis=-1)
    marks = rng.random((*totals.shape[:-1], 1)) * totals[..., -1:]
    drawn: Ints = (totals > marks).argmax(axis=-1)
    return drawn


def draw_evenly(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Systematic sampling: `count` indices, each as near to its due share as can be."""
    totals = weights.cumsum()
    drawn: Ints = totals.searchsorted((rng.random() + np.arange(count)) * (totals[-1] / count))
    return drawn


def log_sum(logs: Floats) -> Floats:
    """The logarithm of a sum along the last axis; SciPy's costs too much on small arrays."""
    top = logs.max(axis=-1)
    total: Floats = top + np.log(np.exp(logs - top[..., None]).sum(axis=-1))
    return total
