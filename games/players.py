"""Players that choose their moves by a rulebook."""

import math
from random import Random
from typing import Protocol

from games.position import Move, Position
from games.referee import Referee
from games.rulebook import Rulebook


class Player(Protocol):
    """Picks a legal move in a game that, by its own rules, is not over."""

    def choose(self, position: Position, rng: Random) -> Move: ...


class TwoPlyPlayer:
    """Minimax over its own turn and the opponent's reply, with ties broken at random.

    It is the player of Zare et al., section 7. Placing a piece and handing one over are one turn.
    """

    def __init__(self, rulebook: Rulebook) -> None:
        self._referee = Referee(rulebook)
        # Without losing patterns the reply cannot be made to lose, so any safe move is as good.
        self._ceiling = int(any(win.outcome == "lose" for win in rulebook.wins))

    def choose(self, position: Position, rng: Random) -> Move:
        moves = position.moves()
        rng.shuffle(moves)
        me, results = position.player, [position.after(move) for move in moves]
        for move, result in zip(moves, results, strict=True):
            if (verdict := self._referee.verdict(result)) and verdict.winner == me:
                return move
        best, best_value = moves[0], -math.inf
        for move, result in zip(moves, results, strict=True):
            if (value := self._value(result, me, max(best_value, -1))) > best_value:
                best, best_value = move, value
            if best_value >= self._ceiling:
                break
        return best

    def _value(self, position: Position, me: int, floor: float, replied: bool = False) -> float:
        """1 for a win, 0 for an open game or a draw, and -1 for a loss; -2 if self-inflicted.

        Replies are looked at only until one is found that holds the value down to `floor`.
        """
        if verdict := self._referee.verdict(position):
            return 0 if verdict.winner is None else 1 if verdict.winner == me else replied - 2
        if replied:
            return 0
        mine = position.player == me
        best = -math.inf if mine else math.inf
        for move in position.each_move():
            value = self._value(position.after(move), me, floor, replied=not mine)
            best = max(best, value) if mine else min(best, value)
            if best >= self._ceiling if mine else best <= floor:
                break
        return best
