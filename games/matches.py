"""Judge learned rules by play, as Table 4 of Zare et al. does."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from games.errors import InputError
from games.files import quoted
from games.players import Player, TwoPlyPlayer
from games.position import Move, Position
from games.referee import Referee
from games.rulebook import Rulebook

AGENTS = ("search", "two-ply")
NODES_PER_MOVE = 4_000
MAX_MOVES = 200


class Score(NamedTuple):
    """The agent's results."""

    wins: int
    draws: int
    losses: int

    @property
    def share(self) -> float:
        """The points won, from 0 to 1, with a draw counting half."""
        return (self.wins + self.draws / 2) / sum(self)


def play_match(
    learned: Rulebook,
    truth: Rulebook,
    games: int = 200,
    seed: int = 0,
    agent: str = "search",
    nodes: int = NODES_PER_MOVE,
) -> Score:
    """Play by `learned` against a two-ply player who knows `truth`, by which games are judged.

    The agent moves first in every other game. Its search has `nodes` a move and no clock, so a
    seed always gives the same score. A game that reaches `MAX_MOVES` is a draw.
    """
    if agent not in AGENTS:
        raise InputError(f"The agent is {' or '.join(AGENTS)}, not {quoted(agent)}.")
    if games < 1:
        raise InputError(f"A match needs at least one game, not {games}.")
    if learned.equipment != truth.equipment:
        raise InputError(f"{learned.name} and {truth.name} are for different equipment.")
    referee, opponent = Referee(truth), TwoPlyPlayer(truth)
    pupil = _Pupil(learned, agent, nodes)
    winners = []
    for game in range(games):
        rng, seat = Random(f"{seed}/{game}"), game % 2
        players = (pupil, opponent) if seat == 0 else (opponent, pupil)
        position = Position.start(truth.equipment)
        for _ in range(MAX_MOVES):
            position = position.after(players[position.player].choose(position, rng))
            if verdict := referee.verdict(position):
                break
        winner = verdict.winner if verdict else None
        winners.append(None if winner is None else winner == seat)
    return Score(winners.count(True), winners.count(None), winners.count(False))


class _Pupil:
    """Plays by learned rules, less those that hold on the board although the game goes on."""

    def __init__(self, learned: Rulebook, agent: str, nodes: int) -> None:
        self._referee, self._agent, self._nodes = Referee(learned), agent, nodes
        self._usual = self._player(learned)

    def choose(self, position: Position, rng: Random) -> Move:
        player, learned = self._usual, self._referee.rulebook
        if refuted := self._referee.holding(position):
            player = self._player(replace(learned, wins=learned.wins - refuted))
        return player.choose(position, rng)

    def _player(self, rulebook: Rulebook) -> Player:
        if self._agent == "two-ply":
            return TwoPlyPlayer(rulebook)
        from games.search.player import SearchPlayer

        return SearchPlayer(rulebook, nodes=self._nodes, table_bits=12, sets_traps=False)
