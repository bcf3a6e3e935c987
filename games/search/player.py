"""The search as a player. When it expects no win, it gives the opponent room to go wrong."""

import math
from random import Random

from games.position import Move, Position
from games.rulebook import Rulebook
from games.search.budget import Budget
from games.search.engine import Search
from games.search.traps import MOST_MOVES, Trapper

_FIRST_LOOK = 0.35
_BEHIND = -10


class SearchPlayer:
    """Plays within `seconds` and `nodes` a move.

    Where a first look proves a draw or a loss, or finds it behind, `sets_traps` spends the rest of
    the budget on the move that is hardest to answer. It does so in games of placing owned pieces.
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
        self._trapper = Trapper(self.search) if can_trap else None

    def choose(self, position: Position, rng: Random) -> Move:
        budget = Budget(self._seconds, self._nodes)
        if self._trapper:
            found = self.search.analyse_within(position, budget.part(_FIRST_LOOK), rng=rng)
            if found.value == "win" or len(found.ranking) == 1:
                return found.best
            # With many moves to weigh and nothing proved, the search needs all of its time.
            is_behind = found.score < _BEHIND and len(found.ranking) <= MOST_MOVES
            if found.value != "unknown" or is_behind:
                return self._trapper.choose(position, found, budget, rng)
        return self.search.analyse_within(position, budget.part(1), rng=rng).best
