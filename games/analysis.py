"""Report on games that are written out as a line of moves."""

import re
from random import Random
from typing import TYPE_CHECKING, Any

from games.errors import IllegalMoveError, InputError
from games.notation import read_move, write_move
from games.position import Position
from games.referee import Referee

if TYPE_CHECKING:
    from games.search.engine import Search

MAX_MOVES = 2_000


def read_game(referee: Referee, line: str) -> Position:
    """The position after some moves, which spaces or commas divide."""
    words = re.findall(r"[^\s,]+", line)
    if len(words) > MAX_MOVES:
        raise InputError(f"The game is over the limit of {MAX_MOVES:,} moves.")
    position = Position.start(referee.rulebook.equipment)
    for number, word in enumerate(words, start=1):
        try:
            if referee.verdict(position):
                raise IllegalMoveError("The game is already over.")
            position = position.after(read_move(position, word))
        except InputError as error:
            raise type(error)(f"move {number}: {error}") from None
    return position


def report(search: "Search", position: Position, seconds: float, seed: int = 0) -> dict[str, Any]:
    """What `tutee analyse --json` prints. Players are 1 and 2, and `value` is for `to_move`."""
    verdict = search.referee.verdict(position)
    found = {"status": "playing", "winner": None, "to_move": position.player + 1, "best": None}
    if verdict and verdict.winner is None:
        return found | {"status": "drawn", "value": "draw"}
    if verdict and verdict.winner is not None:
        value = "win" if verdict.winner == position.player else "loss"
        return found | {"status": "won", "winner": verdict.winner + 1, "value": value}
    analysis = search.analyse(position, seconds=seconds, rng=Random(seed), prove=True)
    best = write_move(position.equipment, analysis.best)
    return found | {
        "best": int(best) if best.isdigit() else best,
        "value": analysis.value,
        "depth": analysis.depth,
        "nodes": analysis.nodes,
    }


def sentence(found: dict[str, Any]) -> str:
    """A `report` in words."""
    if found["status"] != "playing":
        return f"Player {found['winner']} has won." if found["winner"] else "The game is drawn."
    value = "not proved" if found["value"] == "unknown" else f"a {found['value']}"
    return f"Player {found['to_move']} to move. Best: {found['best']}. The value is {value}."
