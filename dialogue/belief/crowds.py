"""Where the win may be on a whole board, which can hold pieces that are no part of it."""

from collections.abc import Iterator
from itertools import combinations
from math import comb, log, perm

import numpy as np

from dialogue.belief.arrays import Floats
from dialogue.belief.priors import spread
from dialogue.evidence import Demonstration
from dialogue.questions import agreement
from games.equipment import Equipment
from games.grid import Grid, cells_of
from nlu_nlg.mrl import places

# A teacher either shows bare wins or crowds its boards. These pairs are in that order.
HABITS = np.log([0.78, 0.22])
_BARE = np.log([0.995, 0.08])
_CROWDED = np.log([0.005, 0.92])
_FEW_EXTRAS = 3
_SMALL_GROUP = 8
_WIDEST_PART = 4
_MOST_PARTS = 160


def fit(demonstration: Demonstration, cells: int, equipment: Equipment) -> Floats:
    """(habit,): the log chance of the board if its win is on `cells`, against random pieces."""
    if not demonstration.whole:
        return np.zeros(2)
    size, extras = cells.bit_count(), (demonstration.cells & ~cells).bit_count()
    kinds = len(equipment.pieces)
    values = min(map(len, equipment.properties.values()))
    alike = (size - 1) * log(values)
    if equipment.distinct and size <= kinds // values:
        alike = log(perm(kinds, size) / perm(kinds // values, size) / values)
    if not extras:
        return _BARE + alike
    number = log(0.3 if extras <= _FEW_EXTRAS else 0.01)
    return _CROWDED + alike + number - log(comb(equipment.grid.size - size, extras))


def shared_on(demonstration: Demonstration, cells: int, equipment: Equipment) -> frozenset[str]:
    """The properties by which a part of a demonstration could be its win."""
    if cells == demonstration.cells:
        return demonstration.shared or frozenset(
            () if demonstration.whole else equipment.properties
        )
    if not demonstration.whole:
        return frozenset()
    return agreement(demonstration.pieces, cells, equipment.properties)


def likely_parts(demonstration: Demonstration, equipment: Equipment) -> list[int]:
    """The sets of cells that are worth considering as the demonstration's win."""
    whole = demonstration.cells
    parts = [whole] if shared_on(demonstration, whole, equipment) else []
    if not demonstration.whole:
        return parts
    groups: dict[tuple[str, str], int] = {}
    for cell, piece in sorted(demonstration.pieces.items()):
        for name in equipment.properties:
            groups[name, piece[name]] = groups.get((name, piece[name]), 0) | 1 << cell
    alike = [group for group in dict.fromkeys(groups.values()) if group.bit_count() > 2]
    grid = equipment.grid
    for length in places.any_length(grid)[1:]:
        if long_enough := [group for group in alike if group.bit_count() >= length]:
            lines = (line for line in places.lines(grid, "line", length) if not line & ~whole)
            parts += (line for line in lines if any(not line & ~group for group in long_enough))
    for group in alike:
        parts += _compact_parts(grid, group, max(3, whole.bit_count() - _FEW_EXTRAS))
    if not parts:
        parts += (part for group in alike for part in _compact_parts(grid, group, 3))
    return list(dict.fromkeys(parts))[:_MOST_PARTS]


def _compact_parts(grid: Grid, group: int, smallest: int) -> Iterator[int]:
    """Parts of a group of like pieces. A large group is searched one neighbourhood at a time."""
    if group.bit_count() <= _SMALL_GROUP:
        if group.bit_count() >= smallest:
            yield group
        neighbourhoods = [group]
        sizes = range(min(group.bit_count(), 6), smallest - 1, -1)
    else:
        windows = grid.fit((x, y) for x in range(2) for y in range(2))
        neighbourhoods = [window & group for window in windows]
        sizes = range(4, 2, -1)
    for size in sizes:
        for near in neighbourhoods:
            for cells in combinations(cells_of(near), size):
                part = sum(1 << cell for cell in cells)
                if spread(grid, part) <= _WIDEST_PART:
                    yield part
