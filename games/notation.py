"""Moves as people type them: `b2`, a column, `LTRO` or its values, `4b2`, `a1-b2`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_lowercase

from games.drawing import letters, piece_code
from games.equipment import Equipment
from games.errors import AmbiguousMoveError, IllegalMoveError, InputError, UnreadableMoveError
from games.files import quoted
from games.grid import Grid, cells_of
from games.position import Move, Position

_MAX_LENGTH = 200
_TOKEN = re.compile(r"[a-z][0-9]{1,3}|[a-z]+|[0-9]{1,3}|[^\s,.!>@:'-]")
_FILLER = re.compile(
    "and|at|cell|col|column|drop|from|give|go|in|into|it|ll|move|my|on|one|onto|piece|place|play"
    "|please|put|size|take|the|to|you"
)


@dataclass
class _Wish:
    """What a text says about a move. It may leave things open."""

    names: list[str] = field(default_factory=list)
    cells: list[int] = field(default_factory=list)
    column: int | None = None
    size: int | None = None
    values: set[str] = field(default_factory=set)


def write_move(equipment: Equipment, move: Move) -> str:
    """The move as one word that `read_move` reads back. With gravity, a column is its number."""
    grid = equipment.grid
    piece = "" if move.piece is None or equipment.owned else _code(equipment, move.piece)
    if move.cell is None:
        return piece
    place = str(grid.position(move.cell)[0] + 1) if equipment.gravity else grid.name(move.cell)
    if move.source is not None:
        return f"{grid.name(move.source)}-{place}"
    if equipment.covers:
        return f"{(move.piece or 0) + 1}{place}"
    return f"{piece}@{place}" if piece else place


def move_help(position: Position) -> str:
    """A sentence on how to type the next move."""
    equipment, grid = position.equipment, position.equipment.grid
    if equipment.covers:
        first, last = grid.name(0), grid.name(grid.size - 1)
        return (
            f"Type a size and a cell, such as {equipment.sizes} {first}, to bring a piece in, "
            f"or two cells, such as {first} {last}, to move one."
        )
    moves = position.moves()
    example = write_move(equipment, moves[0]).replace("@", " ") if moves else ""
    if position.picking:
        return f"Type a piece's letters, such as {example}, or its values in words."
    if not equipment.owned and position.held is None:
        return f"Type a piece and where it goes, such as {example}."
    if equipment.gravity:
        return f"Type a column: {_columns(grid)}."
    return f"Type a cell, such as {example}."


def fitting_moves(position: Position, text: str) -> list[Move]:
    """The moves that a text could mean, of which there is at least one.

    Raises:
        UnreadableMoveError: If the text is not a move.
        IllegalMoveError: If it is one that cannot be made; the message says why.
    """
    wish = _read_wish(position, text)
    moves = [move for move in position.moves() if _fits(position, move, wish)]
    if not moves:
        raise IllegalMoveError(next(_objections(position, wish), "That move is not possible now."))
    return moves


def read_move(position: Position, text: str) -> Move:
    """The one move that a text means. Also raises `AmbiguousMoveError`."""
    moves = fitting_moves(position, text)
    if len(moves) > 1:
        options = [write_move(position.equipment, move) for move in moves[:8]]
        more = f" or {len(moves) - 8} more" if len(moves) > 8 else ""
        raise AmbiguousMoveError(f"{quoted(text.strip())} could mean {', '.join(options)}{more}.")
    return moves[0]


def _code(equipment: Equipment, piece: int) -> str:
    return piece_code(equipment, equipment.pieces[piece])


def _read_wish(position: Position, text: str) -> _Wish:
    equipment, grid, wish = position.equipment, position.equipment.grid, _Wish()
    tokens = _TOKEN.findall(text.lower()) if len(text) <= _MAX_LENGTH else []
    # "I" and "a" are words at the start of a sentence, and elsewhere columns or letters.
    understood = all(
        (token in ("i", "a") and number < len(tokens) and wish == _Wish())
        or _take(equipment, token, wish)
        for number, token in enumerate(tokens, start=1)
    )
    if not understood or wish == _Wish() or len(wish.names) > 1 + equipment.covers:
        raise UnreadableMoveError(f"I can't read {quoted(text)} as a move. {move_help(position)}")
    if wish.column is not None and not 0 <= wish.column < grid.columns:
        raise IllegalMoveError(f"There is no such column: {_columns(grid)}.")
    try:
        wish.cells = [grid.cell(name) for name in wish.names]
    except InputError as error:
        raise IllegalMoveError(str(error)) from None
    return wish


def _take(equipment: Equipment, token: str, wish: _Wish) -> bool:
    """Add what one word says to the wish, and say whether it belongs in a move."""
    is_number = token.isascii() and token.isdigit()
    is_letter = len(token) == 1 and token in ascii_lowercase
    coded = _coded_values(equipment, token)
    if token[0].isalpha() and token[1:].isdigit():
        wish.names.append(token)
    elif is_number and equipment.covers and wish.size is None:
        wish.size = int(token) - 1
    elif not equipment.owned and equipment.property_of(token):
        wish.values.add(token)
    elif len(coded) == len(equipment.properties) and not wish.values:
        wish.values |= coded
    elif equipment.gravity and wish.column is None and (is_number or is_letter):
        wish.column = int(token) - 1 if is_number else ascii_lowercase.index(token)
    elif not _FILLER.fullmatch(token):
        wish.values |= coded
        return bool(coded)
    return True


def _coded_values(equipment: Equipment, token: str) -> set[str]:
    """The values of a shared piece that a word's letters stand for; none if it is no code."""
    values = {value for value, letter in letters(equipment).items() if letter.lower() in token}
    is_code = len({equipment.property_of(value) for value in values}) == len(token)
    return values if is_code and not equipment.owned else set()


def _columns(grid: Grid) -> str:
    return f"the columns are a to {ascii_lowercase[grid.columns - 1]}, or 1 to {grid.columns}"


def _fits(position: Position, move: Move, wish: _Wish) -> bool:
    equipment = position.equipment
    if wish.cells and move.cell != wish.cells[-1]:
        return False
    if wish.column is not None and (
        move.cell is None or equipment.grid.position(move.cell)[0] != wish.column
    ):
        return False
    if equipment.covers:
        if len(wish.cells) == 2:
            return move.source == wish.cells[0] and wish.size in (None, move.piece)
        return wish.size is None or (move.piece == wish.size and move.source is None)
    piece = position.held if move.piece is None else move.piece
    return piece is None or wish.values <= set(equipment.pieces[piece].values())


def _objections(position: Position, wish: _Wish) -> Iterator[str]:
    """Why no move fits the wish, most helpful first."""
    equipment, grid = position.equipment, position.equipment.grid
    if equipment.covers:
        yield from _nested_objections(position, wish)
        return
    if position.picking and (wish.cells or wish.column is not None):
        yield f"It is time to pick a piece for the other player. {move_help(position)}"
    if wish.column is not None and not position.landings() & grid.column(wish.column):
        yield f"Column {ascii_lowercase[wish.column]} is full."
    for cell in wish.cells:
        if position.occupied >> cell & 1:
            yield f"{grid.name(cell)} is taken."
        for landing in cells_of(position.landings() & grid.column(grid.position(cell)[0])):
            if equipment.gravity and landing != cell:
                yield f"A piece can't stay on {grid.name(cell)}: it falls to {grid.name(landing)}."
    if position.held is not None:
        yield f"The piece to place is {_code(equipment, position.held)}."
    described = " ".join(value for value in letters(equipment) if value in wish.values)
    if any(wish.values <= set(piece.values()) for piece in equipment.pieces):
        yield f"No {described} piece is left."
    yield f"No piece is {described} at once."


def _nested_objections(position: Position, wish: _Wish) -> Iterator[str]:
    name, size = position.equipment.grid.name, wish.size
    if len(wish.cells) == 2:
        source = wish.cells[0]
        if not position.planes[position.player] >> source & 1:
            yield f"You have no piece on top at {name(source)}."
        if source == wish.cells[1]:
            yield "A lifted piece must land on another cell."
        if size not in (None, position.top_size(source)):
            yield f"The piece on {name(source)} has size {position.top_size(source) + 1}."
        size = position.top_size(source)
    elif size is not None and size not in position.reserve(position.player):
        yield f"None of your stacks has a piece of size {size + 1} on top."
    for target in wish.cells[-1:]:
        if size is None or size <= position.top_size(target):
            yield (
                f"Only a larger piece can cover the one of size {position.top_size(target) + 1} "
                f"on {name(target)}."
            )
    yield (
        "A piece from your stacks goes on an empty cell, unless it covers one of three "
        "opposing pieces in a line."
    )
