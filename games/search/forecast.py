"""Guess a fallible opponent's reply.

They may go by instinct, as the playouts do; or look a few plies ahead; or be careless.
"""

from random import Random
from typing import NamedTuple

import numpy as np

from games.grid import MAX_CELLS
from games.position import Move, Position
from games.rulebook import Rulebook
from games.search import layout
from games.search.budget import Budget
from games.search.engine import Search
from games.search.layout import Record
from games.search.playouts import NODE, OPEN, grower

PLAYOUTS = 20_000
_PLAYOUTS_PER_SLICE = 500
_MOVES_PER_NODE = 6  # so many moves of a playout take about as long as a node of the search
# A reply's chance grows with this power of its visits. Those under the least chance are left out.
_DECISIVENESS, _LEAST_CHANCE = 3, 0.1
# Beside instinct's weight of 1: a search of so many nodes, and a random move that is safe for now.
_SHORT_SEARCH, _SHORT_SEARCH_NODES = 0.6, 1_000
_CARELESSNESS = 0.05


class Reply(NamedTuple):
    """A likely move, and the share of the playouts' points that it leaves to the other player."""

    move: Move
    chance: float
    outlook: float


class Forecaster:
    """Forecasts moves in a game of placing owned pieces."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._rules, self._families = layout.pack_rules(rulebook)
        self._short_search = Search(rulebook, table_bits=10)
        self._frames = np.zeros(1, layout.FRAME)
        most_replies = len(Position.start(rulebook.equipment).moves())
        self._tree = np.zeros((PLAYOUTS + _PLAYOUTS_PER_SLICE) * most_replies, NODE)
        self._cells, self._path = np.zeros((2, MAX_CELLS + 1), np.int64)
        self._grow(1, 0, 0)  # Compile now, so that no move's clock pays for it.

    def replies(self, position: Position, budget: Budget, rng: Random) -> list[Reply]:
        """The likely moves in an unfinished game; none if the mover has a plain win."""
        layout.pack_position(position, self._frames[0])
        root, size = self._tree[0], 1
        self._tree[0] = (0, 0, OPEN, 0, 0)
        while root["result"] == OPEN and root["visits"] < PLAYOUTS:
            size, played = self._grow(size, _PLAYOUTS_PER_SLICE, rng.getrandbits(63))
            budget.charge(played // _MOVES_PER_NODE)
            if budget.spent() >= 1:
                break
        if root["result"] == -1:
            return []
        nodes = self._tree[1 : 1 + root["count"]]
        moves = sorted(position.moves(), key=lambda move: move.cell or 0)
        is_lost = (nodes["result"] == -1) & (root["result"] != 1)
        weights = np.where(is_lost, 0.0, nodes["visits"]) ** _DECISIVENESS
        weights[weights < min(_LEAST_CHANCE * weights.sum(), weights.max())] = 0
        weights /= weights.sum()
        glance = self._short_search.analyse(position, nodes=_SHORT_SEARCH_NODES, rng=rng)
        budget.charge(glance.nodes)
        weights[moves.index(glance.best)] += _SHORT_SEARCH
        if slips := [each for each in np.flatnonzero(is_lost) if not self._ends_soon(nodes[each])]:
            share = len(slips) / (len(slips) + np.count_nonzero(~is_lost))
            weights[slips[0]] += _CARELESSNESS * share  # One stands for them all.
        return [
            Reply(move, weight / weights.sum(), (1 - node["total"] / node["visits"]) / 2)
            for move, weight, node in zip(moves, weights, nodes, strict=True)
            if weight
        ]

    def _ends_soon(self, node: Record) -> bool:
        """Whether a lost move ends the game, or lets the answer to it do so."""
        answers = self._tree[node["first"] : node["first"] + node["count"]]
        return not len(answers) or bool(((answers["result"] == 1) & (answers["count"] == 0)).any())

    def _grow(self, size: int, playouts: int, seed: int) -> tuple[int, int]:
        arrays = self._rules, self._families, self._frames, self._tree, self._cells, self._path
        return grower()(*arrays, size, playouts, seed)
