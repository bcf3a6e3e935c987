"""Which cells the MRL's patterns and regions name on a given board."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_

from games.errors import InputError
from games.grid import Grid
from nlu_nlg.mrl.descriptions import LINE_KINDS, MIDDLE, Place

STEPS = {"row": (1, 0), "column": (0, 1), "rising": (1, 1), "falling": (-1, 1)}
DIRECTIONS = {"line": tuple(STEPS), "diagonal": ("rising", "falling")} | {d: (d,) for d in STEPS}

# What the words mean in English. No reasoner sees these unless a teacher uses the word.
_SHAPES = {
    "diamond": ((1, 0), (0, 1), (2, 1), (1, 2)),
    "plus": ((1, 0), (0, 1), (1, 1), (2, 1), (1, 2)),
    "ell": ((0, 0), (1, 0), (0, 1), (0, 2)),
    "tee": ((0, 0), (1, 0), (2, 0), (1, 1)),
    "zigzag": ((0, 0), (1, 0), (1, 1), (2, 1)),
}


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


@lru_cache(1024)
def lines(grid: Grid, kind: str, length: int) -> tuple[int, ...]:
    """Every unbroken line of a length, in the directions that a kind of line stands for."""
    steps = (STEPS[direction] for direction in DIRECTIONS[kind])
    return tuple(
        mask for dx, dy in steps for mask in grid.fit((i * dx, i * dy) for i in range(length))
    )


def any_length(grid: Grid) -> range:
    return range(2, max(grid.columns, grid.rows) + 1)


def line_kind(grid: Grid, mask: int) -> str | None:
    """`row`, `column`, `rising` or `falling` if the cells are an unbroken line."""
    for kind, step in STEPS.items():
        if grid.direction(mask) == step and mask in lines(grid, kind, mask.bit_count()):
            return kind
    return None


def every_way(grid: Grid, mask: int) -> tuple[int, ...]:
    """Every placement of every orientation of a shape."""
    return tuple(moved for turned in grid.orientations(mask) for moved in grid.placements(turned))


def _lanes(index: int | str, count: int, kind: str) -> set[int]:
    if index == MIDDLE:
        return {(count - 1) // 2, count // 2}
    assert isinstance(index, int)
    if abs(index) > count:
        raise InputError(f"There is no {Place(kind, (index,))}: the board has {count} {kind}s.")
    return {index - 1 if index > 0 else count + index}


def _span(grid: Grid, first: str, last: str) -> int:
    (x0, y0), (x1, y1) = grid.position(grid.cell(first)), grid.position(grid.cell(last))
    steps = max(abs(x1 - x0), abs(y1 - y0), 1)
    if (x1 - x0) % steps or (y1 - y0) % steps:
        raise InputError(f"There is no straight line from {first} to {last}.")
    dx, dy = (x1 - x0) // steps, (y1 - y0) // steps
    return union(1 << grid.index(x0 + i * dx, y0 + i * dy) for i in range(steps + 1))


@lru_cache(4096)
def region(grid: Grid, place: Place) -> int:
    """The mask of a place that is in one spot on the board."""

    def rows(*indices: int | str) -> int:
        return union(grid.row(r) for index in indices for r in _lanes(index, grid.rows, "row"))

    def columns(*indices: int | str) -> int:
        return union(grid.column(c) for i in indices for c in _lanes(i, grid.columns, "column"))

    match place.kind, place.arguments:
        case "row", (index,):
            return rows(index)
        case "column", (index,):
            return columns(index)
        case "cells", names:
            return grid.mask(map(str, names))
        case "span", (first, last):
            return _span(grid, str(first), str(last))
        case "corners", _:
            return rows(1, -1) & columns(1, -1)
        case "corner", (height, side):
            return rows(-1 if height == "top" else 1) & columns(-1 if side == "right" else 1)
        case "centre", _:
            return rows(MIDDLE) & columns(MIDDLE)
        case "border", _:
            return rows(1, -1) | columns(1, -1)
        case "interior", _:
            return grid.full & ~(rows(1, -1) | columns(1, -1))
        case "half", (side,):
            lanes, count = (
                (rows, grid.rows) if side in ("top", "bottom") else (columns, grid.columns)
            )
            sign = -1 if side in ("top", "right") else 1
            return lanes(*(sign * number for number in range(1, count // 2 + 1)))
    raise InputError(f"{place} is not one region of the board.")


def is_general(place: Place) -> bool:
    """Whether a pattern speaks of every place where it fits."""
    return place.kind in ("block", *_SHAPES) or (place.kind in LINE_KINDS and not place.arguments)


def placements(grid: Grid, place: Place, lengths: Iterable[int]) -> tuple[int, ...]:
    """The cell sets that a pattern stands for. `lengths` are those of its lines."""
    if place.kind in LINE_KINDS:
        inside = region(grid, place) if place.arguments else grid.full
        found = (mask for length in lengths for mask in lines(grid, place.kind, length))
        return tuple(mask for mask in found if not mask & ~inside)
    if place.kind == "span":
        whole = region(grid, place)
        parts = (mask for length in lengths for mask in lines(grid, "line", length))
        return tuple(mask for mask in parts if not mask & ~whole) or (whole,)
    if place.kind == "block":
        width, height = (min(int(side), grid.size + 1) for side in place.arguments or (2, 2))
        sides = dict.fromkeys([(width, height), (height, width)])
        shapes = ([(x, y) for x in range(w) for y in range(h)] for w, h in sides)
        return tuple(mask for shape in shapes for mask in grid.fit(shape))
    if place.kind in _SHAPES:
        shape = _SHAPES[place.kind]
        fits = grid.fit(shape) or grid.fit((y, x) for x, y in shape)
        return every_way(grid, fits[0]) if fits else ()
    return (region(grid, place),)
