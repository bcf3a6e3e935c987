"""Judge positions by any rulebook."""

from typing import NamedTuple

from games.errors import IllegalMoveError
from games.grid import cells_of
from games.position import REPETITIONS_TO_DRAW, Move, Position, planes_of
from games.rulebook import Rulebook, Win


class Verdict(NamedTuple):
    """How a game ended: the `winner` (0 or 1) and the `rule` that decided it; None in a draw."""

    winner: int | None = None
    rule: Win | None = None


DRAW = Verdict()


def conditions(rulebook: Rulebook) -> list[tuple[int, Win]]:
    """Each win with each plane that it can hold on, in a fixed order."""
    return [
        (plane, win)
        for win in rulebook.sorted_wins()
        for plane, (name, value) in enumerate(planes_of(rulebook.equipment))
        if win.shared == name and win.value in (None, value)
    ]


class Referee:
    """Says when a game is over, and why.

    A condition counts for the owner of its pieces, or for whoever placed the last shared piece.
    A win comes before a losing pattern that the same move makes, and a win that a lifted piece
    uncovers for the opponent comes before both.
    """

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self._conditions = conditions(rulebook)
        self._through: list[list[tuple[int, Win]]] = [
            [] for _ in range(rulebook.equipment.grid.size)
        ]
        for plane, win in self._conditions:
            for cell in cells_of(win.cells):
                self._through[cell].append((plane, win))

    def verdict(self, position: Position) -> Verdict | None:
        """The result if the last move ended the game, or None if it goes on."""
        move, before, planes = position.last, position.previous, position.planes
        if move and before and move.cell is not None:
            suspects = self._through[move.cell]
            if move.source is not None:
                suspects = suspects + self._through[move.source]
            if held := [(p, win) for p, win in suspects if not win.cells & ~planes[p]]:
                return self._decide(held, before.player)
            if move.source is not None and position.repetitions() >= REPETITIONS_TO_DRAW:
                return DRAW
        return None if position.can_move() else DRAW

    def moves(self, position: Position) -> list[Move]:
        """The legal moves; none once the game is over."""
        return [] if self.verdict(position) else position.moves()

    def play(self, position: Position, move: Move) -> Position:
        """The position after a move. Raises `IllegalMoveError` if it is not legal."""
        if self.verdict(position):
            raise IllegalMoveError("The game is over.")
        return position.play(move)

    def holding(self, position: Position) -> frozenset[Win]:
        """Every condition that the visible pieces satisfy, whichever move made it."""
        planes = position.planes
        return frozenset(win for p, win in self._conditions if not win.cells & ~planes[p])

    def judged_again(self, position: Position) -> Position:
        """The game cut at its first finished position, for when the rules have changed."""
        return next((moment for moment in position.history() if self.verdict(moment)), position)

    def _decide(self, held: list[tuple[int, Win]], mover: int) -> Verdict:
        owned = self.rulebook.equipment.owned
        claims = [(plane if owned else mover, win) for plane, win in held]
        wins = [claim for claim in claims if claim[1].outcome == "win"]
        if wins:
            return Verdict(*min(wins, key=lambda claim: claim[0] == mover))
        loser, rule = min(claims, key=lambda claim: claim[0] != mover)
        return Verdict(1 - loser, rule)
