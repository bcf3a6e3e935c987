"""How a game in progress looks and reads, from the person's seat."""

from rich.console import Group, RenderableType
from rich.text import Text

from games.drawing import draw_board, draw_piece, legend, letters, piece_code
from games.equipment import Equipment
from games.grid import cells_of
from games.position import Move, Position
from games.referee import Verdict
from nlu_nlg.summary.wording import listed, property_word


def last_placement(position: Position, player: int | None = None) -> Position | None:
    """The position just after a player, or else anybody, last put a piece down."""
    for moment in reversed(position.history()):
        placed = moment.last and moment.last.cell is not None
        if placed and moment.previous and player in (None, moment.previous.player):
            return moment
    return None


def picture(
    position: Position, seat: int, verdict: Verdict | None = None, cursor: int | None = None
) -> RenderableType:
    """The board with the last move or the deciding cells marked, and the pieces beside it."""
    equipment = position.equipment
    placed = last_placement(position)
    marked = 1 << (placed.last.cell or 0) if placed and placed.last else 0
    if verdict and verdict.rule:
        marked = verdict.rule.cells
    width = len(equipment.properties) + equipment.covers
    parts = [draw_board(equipment, position.pieces(), marked, cursor=cursor, width=width)]
    if verdict:
        return Group(*parts)
    if equipment.covers:
        parts += [_stacks(position, seat, "Your"), _stacks(position, 1 - seat, "My")]
    elif position.held is not None:
        held = draw_piece(equipment, equipment.pieces[position.held])
        parts.append(Text.assemble("To place: ", held))
    elif not equipment.owned:
        left = [draw_piece(equipment, equipment.pieces[i]) for i in cells_of(position.supply)]
        parts.append(Text.assemble("Pieces: ", Text(" ").join(left)))
    return Group(*parts) if equipment.owned else Group(*parts, legend(equipment))


def introduction(equipment: Equipment, seat: int) -> str:
    """Who plays what."""
    if equipment.opponent_picks:
        return "Each of us picks the piece that the other places."
    if not equipment.owned:
        return "We take turns to choose a piece and place it."
    sides = [f"{letter} ({value})" for value, letter in letters(equipment).items()]
    sizes = f" The number is a piece's size, and {equipment.sizes} the largest."
    return f"You are {sides[seat]}, and I am {sides[1 - seat]}.{sizes if equipment.covers else ''}"


def describe_move(equipment: Equipment, move: Move, receiver: str) -> str:
    """A move as the rest of a sentence that starts with "I"; `receiver` is the other player."""
    piece = "" if move.piece is None or equipment.owned else _piece_name(equipment, move.piece)
    if move.cell is None:
        return f"give {receiver} {piece}"
    cell = equipment.grid.name(move.cell)
    if move.source is not None:
        return f"move {equipment.grid.name(move.source)} to {cell}"
    if equipment.covers:
        return f"put a size {(move.piece or 0) + 1} on {cell}"
    return f"put {piece} on {cell}" if piece else f"play {cell}"


def explain(position: Position, verdict: Verdict, seat: int) -> str:
    """The result, with the rule that made it."""
    rule = verdict.rule
    if rule is None:
        if position.can_move():
            return "A draw: this position has come up three times."
        return "A draw: no move is left."
    cells = position.equipment.grid.names(rule.cells)
    value = position.pieces()[cells_of(rule.cells)[0]][rule.shared]
    verb = {1: "is", 2: "are both"}.get(len(cells), "are all")
    alike = f"pieces of the same {property_word(rule.shared)}"
    pattern = f"{value} pieces" if rule.value else alike
    return (
        f"{'You' if verdict.winner == seat else 'I'} win: {listed(cells)} {verb} {value}, "
        f"and the rule is that {pattern} there {rule.outcome}."
    )


def _piece_name(equipment: Equipment, index: int) -> str:
    piece = equipment.pieces[index]
    return f"{piece_code(equipment, piece)} ({', '.join(piece.values())})"


def _stacks(position: Position, player: int, whose: str) -> Text:
    equipment = position.equipment
    tops = [
        draw_piece(equipment, {**equipment.pieces[player], "size": str(size + 1)})
        for size in position.reserve(player)
    ]
    return Text.assemble(f"{whose} stacks: ", Text(" ").join(tops) or "empty")
