"""Shapes taken from the lesson, with their families of placements and possible exceptions.

A *family* is one orientation of a shape in all its placements. A *variant* is a family with one
exception or none. Variants are numbered: the whole family, then the irregular modes, then one for
each region of the board, then one for each single placement left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from dialogue.belief import priors
from dialogue.belief.arrays import Flags, Floats, Ints
from games.grid import Grid
from nlu_nlg.mrl import places
from nlu_nlg.mrl.descriptions import Place

Masks = NDArray[np.uint64]


@lru_cache(1 << 16)
def shape_of(grid: Grid, cells: int) -> int:
    """The one placement that stands for a shape, wherever it lies and however it is turned."""
    return _lowest_orientation(grid, grid.placements(cells)[0])


@lru_cache(1 << 14)
def _lowest_orientation(grid: Grid, cells: int) -> int:
    return min(grid.orientations(cells))


@lru_cache(1 << 14)
def placement_count(grid: Grid, shape: int) -> int:
    return sum(len(grid.placements(turned)) for turned in grid.orientations(shape))


@lru_cache(1 << 14)
def fits_inside(grid: Grid, shape: int, cells: int) -> bool:
    """Whether a shape, turned and moved as need be, lies within some cells."""
    if shape.bit_count() >= cells.bit_count():
        return shape == shape_of(grid, cells)
    return any(not placed & ~cells for placed in places.every_way(grid, shape))


def _region_groups(grid: Grid) -> Iterator[tuple[float, list[tuple[int, float]]]]:
    """Each kind of exception, as its prior and its weighed regions.

    A win must not lie wholly in a region, or must not touch it if its mask is negated.
    """
    lanes: list[tuple[int, float]] = []
    sides: list[tuple[int, float]] = []
    for lane, count in ((grid.row, grid.rows), (grid.column, grid.columns)):
        lanes += [(lane(i), (2.5 if i in (0, count - 1) else 1) / count) for i in range(count)]
        for cut in range(1, count):
            low = places.union(map(lane, range(cut)))
            weight = (2 if abs(2 * cut - count) <= 1 else 1) / count
            sides += [(low, weight), (grid.full & ~low, weight)]
    names = ("border", "interior", "corners", "centre")
    named = [(places.region(grid, Place(name)), 1.0) for name in names]
    cells = [(1 << cell, 1.0) for cell in range(grid.size)]

    def touching(regions: list[tuple[int, float]]) -> list[tuple[int, float]]:
        return [(-region, weight) for region, weight in regions]

    def outside(regions: list[tuple[int, float]]) -> list[tuple[int, float]]:
        return [(grid.full & ~region, weight) for region, weight in regions]

    yield 0.3, lanes
    yield 0.19, touching(lanes)
    yield 0.16, touching(cells)
    yield 0.09, sides
    yield 0.1, touching(sides)
    yield 0.06, named + outside(named[2:])
    yield 0.07, touching(named)
    yield 0.03, touching(outside(lanes))


@cache
def _regions(grid: Grid) -> tuple[Masks, Flags, Floats]:
    """Each region, whether touching it is enough to be left out, and the prior of that."""
    weights: dict[int, float] = {}
    for prior, regions in _region_groups(grid):
        total = sum(weight for _, weight in regions)
        for region, weight in regions:
            weights[region] = weights.get(region, 0.0) + prior * weight / total
    return (
        np.array([abs(region) for region in weights], dtype=np.uint64),
        np.array([region < 0 for region in weights]),
        np.array(list(weights.values())),
    )


@dataclass(frozen=True)
class Shape:
    """A shape's families, padded to one length with empty placements.

    Attributes:
        cells: (family, placement) masks.
        kept: (family, variant, placement): whether a variant keeps a placement.
        keeps: The same as numbers, with a column for keeping any placement and one of ones.
        own: (family, style, variant) priors for a family by itself.
        shared: (style, variant) priors of an exception to the whole shape. Column 0 is for none.
        components, chances: As `priors.orientation_prior` gives them.
    """

    cells: Masks
    kept: Flags
    keeps: Floats
    own: Floats
    shared: Floats
    components: Floats
    chances: Floats


@lru_cache(256)
def expand(grid: Grid, shape: int, properties: int) -> Shape:
    """All that the sampler needs to know of a shape, on pieces with so many properties."""
    orientations = grid.orientations(shape)
    families = [grid.placements(turned) for turned in orientations]
    width = max(map(len, families))
    cells = np.array([one + (0,) * (width - len(one)) for one in families], dtype=np.uint64)
    real = (cells > 0)[:, None]
    regions, touching, region_prior = _regions(grid)
    modes, _ = priors.irregular_modes(properties)
    met = cells[:, None] & regions[:, None]
    by_region = np.where(touching[:, None], met == 0, met != cells[:, None]) & real
    by_placement = ~np.eye(width, dtype=np.bool_) & real

    def changes(kept: Flags) -> Flags:
        changed: Flags = kept.any(axis=2) & (kept != real).any(axis=2)
        return changed

    def normalised(weights: Floats) -> Floats:
        shares: Floats = weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-12)
        return shares

    regular = np.hstack(
        [
            (1 - priors.ONE_PLACEMENT) * normalised(changes(by_region) * region_prior),
            priors.ONE_PLACEMENT * normalised(changes(by_placement).astype(np.float64)),
        ]
    )
    matters = (by_region != real).any(axis=(0, 2)) & by_region.any(axis=(0, 2))
    # Regions that are alike for this shape are one variant.
    seen: dict[bytes, int] = {}
    first = np.array([seen.setdefault(by_region[:, n].tobytes(), n) for n in range(len(regions))])
    distinct = np.unique(first[matters])
    merge = first[:, None] == distinct
    by_region = by_region[:, distinct]
    regular = np.hstack([regular[:, : len(regions)] @ merge, regular[:, len(regions) :]])
    kept = np.concatenate([real.repeat(1 + len(modes), axis=1), by_region, by_placement], axis=1)
    extra = np.stack([kept.any(axis=2), np.ones(kept.shape[:2])], axis=2)
    own = [_variant_prior(priors.OWN_IRREGULAR, modes, priors.OWN_REGULAR, one) for one in regular]
    shared = _variant_prior(
        priors.SHARED_IRREGULAR, modes, priors.SHARED_REGULAR, normalised(region_prior @ merge)
    )
    return Shape(
        cells,
        kept,
        np.concatenate([kept, extra], axis=2),
        np.array(own),
        shared,
        *priors.orientation_prior(grid, orientations),
    )


def _variant_prior(irregular: Floats, modes: Floats, regular: Floats, regions: Floats) -> Floats:
    exceptions = np.hstack([np.outer(irregular, modes), np.outer(regular, regions)])
    return np.hstack([1 - exceptions.sum(axis=1, keepdims=True), exceptions])


class Space:
    """The placements under consideration, numbered as *slots*, family by family.

    Attributes:
        cells: (slot,) masks, 0 where a slot only pads its family.
        family, shape: (slot,) numbers.
    """

    def __init__(self, blocks: Sequence[Masks]) -> None:
        self.cells: Masks = np.concatenate([np.zeros(0, np.uint64), *map(np.ravel, blocks)])
        widths = [block.shape[1] for block in blocks for _ in block]
        self.families = len(widths)
        self.family: Ints = np.repeat(np.arange(len(widths)), widths)
        self.shape: Ints = np.repeat(np.arange(len(blocks)), [block.size for block in blocks])
        self.real: Flags = self.cells > 0
        self.slots: dict[int, int] = {
            cells: slot for slot, cells in enumerate(self.cells.tolist()) if cells
        }
        self._smallest = min((cells.bit_count() for cells in self.slots), default=0)

    def inside(self, cells: int) -> list[int]:
        """The slots that lie within some cells."""
        if cells.bit_count() <= self._smallest:
            return [self.slots[cells]] if cells in self.slots else []
        within = (self.cells & np.uint64(cells) == self.cells) & self.real
        slots: list[int] = within.nonzero()[0].tolist()
        return slots


@lru_cache(256)
def space_of(grid: Grid, shapes: tuple[int, ...], properties: int) -> Space:
    return Space([expand(grid, shape, properties).cells for shape in shapes])


@lru_cache(256)
def nesting(space: Space) -> tuple[Ints, Ints, Ints]:
    """The slots that contain others, where each one's run of parts starts, and those parts."""
    wholes, starts, parts = [], [], list[int]()
    for cells, slot in space.slots.items():
        if inner := [part for part in space.inside(cells) if part != slot]:
            wholes.append(slot)
            starts.append(len(parts))
            parts += inner
    return np.array(wholes, np.intp), np.array(starts, np.intp), np.array(parts, np.intp)
