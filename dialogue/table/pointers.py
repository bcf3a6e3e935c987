"""What the arrow keys move: a cursor on the board, or a choice among a few texts."""

from collections.abc import Callable, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from games.drawing import draw_board, legend, letters
from games.equipment import Equipment
from games.grid import Grid


def step(grid: Grid, cell: int, dx: int, dy: int) -> int:
    """The neighbouring cell, or the same one at an edge."""
    return (grid.shift(1 << cell, dx, dy) or 1 << cell).bit_length() - 1


class CellPointer:
    """A cursor that appears at the first key, and types the name of its cell.

    With `landings`, the cells where a dropped piece can land, it visits only those.
    """

    def __init__(
        self,
        grid: Grid,
        draw: Callable[[int | None], RenderableType],
        start: int,
        landings: Sequence[int] = (),
    ) -> None:
        self._grid, self._draw, self._start = grid, draw, start
        self._landings = sorted(landings, key=grid.position)
        self._cell: int | None = None

    def picture(self) -> RenderableType:
        return self._draw(self._cell)

    def move(self, dx: int, dy: int) -> str:
        grid = self._grid
        if self._landings:
            column = grid.position(self._start)[0]
            nearest = min(self._landings, key=lambda cell: abs(grid.position(cell)[0] - column))
            index = self._landings.index(nearest if self._cell is None else self._cell)
            index += 0 if self._cell is None else dx
            self._cell = self._landings[index % len(self._landings)]
        else:
            self._cell = self._start if self._cell is None else step(grid, self._cell, dx, dy)
        return grid.name(self._cell)


class ListPointer:
    """Goes round some texts under a fixed picture."""

    def __init__(self, picture: RenderableType, options: Sequence[str]) -> None:
        self._picture, self._options = picture, options
        self._index: int | None = None

    def picture(self) -> RenderableType:
        return self._picture

    def move(self, dx: int, dy: int) -> str:
        self._index = 0 if self._index is None else (self._index + dx - dy) % len(self._options)
        return self._options[self._index]


class BoardPicker:
    """A demonstration being laid out. A piece has only the values that the person gives it."""

    def __init__(self, equipment: Equipment) -> None:
        self.equipment = equipment
        self.pieces: dict[int, dict[str, str]] = {}
        self.cursor = 0
        self._brush = dict(equipment.pieces[0]) if equipment.owned else {}

    def move(self, dx: int, dy: int) -> None:
        """Move the cursor."""
        self.cursor = step(self.equipment.grid, self.cursor, dx, dy)

    def toggle(self) -> None:
        """Put down a piece like the last one, or take away the piece that is there."""
        if self.pieces.pop(self.cursor, None) is None:
            self.pieces[self.cursor] = dict(self._brush)

    def press(self, letter: str) -> None:
        """Give the piece under the cursor the value with this letter, or take it back."""
        for name, values in self.equipment.properties.items():
            for value in values:
                if letters(self.equipment)[value] != letter.upper():
                    continue
                piece = self.pieces.setdefault(self.cursor, {})
                if piece.pop(name, None) != value or self.equipment.owned:
                    piece[name] = value
                self._brush = dict(piece)

    def picture(self) -> RenderableType:
        """The board, and what the keys do."""
        width = len(self.equipment.properties)
        return Group(
            draw_board(self.equipment, self.pieces, cursor=self.cursor, width=width),
            Text("Arrows move. Space puts down or takes away a piece."),
            Text.assemble("A letter says what it is: ", legend(self.equipment), "."),
            Text("Enter shows me the board, and Esc goes back to typing."),
        )
