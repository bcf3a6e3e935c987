"""Choose a move and say what it proves: iterative deepening around the compiled kernel."""

import math
from collections import Counter
from random import Random
from typing import NamedTuple

import numpy as np

from games.errors import InputError
from games.position import REPETITIONS_TO_DRAW, Move, Position
from games.referee import Referee
from games.rulebook import Rulebook
from games.search import layout
from games.search.budget import Budget
from games.search.kernel import FINISHED, kernel
from games.search.layout import MOVE_BITS, NO_MOVE, PROVED, WIN, Array

# The shares of a budget: deepening comes first, then a try at the end of the game if that looks
# within reach, then more deepening.
_PROOF_BEGINS, _PROOF_ENDS = 0.1, 0.6
_PROOF_REACH = 2.1
_WORK_PER_SLICE = 16_000


class Analysis(NamedTuple):
    """The move to make, and what is proved for the player who makes it.

    Attributes:
        value: "win", "draw", "loss", or "unknown" if the search proved none of them.
        depth: The plies of the deepest search that was finished.
        score: For an unknown value, how far ahead the mover seems to be.
        ranking: The moves that do not lose at once, the more promising first.
    """

    best: Move
    value: str
    depth: int = 1
    nodes: int = 0
    score: int = 0
    ranking: tuple[Move, ...] = ()


class Search:
    """Searches the games of one rulebook, and keeps what it finds from one move to the next.

    The transposition table has `2**table_bits` entries of 16 bytes. Without `estimates`, every
    position at the horizon counts as level.
    """

    def __init__(self, rulebook: Rulebook, table_bits: int = 20, estimates: bool = True) -> None:
        self.referee = Referee(rulebook)
        self._rules, self._families = layout.pack_rules(rulebook)
        self._rules["estimates"] = estimates
        self._stack = np.zeros(layout.MAX_PLIES, layout.FRAME)
        self._moves = np.empty(layout.MAX_LISTED_MOVES, np.int64)
        self._table = np.zeros(1 << table_bits, layout.ENTRY)
        self._drawn: Array = np.zeros(0, layout.FRAME)
        # The clock is read between slices, so costly nodes make for fewer in each.
        equipment = rulebook.equipment
        is_free_choice = not (equipment.owned or equipment.opponent_picks)
        cost = max(8, len(self._families)) * (len(equipment.pieces) if is_free_choice else 1)
        self._slice = max(1, _WORK_PER_SLICE // cost)
        self._advance(0, 0)  # Compile now, so that no move's clock pays for it.

    def analyse(
        self,
        position: Position,
        *,
        seconds: float = math.inf,
        nodes: float = math.inf,
        depth: int | None = None,
        rng: Random | None = None,
        prove: bool = False,
    ) -> Analysis:
        """Search until a limit is reached or the value is proved.

        Args:
            depth: Search every move so many plies, and make no try at the end of the game.
            rng: Breaks ties between moves. Without `seconds`, the same seed gives the same move.
            prove: Spend the budget on the exact value, however far off the end of the game is.
        """
        return self.analyse_within(position, Budget(seconds, nodes), depth, rng, prove)

    def analyse_within(
        self,
        position: Position,
        budget: Budget,
        depth: int | None = None,
        rng: Random | None = None,
        prove: bool = False,
    ) -> Analysis:
        """`analyse`, for a caller who shares one budget among several searches."""
        moves = self._ordered_moves(position, rng)
        candidates = []
        for move in moves:
            verdict = self.referee.verdict(position.after(move))
            if verdict and verdict.winner == position.player:
                return Analysis(move, "win")
            if not verdict or verdict.winner is None:
                candidates.append(move)
        if not candidates:
            return Analysis(moves[0], "loss")
        self._set_root(position)
        self._rules["selective"] = depth is None and position.equipment.owned
        return self._deepen(candidates, _plies_left(position), depth, budget, prove)

    def _ordered_moves(self, position: Position, rng: Random | None) -> list[Move]:
        if not (moves := self.referee.moves(position)):
            raise InputError("The game is over, so there is no move to find.")
        if rng:
            rng.shuffle(moves)
        worth = self._rules[0]["cell_worth"].tolist()
        return sorted(moves, key=lambda move: -worth[move.cell or 0])

    def _set_root(self, position: Position) -> None:
        layout.pack_position(position, self._stack[0])
        if position.equipment.covers:
            # Which moves draw by repetition changes as the game goes on, and the scores with it.
            self._table.view(np.int64).fill(0)
            history = position.history()
            seen = Counter((moment.player, moment.layers) for moment in history)
            again = [m for m in history if seen[m.player, m.layers] >= REPETITIONS_TO_DRAW - 1]
            self._drawn = np.zeros(len(again), layout.FRAME)
            for moment, frame in zip(again, self._drawn, strict=True):
                layout.pack_position(moment, frame)

    def _deepen(
        self,
        moves: list[Move],
        plies_left: int | None,
        limit: int | None,
        budget: Budget,
        prove: bool,
    ) -> Analysis:
        """Search ever deeper, keeping the best move first in `moves`."""
        deepest = plies_left or layout.MAX_NESTED_DEPTH
        may_prove = plies_left is not None and limit is None
        depth, value, last = 0, "unknown", 0
        while value == "unknown" and depth < min(deepest, limit or deepest):
            until = _PROOF_BEGINS if may_prove else 1.0
            score = self._search(moves, depth + 1, WIN, budget, until if depth else math.inf)
            if score is not None:
                depth, last = depth + 1, score
                value = _proved(score, exhaustive=depth == plies_left)
                continue
            if not may_prove:
                break
            may_prove = False
            if prove or deepest <= _PROOF_REACH * depth:
                ranked = moves.copy()
                score = self._search(ranked, deepest, 1, budget, 1.0 if prove else _PROOF_ENDS)
                if score is not None:
                    depth, value, last = deepest, _proved(score, exhaustive=True), score
                    # When all moves lose, the one that looked best is the hardest to answer.
                    moves = moves if value == "loss" else ranked
        return Analysis(moves[0], value, depth, budget.nodes, last, tuple(moves))

    def _search(
        self, moves: list[Move], depth: int, window: int, budget: Budget, until: float
    ) -> int | None:
        """One search between -`window` and `window`; None if the budget's share ran out.

        Either way, the best move so far goes to the front of `moves`.
        """
        codes = [layout.pack_move(move) for move in moves]
        self._moves[: len(codes)] = [-rank << MOVE_BITS | code for rank, code in enumerate(codes)]
        root = self._stack[0]
        root["alpha"] = root["floor"] = -window
        root["beta"], root["depth"], root["best"], root["best_move"] = window, depth, -WIN, NO_MOVE
        root["next"], root["end"], root["scouting"] = 0, len(codes), 0
        root["reduce_from"] = len(codes)
        ply = 0
        while ply != FINISHED and (share := until - budget.spent()) > 0:
            ply, nodes = self._advance(ply, math.ceil(min(self._slice, share * budget.max_nodes)))
            budget.charge(nodes)
        if root["best_move"] != NO_MOVE:
            moves.insert(0, moves.pop(codes.index(root["best_move"])))
        return int(root["best"]) if ply == FINISHED else None

    def _advance(self, ply: int, nodes: int) -> tuple[int, int]:
        return kernel()(
            self._rules,
            self._families,
            self._stack,
            self._moves,
            self._table,
            self._drawn,
            ply,
            nodes,
        )


def _plies_left(position: Position) -> int | None:
    """A depth that reaches the end of every game from here; None if pieces can move for ever."""
    equipment = position.equipment
    if equipment.covers:
        return None
    placements = equipment.grid.size - position.occupied.bit_count()
    if equipment.distinct:
        placements = min(placements, position.supply.bit_count() + (position.held is not None))
    return 2 * placements - (position.held is not None) if equipment.opponent_picks else placements


def _proved(score: int, exhaustive: bool) -> str:
    if abs(score) > PROVED:
        return "win" if score > 0 else "loss"
    return "draw" if exhaustive else "unknown"
