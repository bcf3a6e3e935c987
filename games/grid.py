"""Board geometry. A cell is `row * columns + column`, and a set of cells is a bit mask."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from string import ascii_lowercase

from games.errors import InputError
from games.files import quoted

MAX_CELLS = 64
MAX_COLUMNS = 26

Point = tuple[int, int]

_COMPASS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_CELL_NAME = re.compile(r"([a-z])([0-9]{1,3})")
_CACHED = 1 << 16


@lru_cache(_CACHED)
def cells_of(mask: int) -> tuple[int, ...]:
    """The cells in a mask, in rising order."""
    return tuple(cell for cell in range(mask.bit_length()) if mask >> cell & 1)


@dataclass(frozen=True)
class Grid:
    """A rectangular board whose bottom-left cell, a1, is cell 0."""

    columns: int
    rows: int

    def __post_init__(self) -> None:
        if min(self.columns, self.rows) < 1:
            raise InputError("A board needs at least one column and one row.")
        if self.size > MAX_CELLS or self.columns > MAX_COLUMNS:
            raise InputError(
                f"A board of {self.columns} columns and {self.rows} rows is past the limit of "
                f"{MAX_CELLS} cells and {MAX_COLUMNS} columns."
            )

    @cached_property
    def size(self) -> int:
        """The number of cells."""
        return self.columns * self.rows

    @cached_property
    def full(self) -> int:
        """The mask of all cells."""
        return (1 << self.size) - 1

    def index(self, column: int, row: int) -> int:
        """The cell at a column and a row, both counted from 0."""
        return row * self.columns + column

    def position(self, cell: int) -> Point:
        """The column and the row of a cell."""
        return cell % self.columns, cell // self.columns

    def name(self, cell: int) -> str:
        """The cell's name, as in chess."""
        return f"{ascii_lowercase[cell % self.columns]}{cell // self.columns + 1}"

    def cell(self, name: str) -> int:
        """The cell that a name means, in either letter case."""
        if match := _CELL_NAME.fullmatch(name.strip().lower()):
            column, row = ascii_lowercase.index(match[1]), int(match[2]) - 1
            if column < self.columns and 0 <= row < self.rows:
                return self.index(column, row)
        raise InputError(
            f"There is no cell {quoted(name)}: the board runs from a1 to "
            f"{self.name(self.size - 1)}."
        )

    def mask(self, names: Iterable[str]) -> int:
        """The mask of the named cells, each of which may be named once."""
        mask = 0
        for name in names:
            cell = self.cell(name)
            if mask >> cell & 1:
                raise InputError(f"The cell {self.name(cell)} is named twice.")
            mask |= 1 << cell
        return mask

    def names(self, mask: int) -> list[str]:
        """The names of a mask's cells, by column and then by row."""
        return [self.name(cell) for cell in sorted(cells_of(mask), key=self.position)]

    def row(self, row: int) -> int:
        """The mask of a row, counted from 0 at the bottom."""
        return ((1 << self.columns) - 1) << row * self.columns

    def column(self, column: int) -> int:
        """The mask of a column, counted from 0 at the left."""
        return self.full // self.row(0) << column

    def points(self, mask: int) -> tuple[Point, ...]:
        """The (column, row) of each cell, in the order of `cells_of`."""
        return _points(self.columns, mask)

    def from_points(self, points: Iterable[Point]) -> int | None:
        """The mask of some (column, row) pairs, or None if one is off the board."""
        mask = 0
        for column, row in points:
            if not (0 <= column < self.columns and 0 <= row < self.rows):
                return None
            mask |= 1 << row * self.columns + column
        return mask

    def shift(self, mask: int, dx: int, dy: int) -> int | None:
        """The mask moved right by `dx` and up by `dy`, or None if it leaves the board."""
        return self.from_points((x + dx, y + dy) for x, y in self.points(mask))

    def placements(self, mask: int) -> tuple[int, ...]:
        """Every translation of a mask that fits, itself included, lowest first."""
        return _placements(self.columns, self.rows, mask)

    def fit(self, points: Iterable[Point]) -> tuple[int, ...]:
        """Every placement of the shape that some offsets describe, lowest first."""
        shape = list(points)
        if not shape:
            return ()
        xs, ys = zip(*shape, strict=True)
        left, bottom = min(xs), min(ys)
        lowest = self.from_points((x - left, y - bottom) for x, y in shape)
        if lowest is None:
            return ()
        return tuple(
            lowest << self.index(dx, dy)
            for dy in range(self.rows - max(ys) + bottom)
            for dx in range(self.columns - max(xs) + left)
        )

    def direction(self, mask: int) -> Point | None:
        """The step along the row, column or diagonal that holds all of two or more cells."""
        points = self.points(mask)
        if len(points) < 2:
            return None
        x0, y0 = points[0]
        for dx, dy in _COMPASS[:4]:
            if all((x - x0) * dy == (y - y0) * dx for x, y in points):
                return dx, dy
        return None

    def orientations(self, mask: int) -> tuple[int, ...]:
        """The lowest placement of each rotation and reflection that fits, its own first.

        A straight shape also turns by 45 degrees.
        """
        return _orientations(self, mask)

    def turn(self, mask: int, pivot: int, degrees: int) -> int | None:
        """The mask turned anticlockwise about the cell `pivot`.

        None if it leaves the board, or if the angle is not a multiple of 90 degrees (of 45, for
        a straight shape in line with the pivot).
        """
        return _turn(self, mask, pivot, degrees)


@lru_cache(_CACHED)
def _points(columns: int, mask: int) -> tuple[Point, ...]:
    return tuple((cell % columns, cell // columns) for cell in cells_of(mask))


@lru_cache(_CACHED)
def _placements(columns: int, rows: int, mask: int) -> tuple[int, ...]:
    return Grid(columns, rows).fit(_points(columns, mask))


def _turned_offsets(grid: Grid, mask: int, pivot: int, degrees: int) -> list[Point]:
    """Where each cell lands relative to the pivot; empty if the shape cannot turn so."""
    px, py = grid.position(pivot)
    offsets = [(x - px, y - py) for x, y in grid.points(mask)]
    eighths, rest = divmod(degrees % 360, 45)
    if rest:
        return []
    if eighths % 2 == 0:
        for _ in range(eighths // 2):
            offsets = [(-y, x) for x, y in offsets]
        return offsets
    if (step := grid.direction(mask | 1 << pivot)) is None:
        return []
    dx, dy = _COMPASS[(_COMPASS.index(step) + eighths) % 8]
    distances = [x * step[0] or y * step[1] for x, y in offsets]
    return [(distance * dx, distance * dy) for distance in distances]


@lru_cache(_CACHED)
def _turn(grid: Grid, mask: int, pivot: int, degrees: int) -> int | None:
    px, py = grid.position(pivot)
    offsets = _turned_offsets(grid, mask, pivot, degrees)
    return grid.from_points((px + x, py + y) for x, y in offsets) or None


@lru_cache(_CACHED)
def _orientations(grid: Grid, mask: int) -> tuple[int, ...]:
    pivot = mask.bit_length() - 1
    shapes = [_turned_offsets(grid, mask, pivot, degrees) for degrees in range(0, 360, 45)]
    shapes += [[(-x, y) for x, y in shape] for shape in shapes]
    return tuple(dict.fromkeys(fits[0] for shape in shapes if (fits := grid.fit(shape))))
