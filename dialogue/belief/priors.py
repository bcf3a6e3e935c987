"""What the belief expects of a game before it hears anything. No shape is listed here.

Most numbers come in threes, one for each style of game. A *symmetric* game treats all orientations,
places and properties alike; a *house* game varies them in ways that are easy to say; a *wild* game
need not.
"""

from functools import cache, lru_cache
from math import comb, prod

import numpy as np

from dialogue.belief.arrays import Floats, members
from games.grid import Grid
from nlu_nlg.mrl import places

STYLES = np.array([0.07, 0.6, 0.33])

# How many unbroken lines, and how many other shapes, a game has; each further one is rarer still.
_LINES = np.array([[0.03, 0.02, 0.45], [0.96, 0.97, 0.53], [0.01, 0.01, 0.02]])
_OTHERS = np.array(
    [[0.8, 0.63, 0.06], [0.18, 0.35, 0.54], [0.018, 0.018, 0.33], [0.002, 0.002, 0.07]]
)
_FURTHER = 0.2
_SIZES = {2: 0.01, 3: 0.3, 4: 0.53, 5: 0.13}
_POLYOMINOES = {2: 2, 3: 6, 4: 19, 5: 63, 6: 216}
_SPREAD = {2: 0.1, 3: 0.57, 4: 0.3}
_SYMMETRIC, _CONNECTED, _SCATTERED = np.array(
    [[0.7, 0.64, 0.04], [0.25, 0.3, 0.36], [0.05, 0.06, 0.6]]
)
_SYMMETRIC_SHAPES = 3

# The placements of a shape that is still unseen, for each cell of the board.
_UNSEEN_SIZES = np.array([0.0, 0.25, 0.6, 1.4, 3.0])
_UNSEEN_LINE = np.array([0.0, 0.2, 0.45, 0.3, 0.05])
_UNSEEN_OTHER = np.array([[0.25, 0.15, 0.35, 0.1, 0.15]] * 2 + [[0.02, 0.15, 0.28, 0.33, 0.22]])

_ALL_PROPERTIES = np.array([[0.95], [0.12], [0.12]])
SHAPE_HAS_OWN_PROPERTIES = 0.035
FAMILY_HAS_OWN_PROPERTIES = 0.02

# Exceptions, for one family alone and for all the families of a shape.
OWN_REGULAR = np.array([0.003, 0.06, 0.04])
OWN_IRREGULAR = np.array([0.0003, 0.003, 0.1])
SHARED_REGULAR = np.array([0.01, 0.1, 0.08])
SHARED_IRREGULAR = np.array([0.0005, 0.005, 0.36])
ONE_PLACEMENT = 0.2

DROP_RATES = np.array([0.08, 0.2, 0.4, 0.8])
_DROP_WEIGHTS = (0.36, 0.36, 0.2, 0.08)
# The chances that one property is dropped from a placement, and that one is added to it.
_PAIR_RATES = ((0.1, 0.0), (0.3, 0.1))
_PAIR_WEIGHTS = (0.2, 0.02)


@cache
def property_sets(count: int) -> Floats:
    """(style, non-empty set): the prior of a game's properties. All of them, or any number."""
    sizes = members(count)[1:].sum(axis=1)
    prior: Floats = (1 - _ALL_PROPERTIES) / [count * comb(count, size) for size in sizes]
    prior[:, -1:] += _ALL_PROPERTIES
    return prior


@cache
def own_property_sets(count: int) -> Floats:
    """(non-empty set,): the prior for a shape or family that departs from the game's properties."""
    prior: Floats = property_sets(count)[-1]
    return prior


@cache
def irregular_modes(count: int) -> tuple[Floats, Floats]:
    """The ways in which placements may each depart from their family by chance.

    Returns:
        (mode,) priors, and (the placement's set, mode, the family's non-empty set) chances. The
        first modes drop whole placements. The last gives every rulebook some probability.
    """
    held, same = members(count), np.eye(1 << count)[:, 1:]
    absent = (np.arange(1 << count) == 0)[:, None]
    chances = [(1 - rate) * same + rate * absent for rate in DROP_RATES]
    weights = list(_DROP_WEIGHTS)
    if count > 1:
        for dropped, added in _PAIR_RATES:
            kept = np.where(held[1:], 1 - dropped, added)
            chances.append(np.where(held[:, None], kept, 1 - kept).prod(axis=2))
        weights += _PAIR_WEIGHTS
    return np.array(weights) / sum(weights), np.stack(chances, axis=1)


@lru_cache(1 << 14)
def is_line(grid: Grid, shape: int) -> bool:
    return places.line_kind(grid, shape) is not None


def spread(grid: Grid, cells: int) -> int:
    """The side of the smallest square that holds some cells."""
    columns, rows = zip(*grid.points(cells), strict=True)
    return int(max(max(columns) - min(columns), max(rows) - min(rows))) + 1


def _is_connected(grid: Grid, shape: int) -> bool:
    left = set(grid.points(shape))
    frontier = [left.pop()]
    while frontier:
        x, y = frontier.pop()
        beside = left & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
        left -= beside
        frontier += beside
    return not left


@lru_cache(1 << 14)
def shape_prior(grid: Grid, shape: int) -> Floats:
    """(style,): how likely a shape is among lines, or among the rest. Simpler ones are likelier."""
    size, turns = shape.bit_count(), len(grid.orientations(shape))
    of_size = _SIZES.get(size, 0.02 * 0.5 ** abs(size - 6))
    if is_line(grid, shape):
        return np.full(len(STYLES), of_size)
    side = spread(grid, shape)
    of_side = _SPREAD.get(side, 0.02 * 0.5 ** abs(side - 5))
    prior = _SCATTERED * of_side * min(1.0, 1.5 * turns / comb(side * side, size))
    if _is_connected(grid, shape):
        prior = prior + _CONNECTED * turns / _POLYOMINOES.get(size, 2.5**size)
    if turns == 1:
        prior = prior + _SYMMETRIC / _SYMMETRIC_SHAPES
    weighed: Floats = of_size * prior
    return weighed


def _count_prior(table: Floats, count: int) -> Floats:
    """The prior of a count, times the orders in which that many shapes can be drawn."""
    last = min(count, len(table) - 1)
    prior: Floats = table[last] * _FURTHER ** (count - last) * np.prod(np.arange(1.0, count + 1))
    return prior


def shapes_prior(grid: Grid, shapes: tuple[int, ...]) -> Floats:
    """(style, unseen): the prior of these shapes, with none or one more of each `unseen_sizes`."""
    lines = sum(is_line(grid, shape) for shape in shapes)
    seen = prod((shape_prior(grid, shape) for shape in shapes), start=STYLES)
    return _counts_prior(lines, len(shapes) - lines) * seen[:, None]


@cache
def _counts_prior(lines: int, others: int) -> Floats:
    def exactly(lines: int, others: int) -> Floats:
        return (_count_prior(_LINES, lines) * _count_prior(_OTHERS, others))[:, None]

    unseen = exactly(lines + 1, others) * _UNSEEN_LINE + exactly(lines, others + 1) * _UNSEEN_OTHER
    return np.hstack([exactly(lines, others), unseen])


@cache
def unseen_sizes(grid: Grid) -> Floats:
    """The numbers of placements that an unseen shape may have, after 0 for no such shape."""
    return np.concatenate([[0.0], np.maximum(np.round(_UNSEEN_SIZES * grid.size), 1)])


def orientation_prior(grid: Grid, orientations: tuple[int, ...]) -> tuple[Floats, Floats]:
    """A mixture over which orientations of a shape win, given that some do.

    Returns:
        (component, style) weights, and (component, orientation) chances of winning.
    """
    count = len(orientations)
    slanted = np.array([grid.direction(cells) in ((1, 1), (-1, 1)) for cells in orientations])
    parts: list[tuple[tuple[float, ...], Floats]]
    if count == 1:
        parts = [((1.0, 1.0, 1.0), np.ones(1))]
    elif grid.direction(orientations[0]) and 0 < slanted.sum() < count:
        parts = [
            ((0.95, 0.14, 0.17), np.ones(count)),
            ((0.02, 0.69, 0.7), np.full(count, 0.68)),
            ((0.0, 0.1, 0.08), np.where(slanted, 1.0, 0.7)),
            ((0.03, 0.07, 0.05), np.where(slanted, 0.0, 0.8)),
        ]
    else:
        parts = [
            ((0.98, 0.8, 0.5), np.ones(count)),
            ((0.01, 0.14, 0.42), np.full(count, 0.63)),
            ((0.01, 0.06, 0.08), np.full(count, 0.2)),
        ]
    weights, chances = (np.array(column) for column in zip(*parts, strict=True))
    return weights / (1 - (1 - chances).prod(axis=1))[:, None], chances
