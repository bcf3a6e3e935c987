"""Choose the move that is hardest to answer, when the best one does not promise a win.

A forecast says which replies will tempt the opponent, and the search says what they are really
worth. While time is left, the most promising line in which they have not yet erred is extended.
"""

import math
from dataclasses import dataclass, field
from random import Random

from games.position import Move, Position
from games.search.budget import Budget
from games.search.engine import Analysis, Search
from games.search.forecast import Forecaster, Reply

_POINTS = {"loss": 0.0, "draw": 0.5, "win": 1.0}
_SCORE_SCALE = 80  # a score this much higher makes the odds of winning e times better
MOST_MOVES = 8
# Shares of the budget: the most for one forecast, and the least for one search.
_FORECAST_SHARE, _PROBE_SHARE = 0.06, 0.02
# The chance that the opponent finds the best reply whatever the forecast says.
_CAUTION = 0.3
# A forecast is less sure for each turn further off.
_DISCOUNT = 0.9
_GOOD_ENOUGH = 0.8


@dataclass
class _Turn:
    """A position with us to move, its `chance` of arising, and the points we `hope` for there."""

    position: Position
    found: Analysis
    chance: float
    hope: float
    is_closed: bool
    options: list["_Option"] = field(default_factory=list)
    extensions: int = 0


@dataclass
class _Option:
    """One of our moves, the points that it is `sure` of, and the turns that it may lead to."""

    move: Move
    sure: float
    turns: list[_Turn]

    @property
    def hope(self) -> float:
        likely = sum(turn.chance * turn.hope for turn in self.turns)
        return _CAUTION * self.sure + (1 - _CAUTION) * likely


class Trapper:
    """Sets traps in a game of placing owned pieces. It never gives up a draw that is proved."""

    def __init__(self, search: Search) -> None:
        self._search, self._forecaster = search, Forecaster(search.referee.rulebook)

    def choose(self, position: Position, found: Analysis, budget: Budget, rng: Random) -> Move:
        """The most hopeful move, given what the search has `found` in the position."""
        root = _Turn(position, found, chance=1, hope=0, is_closed=False)
        while not root.is_closed and budget.spent() < 1:
            self._extend(root, budget, rng)
        best = max(root.options, key=lambda option: option.hope, default=None)
        return best.move if best else found.best

    def _extend(self, turn: _Turn, budget: Budget, rng: Random) -> None:
        """Find the options of the most promising turn that lacks them, and update the hopes."""
        if turn.extensions:
            unfinished = [o for o in turn.options if not all(t.is_closed for t in o.turns)]
            option = max(unfinished, key=lambda option: option.hope)
            ahead = [each for each in option.turns if not each.is_closed]
            self._extend(max(ahead, key=lambda t: t.chance / (1 + t.extensions)), budget, rng)
        else:
            turn.options = self._options(turn, budget, rng)
        turn.extensions += 1
        if budget.spent() >= 1:  # The last options were cut short, so they change no hope.
            return
        hopes = (_DISCOUNT * option.hope for option in turn.options)
        turn.hope = max([_points(turn.found), *hopes])
        is_exhausted = all(each.is_closed for option in turn.options for each in option.turns)
        turn.is_closed = is_exhausted or turn.hope > _GOOD_ENOUGH * _DISCOUNT

    def _options(self, turn: _Turn, budget: Budget, rng: Random) -> list[_Option]:
        """Our moves that the opponent cannot plainly beat, each with its likely replies."""
        value, forecasts = turn.found.value, {}
        for move in turn.found.ranking[:MOST_MOVES]:
            after = turn.position.after(move)
            if budget.spent() < 1 and not self._search.referee.verdict(after):
                forecasts[move] = self._forecaster.replies(after, budget.part(_FORECAST_SHARE), rng)

        # Each search gets an even share of what the ones before it have left.
        count = sum(len(replies) + (value != "loss") for replies in forecasts.values() if replies)
        parts = (
            budget.part(max(_PROBE_SHARE, (1 - budget.spent()) / left))
            for left in range(count, 0, -1)
        )
        options = []
        for move, replies in forecasts.items():
            if not replies or budget.spent() >= 1:
                continue
            after, sure = turn.position.after(move), 0.0
            if value != "loss":
                answer = self._probe(after, value, next(parts))
                if value == "draw" and answer.value != "draw" and move != turn.found.best:
                    continue
                sure = 1 - _points(answer)
            turns = [self._turn(after, reply, value, next(parts)) for reply in replies]
            options.append(_Option(move, sure, turns))
        return options

    def _turn(self, before: Position, reply: Reply, value: str, budget: Budget) -> _Turn:
        """Our turn after a reply. It stays open to extension if the proved `value` still holds."""
        position = before.after(reply.move)
        found = self._probe(position, value, budget)
        # A later slip is likelier the more is left to play, and the better our game looks.
        empty = 1 - position.occupied.bit_count() / position.equipment.grid.size
        is_over = self._search.referee.verdict(position) is not None
        luck = 0 if is_over else reply.outlook * empty
        hope = _points(found) + (1 - _points(found)) * luck
        is_closed = is_over or value == "unknown" or found.value != value
        return _Turn(position, found, reply.chance, hope, is_closed)

    def _probe(self, position: Position, value: str, budget: Budget) -> Analysis:
        """Analyse a position that follows one of this `value`. After a proof, expect another."""
        if verdict := self._search.referee.verdict(position):
            results = {None: "draw", position.player: "win", 1 - position.player: "loss"}
            return Analysis(Move(), results[verdict.winner])
        return self._search.analyse_within(position, budget, prove=value != "unknown")


def _points(found: Analysis) -> float:
    """What the player to move may expect against best play."""
    if found.value in _POINTS:
        return _POINTS[found.value]
    return 0.5 + 0.45 * math.tanh(found.score / (2 * _SCORE_SCALE))
