"""Draw boards with rich. Letters tell the pieces apart, and colour only repeats what they say."""

from collections.abc import Iterable, Mapping
from functools import cache
from string import ascii_uppercase

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from games.equipment import Equipment
from games.grid import cells_of

Piece = Mapping[str, str]

EMPTY = "."
UNKNOWN_PIECE = "*"
_STYLES = ("yellow", "cyan", "magenta", "green", "red", "blue", "bright_yellow", "bright_cyan")


@cache
def letters(equipment: Equipment) -> Mapping[str, str]:
    """A different letter for each value: X and O for owned pieces, and else its own initial.

    A value whose initial is taken gets its first free letter, as Q for square.
    """
    values = [value for values in equipment.properties.values() for value in values]
    if equipment.owned:
        return dict(zip(values, "OX" if values == ["o", "x"] else "XO", strict=True))
    chosen: dict[str, str] = {}
    for value in values:
        if value[0].upper() not in chosen.values():
            chosen[value] = value[0].upper()
    for value in values:
        free = (
            letter for letter in value.upper() + ascii_uppercase if letter not in chosen.values()
        )
        chosen.setdefault(value, next(free))
    return {value: chosen[value] for value in values}


def piece_code(equipment: Equipment, piece: Piece) -> str:
    """A letter for each property that is known, and then the `size` of a nested piece."""
    known = [letters(equipment)[piece[name]] for name in equipment.properties if name in piece]
    size = piece.get("size", "") if equipment.covers else ""
    return ("".join(known) or UNKNOWN_PIECE) + size


def draw_piece(equipment: Equipment, piece: Piece) -> Text:
    """The piece's code, coloured by its first property."""
    name, values = next(iter(equipment.properties.items()))
    colour = _STYLES[values.index(piece[name])] if name in piece else ""
    return Text(piece_code(equipment, piece), style=f"bold {colour}")


def draw_board(
    equipment: Equipment,
    pieces: Mapping[int, Piece],
    marked: int = 0,
    *,
    cursor: int | None = None,
    width: int | None = None,
) -> RenderableType:
    """A labelled board.

    Args:
        pieces: What is known of the piece on each cell. `{}` is a piece of which nothing is.
        marked: A mask of cells to draw in [brackets].
        cursor: A cell to draw between >pointers<.
        width: The characters kept for each piece; by default as many as the longest needs.
    """
    grid = equipment.grid
    drawn = {cell: draw_piece(equipment, piece) for cell, piece in pieces.items()}
    width = width or max(map(len, drawn.values()), default=1)
    margin = len(str(grid.rows))
    text = Text()
    for row in reversed(range(grid.rows)):
        text.append(f"{row + 1:>{margin}} ", style="dim")
        for cell in cells_of(grid.row(row)):
            left, right = "><" if cell == cursor else "[]" if marked >> cell & 1 else "  "
            face = drawn.get(cell, Text(EMPTY, style="dim"))
            square = Text.assemble(left, face, right, style="reverse" if cell == cursor else "")
            spare = width - len(face)
            text += Text.assemble(" " * (spare // 2), square, " " * (spare - spare // 2))
        text.append("\n")
    labels = (f"{grid.name(column)[0]:^{width + 2}}" for column in range(grid.columns))
    text.append(" " * (margin + 1) + "".join(labels), style="dim")
    return Panel.fit(text, border_style="dim")


def legend(equipment: Equipment, pieces: Iterable[Piece] | None = None) -> Text:
    """What the letters mean: all of them, or only those that `pieces` are drawn with."""
    shown = list(equipment.pieces if pieces is None else pieces)
    used = {value for piece in shown for value in piece.values()}
    entries = [f"{letter} {value}" for value, letter in letters(equipment).items() if value in used]
    if any(piece_code(equipment, piece).startswith(UNKNOWN_PIECE) for piece in shown):
        entries.append(f"{UNKNOWN_PIECE} a piece")
    return Text(", ".join(entries), style="dim")


def side_by_side(
    boards: Iterable[RenderableType], captions: Iterable[str] | None = None
) -> RenderableType:
    """Boards in as many columns as fit, each above its caption if there are captions."""
    if captions is not None:
        boards = (Group(board, Text(text)) for board, text in zip(boards, captions, strict=True))
    return Columns(list(boards), padding=(0, 2))
