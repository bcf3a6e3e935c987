"""How hard the agent plays."""

from random import Random
from typing import TYPE_CHECKING

from games.errors import InputError
from games.files import nearest, quoted
from games.players import TwoPlyPlayer
from games.position import Move, Position
from games.rulebook import Rulebook
from games.search.warmup import wait_until_warm

if TYPE_CHECKING:
    from games.search.engine import Analysis
    from games.search.player import SearchPlayer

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
        self._players: dict[str, SearchPlayer] = {}

    def choose(self, position: Position, level: str, rng: Random) -> Move:
        """Its move at a level."""
        player = TwoPlyPlayer(self._rulebook) if level == "easy" else self._searcher(level)
        return player.choose(position, rng)

    def hint(self, position: Position) -> "Analysis":
        """The best move that it can find, for either player."""
        search = self._searcher("hard").search
        return search.analyse(position, nodes=_NODES["hard"], seconds=_MAX_SECONDS)

    def _searcher(self, level: str) -> "SearchPlayer":
        """Each level has its own, or `medium` would play on what the hints have found."""
        from games.search.player import SearchPlayer

        if level not in self._players:
            wait_until_warm()
            self._players[level] = SearchPlayer(
                self._rulebook,
                nodes=_NODES[level],
                seconds=_MAX_SECONDS,
                sets_traps=level == "hard",
            )
        return self._players[level]
