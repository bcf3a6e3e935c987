"""Where the MRL's moves and turns put a demonstration."""

from functools import lru_cache
from math import atan2, degrees

from games.grid import Grid, cells_of
from nlu_nlg.mrl.topics import Lane, Point

ANGLES = tuple(range(0, 360, 45))


def point_mask(grid: Grid, point: Point) -> int:
    """The mask of one point; 0 if it is off the board."""
    return grid.from_points([point]) or 0


def corner(grid: Grid, cells: int) -> Point:
    """The leftmost column and the lowest row of some cells."""
    columns, rows = zip(*grid.points(cells), strict=True)
    return Point(min(columns), min(rows))


@lru_cache(1 << 16)
def moved(grid: Grid, cells: int, target: Lane | Point) -> int | None:
    """The cells with their corner moved to `target`, or None if they leave the board."""
    start = corner(grid, cells)
    if isinstance(target, Lane):
        field = "column" if target.axis == "col" else "row"
        target = start._replace(**{field: target.index})
    return grid.shift(cells, target.column - start.column, target.row - start.row)


def pivot_cell(grid: Grid, cells: int, pivot: Point | None) -> int:
    """The piece that stays fixed: the one named, or the first."""
    return cells_of(cells)[0] if pivot is None else grid.index(*pivot)


def heading(grid: Grid, cells: int, pivot: int) -> int:
    """The angle from the pivot to the far end of a straight shape; 0 for any other shape."""
    if grid.direction(cells) is None:
        return 0
    x0, y0 = grid.position(pivot)
    x, y = max(grid.points(cells), key=lambda p: (abs(p[0] - x0) + abs(p[1] - y0), p))
    return round(degrees(atan2(y - y0, x - x0))) % 360


@lru_cache(1 << 16)
def rotated(grid: Grid, cells: int, pivot: Point | None, angle: int) -> int | None:
    """The cells turned to the heading `angle`, or None if they cannot be."""
    fixed = pivot_cell(grid, cells, pivot)
    return grid.turn(cells, fixed, angle - heading(grid, cells, fixed))
