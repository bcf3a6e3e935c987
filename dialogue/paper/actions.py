"""The action generator: a concrete question for each type of act (Zare et al., section 5)."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from math import log1p

from dialogue.evidence import Board, Question
from dialogue.paper.beliefs import LocalBelief
from dialogue.paper.knowledge import Knowledge
from dialogue.protocols import Option, Scope
from dialogue.questions import board_asked, subject
from games.grid import Grid
from games.rulebook import Win
from nlu_nlg.mrl import Signal
from nlu_nlg.mrl.acts import Act, Confirm, Request
from nlu_nlg.mrl.geometry import ANGLES, corner, rotated
from nlu_nlg.mrl.topics import (
    QUANTITY,
    ChangePiece,
    Lane,
    Point,
    Reason,
    RemovePiece,
    Rotate,
    Translate,
)

OPTION_FEATURES = ("promise", "paths_at_stake")
SHIFT, PROPERTY, CHANGE = "Conf(ShiftBoard)", "Conf(Property)", "Conf(ChangeDisk)"
MOVES, TURNS, OTHER_PLAYER = "Req(ShiftBoard)", "Req(Rotate)", "RequestOth()"
KINDS = (SHIFT, PROPERTY, CHANGE, MOVES, TURNS, OTHER_PLAYER)

_QUANTITY, _TRANSLATE = Confirm(Reason(QUANTITY)), Request(Translate())
LOG_SCALE = 5


def features(strategic_value: float, paths: float) -> tuple[float, float]:
    """What a question would add to the tree if all that it asks about won."""
    return log1p(strategic_value + paths) / LOG_SCALE, log1p(paths) / LOG_SCALE


@lru_cache(1 << 12)
def _placements(grid: Grid, cells: int) -> frozenset[int]:
    return frozenset(grid.placements(cells)) - {cells}


@lru_cache(1 << 12)
def _turns(grid: Grid, cells: int) -> dict[Point, dict[int, int]]:
    """For each piece that could stay fixed, the placements that turning reaches, with angles."""
    return {
        pivot: {to: a for a in ANGLES if (to := rotated(grid, cells, pivot, a)) and to != cells}
        for pivot in map(Point._make, grid.points(cells))
    }


@lru_cache(1 << 12)
def _turned(grid: Grid, cells: int) -> frozenset[int]:
    return frozenset(to for reached in _turns(grid, cells).values() for to in reached)


@lru_cache(1 << 14)
def _shift(grid: Grid, cells: int, to: int) -> Confirm:
    if to not in _placements(grid, cells):
        turns = _turns(grid, cells).items()
        return Confirm(next(Rotate(pivot, at[to]) for pivot, at in turns if to in at))
    start, end = corner(grid, cells), corner(grid, to)
    if start.row == end.row:
        return Confirm(Translate(Lane("col", end.column)))
    return Confirm(Translate(Lane("row", end.row) if start.column == end.column else end))


class ActionGenerator:
    """Remembers what was asked, so as never to ask it again."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.equipment = knowledge.tree.equipment
        self._boards: dict[frozenset[str], set[int]] = {}
        self._asked: set[Hashable] = set()

    def note(self, question: Question) -> None:
        if board := board_asked(question, self.equipment):
            self.settle(board)
        elif isinstance(question.act, Request):
            self._asked.add((question.act, subject(question, self.equipment)))
        else:
            self._asked.add(question.act)

    def settle(self, board: Board) -> None:
        """The teacher has spoken of a board, or was asked to."""
        self._boards.setdefault(board.shared, set()).add(board.cells)

    def loose_ends(self, belief: LocalBelief) -> int:
        """How much is left to ask about a demonstration."""
        grid, board = self.equipment.grid, belief.board
        ends = len(self.open(_turned(grid, board.cells), board.shared))
        if (_TRANSLATE, board) not in self._asked:
            ends += len(self.open(_placements(grid, board.cells), board.shared))
        if len(board.shared) > 1 and not belief.features() and self._open_properties(belief):
            ends += len(belief.placements())
        return ends

    def options(self, belief: LocalBelief, scope: Scope) -> Iterator[Option]:
        """The most promising question of each kind about one demonstration."""
        for kind, act, value, paths in (*self._shifts(belief), *self._pieces(belief)):
            yield Option(Question(act, belief.demonstration), scope, kind, features(value, paths))

    def open(self, placements: frozenset[int], shared: frozenset[str]) -> frozenset[int]:
        """The placements that are neither known nor asked about, for pieces sharing `shared`."""
        if not shared:
            return frozenset()
        unknown = self.knowledge.unknown(placements, shared)
        return unknown.difference(self._boards.get(shared, ()))

    def _shifts(self, belief: LocalBelief) -> Iterator[tuple[str, Act, int, int]]:
        grid, board, tree = self.equipment.grid, belief.board, self.knowledge.tree
        moves = self.open(_placements(grid, board.cells), board.shared)
        turns = self.open(_turned(grid, board.cells), board.shared)
        if not (moves or turns):
            return
        name = (belief.features() or belief.reasons or sorted(board.shared))[0]
        value = {cells: tree.strategic_value(Win(cells, name)) for cells in sorted(moves | turns)}
        if hypotheses := sorted(moves & belief.moves | turns):
            best = max(hypotheses, key=value.__getitem__)
            yield SHIFT, _shift(grid, board.cells, best), value[best], 1
        if moves and (_TRANSLATE, board) not in self._asked:
            yield MOVES, _TRANSLATE, sum(value[cells] for cells in moves), len(moves)
        lists = [
            (sum(value[cells] for cells in reached), len(reached), pivot)
            for pivot, angles in _turns(grid, board.cells).items()
            if (reached := turns.intersection(angles))
        ]
        for worth, paths, pivot in sorted(lists, reverse=True):
            if (request := Request(Rotate(pivot)), board) not in self._asked:
                yield TURNS, request, worth, paths
                break

    def _open_properties(self, belief: LocalBelief) -> list[str]:
        """The properties that may or may not be why it wins, the inferred ones first."""
        # Of a typed demonstration's pieces, nothing is known but what was said.
        names = belief.board.shared if belief.demonstration.whole else self.equipment.properties
        own = frozenset([belief.board.cells])
        found = [name for name in names if self.open(own, frozenset([name]))]
        return sorted(found, key=lambda name: (name not in belief.reasons, name))

    def _pieces(self, belief: LocalBelief) -> Iterator[tuple[str, Act, int, int]]:
        shown, (cells, shared), tree = belief.demonstration, belief.board, self.knowledge.tree
        first = Point._make(self.equipment.grid.points(cells)[0])
        if names := self._open_properties(belief):
            waiting = belief.placements() if names[0] in shared else [cells]
            paths = [path for at in waiting if (path := Win(at, names[0])) not in tree]
            value = sum(map(tree.strategic_value, paths))
            yield PROPERTY, Confirm(Reason(names[0])), value, len(paths)
            if len(shared) > 1 and self.open(frozenset([cells]), shared - {names[-1]}):
                yield CHANGE, Confirm(ChangePiece(first, names[-1])), value, len(paths)
        elif _QUANTITY not in self._asked:
            yield PROPERTY, _QUANTITY, 0, 0
            removal = Confirm(RemovePiece(first))
            rest = board_asked(Question(removal, shown), self.equipment)
            if rest and cells.bit_count() > 2 and self.open(frozenset([rest.cells]), rest.shared):
                yield CHANGE, removal, 0, 0
        if Signal.OTHER_PLAYER not in self._asked:
            yield OTHER_PLAYER, Signal.OTHER_PLAYER, 0, 0
