"""Where the win may be on a whole board, which can hold pieces that are no part of it."""

from collections.abc import Iterable, Iterator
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
_BARE = np.log([0.995, 0.02])
_CROWDED = np.log([0.005, 0.98])
_FEW_EXTRAS = 3
_PLAYED_ON = -1.2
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


def further_win(demonstration: Demonstration, cells: int) -> float:
    """The log chance of a second win beside the one on `cells`.

    A few extra pieces are put down at random, but many are a game, which ended at its first win.
    """
    return _PLAYED_ON * ((demonstration.cells & ~cells).bit_count() > _FEW_EXTRAS)


def misfit(demonstration: Demonstration, equipment: Equipment) -> Floats:
    """(habit,): the log chance of the cells if they were drawn at random, and hold no win."""
    return np.full(2, -log(comb(equipment.grid.size, demonstration.cells.bit_count())))


def shared_on(demonstration: Demonstration, cells: int, equipment: Equipment) -> frozenset[str]:
    """The properties by which a part of a demonstration could be its win."""
    if cells == demonstration.cells:
        return demonstration.shared or frozenset(
            () if demonstration.whole else equipment.properties
        )
    if not demonstration.whole:
        return frozenset()
    return agreement(demonstration.pieces, cells, equipment.properties)


def is_played(demonstration: Demonstration) -> bool:
    """Whether it has so many pieces that not all of its compact parts can be considered."""
    return demonstration.whole and demonstration.cells.bit_count() > 3 + _FEW_EXTRAS


def likely_parts(
    demonstration: Demonstration, equipment: Equipment, known: Iterable[int] = ()
) -> list[int]:
    """The sets of cells that may be a demonstration's win, given some shapes that are known."""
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
    for shape in known:
        placed = places.every_way(grid, shape)
        parts += (part for part in placed if any(not part & ~group for group in alike))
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
