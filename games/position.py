"""Positions and the moves that the equipment allows. Who has won is the referee's business."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from games.equipment import Equipment
from games.errors import IllegalMoveError
from games.grid import Grid, cells_of

REPETITIONS_TO_DRAW = 3
THREAT_SIZE = 3


class Move(NamedTuple):
    """One action. Where the opponent picks, placing a piece and handing one over are two.

    Attributes:
        cell: Where a piece lands; None when one is handed over.
        piece: A shared piece's index in `Equipment.pieces`, or a nested piece's size from 0.
            None if the player has no choice of piece.
        source: The cell that a nested piece is lifted from; None if it comes from the reserve.
    """

    cell: int | None = None
    piece: int | None = None
    source: int | None = None


@cache
def planes_of(equipment: Equipment) -> tuple[tuple[str, str], ...]:
    """The (property, value) that each of a position's `planes` stands for."""
    return tuple((name, value) for name, values in equipment.properties.items() for value in values)


@cache
def planes_by_piece(equipment: Equipment) -> tuple[int, ...]:
    """For each of `Equipment.pieces`, the mask of the planes that it shows on."""
    planes = planes_of(equipment)
    return tuple(sum(1 << planes.index(item) for item in p.items()) for p in equipment.pieces)


@cache
def long_lines(grid: Grid) -> tuple[int, ...]:
    """The rows, the columns and, on a square board, the two long diagonals."""
    lines = [*map(grid.row, range(grid.rows)), *map(grid.column, range(grid.columns))]
    if grid.rows == grid.columns:
        lines.append(sum(1 << grid.index(i, i) for i in range(grid.rows)))
        lines.append(sum(1 << grid.index(i, grid.rows - 1 - i) for i in range(grid.rows)))
    return tuple(lines)


@dataclass(slots=True, eq=False, repr=False)
class Position:
    """A moment of a game, with the way back to its start. Moves make new positions.

    Attributes:
        planes: For each of `planes_of`, the cells whose visible piece has that value.
        player: Who acts next, 0 or 1.
        supply: A mask of the shared pieces that can still be picked.
        held: The piece that was handed to `player`.
        layers: The cells of nested pieces, covered or not, at `player * sizes + size`.
    """

    equipment: Equipment
    planes: tuple[int, ...]
    occupied: int = 0
    player: int = 0
    supply: int = 0
    held: int | None = None
    layers: tuple[int, ...] = ()
    last: Move | None = None
    previous: "Position | None" = None

    @classmethod
    def start(cls, equipment: Equipment) -> "Position":
        """The empty board. The first player is 0, who begins by picking if the opponent picks."""
        return cls(
            equipment,
            planes=(0,) * len(planes_of(equipment)),
            supply=0 if equipment.owned else (1 << len(equipment.pieces)) - 1,
            layers=(0,) * (2 * equipment.sizes if equipment.covers else 0),
        )

    @property
    def picking(self) -> bool:
        """Whether the next move hands a piece to the opponent."""
        return self.equipment.opponent_picks and self.held is None

    def landings(self) -> int:
        """The empty cells where a piece can come to rest."""
        grid = self.equipment.grid
        empty = grid.full & ~self.occupied
        if self.equipment.gravity:
            return empty & (self.occupied << grid.columns | grid.row(0))
        return empty

    def moves(self) -> list[Move]:
        """Every move that the equipment allows, whether or not somebody has won."""
        return list(self.each_move())

    def each_move(self) -> Iterable[Move]:
        """The same as `moves`, made one at a time where there can be thousands."""
        if self.layers:
            return self._nested_moves()
        cells = cells_of(self.landings())
        if self.equipment.owned or self.held is not None:
            return [Move(cell) for cell in cells]
        if self.picking:
            return [Move(None, piece) for piece in cells_of(self.supply)] if cells else []
        return (Move(cell, piece) for cell in cells for piece in cells_of(self.supply))

    def can_move(self) -> bool:
        """Whether `moves` has any, found quickly."""
        if self.layers:
            return bool(self.landings() and self.planes[self.player]) or bool(self.moves())
        has_piece = self.equipment.owned or self.held is not None or self.supply != 0
        return has_piece and self.occupied != self.equipment.grid.full

    def play(self, move: Move) -> "Position":
        """The position after a move, which is checked first."""
        if move not in self.moves():
            raise IllegalMoveError(f"{move} is not possible here.")
        return self.after(move)

    def after(self, move: Move) -> "Position":
        """The position after one of `moves`."""
        equipment, supply, other = self.equipment, self.supply, 1 - self.player
        if move.piece is not None and equipment.distinct:
            supply &= ~(1 << move.piece)
        if move.cell is None:
            return Position(
                equipment, self.planes, self.occupied, other, supply, move.piece, (), move, self
            )
        bit = 1 << move.cell
        if self.layers:
            return self._after_nested(move, bit)
        piece = move.piece if self.held is None else self.held
        shows_on = 1 << self.player if piece is None else planes_by_piece(equipment)[piece]
        planes = tuple([p | bit if shows_on >> i & 1 else p for i, p in enumerate(self.planes)])
        player = self.player if equipment.opponent_picks else other
        return Position(
            equipment, planes, self.occupied | bit, player, supply, None, (), move, self
        )

    def history(self) -> list["Position"]:
        """Every position of the game, from the start to this one."""
        positions = [self]
        while earlier := positions[-1].previous:
            positions.append(earlier)
        return positions[::-1]

    def repetitions(self) -> int:
        """How often this position has occurred with this player to move, this time included."""
        count, position = 1, self
        while position.previous and position.last and position.last.source is not None:
            position = position.previous
            count += position.player == self.player and position.layers == self.layers
        return count

    def pieces(self) -> dict[int, dict[str, str]]:
        """The visible piece on each cell. A nested one also has its `size`, from "1"."""
        pieces: dict[int, dict[str, str]] = {cell: {} for cell in cells_of(self.occupied)}
        for (name, value), plane in zip(planes_of(self.equipment), self.planes, strict=True):
            for cell in cells_of(plane):
                pieces[cell][name] = value
        for cell in pieces if self.layers else ():
            pieces[cell]["size"] = str(self.top_size(cell) + 1)
        return pieces

    def top_size(self, cell: int) -> int:
        """The size of the visible nested piece on a cell, from 0; -1 if there is none."""
        sizes = self.equipment.sizes
        return max((i % sizes for i, x in enumerate(self.layers) if x >> cell & 1), default=-1)

    def reserve(self, player: int) -> list[int]:
        """The size on top of each of a player's stacks that has pieces left, largest first."""
        sizes = self.equipment.sizes
        played = [layer.bit_count() for layer in self.layers[player * sizes :][:sizes]]
        played.append(self.equipment.stacks)
        return [s for s in reversed(range(sizes)) for _ in range(played[s + 1] - played[s])]

    def _nested_moves(self) -> list[Move]:
        grid, sizes = self.equipment.grid, self.equipment.sizes
        theirs = self.planes[1 - self.player]
        open_to_reserve = grid.full & ~self.occupied
        for line in long_lines(grid):
            if (line & theirs).bit_count() >= THREAT_SIZE:
                open_to_reserve |= line & theirs
        reserve, too_big = self.reserve(self.player), 0
        moves: list[Move] = []
        for size in reversed(range(sizes)):
            movable = self.layers[self.player * sizes + size] & ~too_big
            too_big |= self.layers[size] | self.layers[sizes + size]
            if size in reserve:
                moves += [Move(cell, size) for cell in cells_of(open_to_reserve & ~too_big)]
            targets = cells_of(grid.full & ~too_big)
            moves += [Move(cell, size, source) for source in cells_of(movable) for cell in targets]
        return moves

    def _after_nested(self, move: Move, bit: int) -> "Position":
        sizes, layers = self.equipment.sizes, list(self.layers)
        lifted = 0 if move.source is None else 1 << move.source
        layers[self.player * sizes + (move.piece or 0)] ^= bit | lifted
        first = second = 0
        for size in range(sizes):
            first = first & ~layers[sizes + size] | layers[size]
            second = second & ~layers[size] | layers[sizes + size]
        planes, other = (first, second), 1 - self.player
        return Position(
            self.equipment, planes, first | second, other, 0, None, tuple(layers), move, self
        )
