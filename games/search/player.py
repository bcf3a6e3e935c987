"""The search as a player. When it cannot force a win, it gives the opponent room to go wrong."""

import math
from random import Random

from games.position import Move, Position
from games.rulebook import Rulebook
from games.search.engine import Analysis, Budget, Search

_POINTS = {"loss": 0.0, "unknown": 0.25, "draw": 0.5, "win": 1.0}
# An opponent is taken to see every win that is at most this many pieces away.
_SIGHT = 7
_PROBES_PER_BUDGET = 25


class SearchPlayer:
    """Plays within `seconds` and `nodes` a move.

    Where the search proves a draw or a loss early, `sets_traps` spends the rest of the budget on
    choosing among the moves that keep that value. It does so in games of placing owned pieces.
    """

    def __init__(
        self,
        rulebook: Rulebook,
        *,
        seconds: float = math.inf,
        nodes: float = math.inf,
        table_bits: int = 20,
        sets_traps: bool = True,
    ) -> None:
        self.search = Search(rulebook, table_bits)
        self._seconds, self._nodes = seconds, nodes
        can_trap = sets_traps and rulebook.equipment.owned and not rulebook.equipment.covers
        self._glance = Search(rulebook, table_bits=12) if can_trap else None

    def choose(self, position: Position, rng: Random) -> Move:
        budget = Budget(self._seconds, self._nodes)
        found = self.search.analyse(position, seconds=self._seconds, nodes=self._nodes, rng=rng)
        if self._glance is None or found.value not in ("draw", "loss"):
            return found.best
        budget.nodes = found.nodes
        best, best_chance = found.best, _POINTS[found.value]
        for move in sorted(position.moves(), key=lambda move: move != found.best):
            chance = self._chance(position.after(move), found.value, budget)
            if chance > best_chance:
                best, best_chance = move, chance
        return best

    def _chance(self, position: Position, value: str, budget: Budget) -> float:
        """Our mean points over the replies that do not plainly lose.

        It is 0 if the opponent has a plain win, can get more than `value`, or time runs out.
        """
        referee, points = self.search.referee, []
        if budget.spent() >= 1 or referee.verdict(position) or self._wins_plainly(position):
            return 0
        for result in map(position.after, position.moves()):
            if referee.verdict(result) or self._wins_plainly(result):
                continue
            probe = self._probe(result, budget)
            if probe is None or _POINTS[probe.value] < _POINTS[value]:
                return 0
            points.append(_POINTS[probe.value])
        return sum(points) / len(points) if points else 0

    def _wins_plainly(self, position: Position) -> bool:
        found = self._glance and self._glance.analyse(position, depth=_SIGHT - 2)
        horizon = position.occupied.bit_count() + _SIGHT
        return bool(found and found.value == "win" and found.end <= horizon)

    def _probe(self, position: Position, budget: Budget) -> Analysis | None:
        share = min(1 - budget.spent(), 1 / _PROBES_PER_BUDGET)
        if share <= 0:
            return None
        found = self.search.analyse(
            position, seconds=share * self._seconds, nodes=share * self._nodes, prove=True
        )
        budget.nodes += found.nodes
        return found
