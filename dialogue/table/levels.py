"""How hard the agent plays."""

from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

from games.errors import InputError
from games.files import nearest, quoted
from games.players import TwoPlyPlayer
from games.position import Move, Position
from games.rulebook import Rulebook
from games.search.warmup import warm_search

if TYPE_CHECKING:
    from games.search.engine import Analysis, Search

LEVELS = ("easy", "medium", "hard")

# Nodes set the strength, so that a seed repeats a game. The clock only stops a slow machine.
_NODES = {"medium": 1_500, "hard": 4_000_000}
_MAX_SECONDS = 3.0


def checked_level(level: str) -> str:
    """The level in lower case, if there is such a level."""
    if level.lower() not in LEVELS:
        hint = nearest(level, LEVELS) or f" The levels are {', '.join(LEVELS)}."
        raise InputError(f"There is no level {quoted(level)}.{hint}")
    return level.lower()


class Opponent:
    """Chooses moves by one rulebook. `easy` looks two plies ahead, and needs no compiling."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook

    def choose(self, position: Position, level: str, rng: Random) -> Move:
        """Its move at a level."""
        if level == "easy":
            return TwoPlyPlayer(self._rulebook).choose(position, rng)
        search = self._deep_search if level == "hard" else self._shallow_search
        return search.analyse(position, nodes=_NODES[level], seconds=_MAX_SECONDS, rng=rng).best

    def hint(self, position: Position) -> "Analysis":
        """The best move that it can find, for either player."""
        return self._deep_search.analyse(position, nodes=_NODES["hard"], seconds=_MAX_SECONDS)

    @cached_property
    def _deep_search(self) -> "Search":
        return warm_search(self._rulebook)

    @cached_property
    def _shallow_search(self) -> "Search":
        """A search of its own, or `medium` would play on what the hints have found."""
        return warm_search(self._rulebook)
