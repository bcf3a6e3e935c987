"""Which boards a question is about. The agent, its partner and the drawing all read it here."""

from collections.abc import Iterable

from dialogue.evidence import Board, Demonstration, Pieces, Question
from games.equipment import Equipment
from games.grid import Grid, cells_of
from nlu_nlg.mrl import places
from nlu_nlg.mrl.acts import Confirm, Request
from nlu_nlg.mrl.geometry import ANGLES, moved, point_mask, rotated
from nlu_nlg.mrl.topics import (
    QUANTITY,
    ChangePiece,
    Layout,
    Orientation,
    Reason,
    RemovePiece,
    Rotate,
    Translate,
)


def agreement(pieces: Pieces, cells: int, properties: Iterable[str]) -> frozenset[str]:
    """The properties on which the pieces on some cells are known to agree."""
    on_cells = [pieces.get(cell, {}) for cell in cells_of(cells)]
    return frozenset(
        name
        for name in properties
        if on_cells
        and name in on_cells[0]
        and all(piece.get(name) == on_cells[0][name] for piece in on_cells)
    )


def board_of(demonstration: Demonstration, equipment: Equipment, cells: int = 0) -> Board:
    """A demonstration, or the part of it on `cells`.

    A typed one that names no property stands for pieces that share whatever it takes.
    """
    cells = cells or demonstration.cells
    if not demonstration.whole:
        return Board(cells, demonstration.shared or frozenset(equipment.properties))
    if cells == demonstration.cells:
        return Board(cells, demonstration.shared)
    return Board(cells, agreement(demonstration.pieces, cells, equipment.properties))


def layout(board: Board, equipment: Equipment) -> Layout:
    """How a `Confirm` names a board."""
    shared = tuple(name for name in equipment.properties if name in board.shared)
    return Layout(tuple(equipment.grid.names(board.cells)), shared)


def board_asked(question: Question, equipment: Equipment) -> Board | None:
    """The board that a yes/no question asks about, if it is about one that fits."""
    if not isinstance(question.act, Confirm):
        return None
    grid, topic, shown = equipment.grid, question.act.topic, question.demonstration
    if isinstance(topic, Layout):
        return Board(grid.mask(topic.cells), frozenset(topic.shared))
    if shown is None:
        return None
    board = board_of(shown, equipment)
    cells: int | None = None
    match topic:
        case Translate(target) if target is not None:
            cells = moved(grid, board.cells, target)
        case Rotate(pivot, angle) if angle is not None:
            cells = rotated(grid, board.cells, pivot, angle)
        case Reason(name) if name != QUANTITY:
            # A typed demonstration may share more than was said of it.
            possible = name in board.shared or not shown.whole
            return Board(board.cells, frozenset([name] if possible else []))
        case RemovePiece(at):
            return board_of(shown, equipment, board.cells & ~point_mask(grid, at))
        case ChangePiece(_, name):
            return Board(board.cells, board.shared - {name})
    return Board(cells, board.shared) if cells else None


def subject(question: Question, equipment: Equipment) -> Board | None:
    """The demonstration that a question starts from, or the part of it that it names."""
    if question.demonstration is None:
        return None
    part = equipment.grid.mask(question.act.part) if isinstance(question.act, Request) else 0
    return board_of(question.demonstration, equipment, part)


def candidates(request: Request, cells: int, grid: Grid) -> tuple[int, ...]:
    """The other placements that an open question about `cells` asks about."""
    topic = request.topic
    if isinstance(topic, Orientation):
        own = grid.placements(cells)
        return tuple(mask for mask in places.every_way(grid, cells) if mask not in own)
    if isinstance(topic, Rotate):
        turned = (rotated(grid, cells, topic.pivot, angle) for angle in ANGLES)
        return tuple(dict.fromkeys(mask for mask in turned if mask and mask != cells))
    return tuple(mask for mask in grid.placements(cells) if mask != cells)
