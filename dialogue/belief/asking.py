"""The questions about boards and demonstrations that could come next, and the best of each kind."""

from collections.abc import Iterator
from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np

from dialogue.belief.arrays import Flags, Floats, Ints, overlaps, property_names, property_set
from dialogue.belief.posterior import Posterior
from dialogue.belief.record import Record
from dialogue.belief.shapes import Space
from dialogue.belief.worth import Appraiser, Worth, entropy
from dialogue.evidence import Board, Demonstration, Question
from dialogue.protocols import Scope
from dialogue.questions import board_asked, board_of, candidates, layout
from games.equipment import Equipment
from games.grid import Grid
from nlu_nlg.mrl.acts import Confirm, Request
from nlu_nlg.mrl.geometry import ANGLES, corner, rotated
from nlu_nlg.mrl.topics import (
    ChangePiece,
    Checkable,
    Lane,
    Orientation,
    Point,
    Reason,
    RemovePiece,
    Requestable,
    Rotate,
    Translate,
)

SHIFT, PROPERTY, CHANGE = "Conf(ShiftBoard)", "Conf(Property)", "Conf(ChangeDisk)"
LIST, ORIENTATIONS = "Req(ShiftBoard)", "Req(Orientation)"
_RECENT = 12
_SHORTLIST = 2


class Candidate(NamedTuple):
    scope: Scope
    kind: str
    question: Question
    worth: Worth


class _Start(NamedTuple):
    """A demonstration, with the part of it that is taken for its win and that part's slot."""

    demonstration: Demonstration
    board: Board
    slot: int


@lru_cache(1 << 12)
def _moves(grid: Grid, cells: int) -> dict[int, Checkable]:
    """Where the paper's moves and turns can put some cells."""
    moves: dict[int, Checkable] = {}
    start = corner(grid, cells)
    for there in grid.placements(cells):
        point = corner(grid, there)
        if point.row == start.row:
            moves[there] = Translate(Lane("col", point.column))
        else:
            moves[there] = Translate(
                Lane("row", point.row) if point.column == start.column else point
            )
    for pivot in map(Point._make, grid.points(cells)):
        for angle in ANGLES:
            if turned := rotated(grid, cells, pivot, angle):
                moves.setdefault(turned, Rotate(pivot, angle))
    del moves[cells]
    return moves


@lru_cache(1 << 12)
def _asked(grid: Grid, topic: Requestable, cells: int) -> tuple[int, ...]:
    return candidates(Request(topic), cells, grid)


@lru_cache(64)
def _can_share(equipment: Equipment, size: int) -> tuple[bool, ...]:
    """For each set of properties, whether the box has that many pieces that agree on it."""
    counts = [len(values) for values in equipment.properties.values()]
    return tuple(
        chosen > 0
        and (
            not equipment.distinct
            or size <= prod(count for bit, count in enumerate(counts) if not chosen >> bit & 1)
        )
        for chosen in range(1 << len(counts))
    )


class Asker:
    """Finds questions for one turn.

    Attributes:
        strict: Only the paper's own acts may be used.
    """

    def __init__(self, record: Record, appraiser: Appraiser, strict: bool) -> None:
        self.record, self.appraiser, self.strict = record, appraiser, strict
        self.equipment = record.equipment
        self.posterior: Posterior = appraiser.posterior
        self.space = self.posterior.space
        self.properties = len(self.equipment.properties)
        self.starts = list(self._starts())

    def _starts(self) -> Iterator[_Start]:
        """The demonstrations to ask about, the latest first."""
        marginals = self.posterior.marginals.reshape(-1, self.properties)
        for sighting in self.posterior.tally.sightings[: -_RECENT - 1 : -1]:
            if sighting.witnesses:
                slot = max(
                    (one.slot for one in sighting.witnesses), key=lambda s: marginals[s].max()
                )
                shown, cells = sighting.demonstration, int(self.space.cells[slot])
                if cells == shown.cells or not self.strict:
                    yield _Start(shown, board_of(shown, self.equipment, cells), slot)

    def _scope(self, demonstration: Demonstration | None) -> Scope:
        return "same" if demonstration and demonstration == self.record.current else "earlier"

    def best(self) -> list[Candidate]:
        """The best question of each scope and kind."""
        return [*self._yes_or_no(), *self._lists()]

    def _yes_or_no(self) -> Iterator[Candidate]:
        if not self.space.slots:
            return
        doubt = self._doubt()
        boards = list(self._paper_boards(doubt) if self.strict else self._any_boards(doubt))
        if not boards:
            return
        slots, properties = (np.array([board[i] for board in boards]) for i in (0, 1))
        worths = self.appraiser.yes_or_no(self.posterior.boards[:, slots] & properties > 0)
        best: dict[tuple[Scope, str], int] = {}
        for number in sorted(range(len(boards)), key=lambda n: worths[n].overall):
            slot, _, shown = boards[number]
            best[self._scope(shown), self._kind(int(self.space.cells[slot]), shown)] = number
        for (scope, kind), number in sorted(best.items()):
            slot, shared, shown = boards[number]
            board = Board(int(self.space.cells[slot]), property_names(shared, self.equipment))
            yield Candidate(scope, kind, self._question(board, shown), worths[number])

    def _doubt(self) -> Floats:
        """(slot, set): the entropy of the answer about each board, or 0 if it cannot be asked."""
        posterior, space, equipment = self.posterior, self.space, self.equipment
        sets = 1 << self.properties
        bins = posterior.boards + np.arange(0, len(space.cells) * sets, sets)
        weights = posterior.weights.repeat(len(space.cells))
        chances = np.bincount(bins.ravel(), weights, len(space.cells) * sets).reshape(-1, sets)
        meets = overlaps(self.properties)
        doubt = entropy(chances.astype(np.float64) @ meets) * space.real[:, None]
        # Other things equal, the board that shares less is the plainer question.
        doubt *= 1 - 0.01 * posterior.tally.held.sum(axis=1)
        can_share = [_can_share(equipment, shape.bit_count()) for shape in posterior.shapes]
        doubt *= np.array(can_share)[space.shape]
        for board in self.record.boards_asked:
            if board.cells in space.slots:
                doubt[space.slots[board.cells], property_set(board.shared, equipment)] = 0
        for board in self.record.boards_declined:
            if board.cells in space.slots:
                doubt[space.slots[board.cells], meets[property_set(board.shared, equipment)]] = 0
        return doubt

    def _any_boards(self, doubt: Floats) -> Iterator[tuple[int, int, Demonstration | None]]:
        """The most doubtful board of each family, and of each demonstration where it stands."""
        space, record = self.space, self.record
        sources: dict[int, Demonstration | None] = {
            number: None
            for number, shape in enumerate(self.posterior.shapes)
            if shape in record.described or not record.demonstrations
        }
        shown = [*record.demonstrations[-_RECENT:], *filter(None, [record.current])]
        for demonstration in shown:
            inside = space.inside(demonstration.cells)
            sources |= dict.fromkeys(space.shape[inside].tolist(), demonstration)
        sets, most = doubt.argmax(axis=1), doubt.max(axis=1)
        chosen: dict[int, Demonstration | None] = {}
        ranked = np.lexsort((-most, space.family))
        for slot in ranked[space.family.searchsorted(np.arange(space.families))].tolist():
            if (shape := int(space.shape[slot])) in sources:
                chosen[slot] = sources[shape]
        for demonstration in shown:
            if inside := space.inside(demonstration.cells):
                chosen[max(inside, key=most.__getitem__)] = demonstration
        for slot, source in chosen.items():
            if most[slot] > 0.02:
                yield slot, int(sets[slot]), source

    def _paper_boards(self, doubt: Floats) -> Iterator[tuple[int, int, Demonstration | None]]:
        space, held = self.space, self.posterior.tally.held
        for shown, board, slot in self.starts:
            shared = property_set(board.shared, self.equipment)
            moved = [space.slots[cells] for cells in _moves(self.equipment.grid, board.cells)]
            bits = [1 << bit for bit in held[shared].nonzero()[0].tolist()]
            best = {space.family[to]: to for to in sorted(moved, key=doubt[:, shared].__getitem__)}
            boards = [(to, shared) for to in best.values()]
            boards += [(slot, one) for bit in bits for one in (bit, shared ^ bit)]
            yield from ((at, one, shown) for at, one in boards if doubt[at, one] > 0.02)

    def _kind(self, cells: int, shown: Demonstration | None) -> str:
        if shown is None or cells & ~shown.cells:
            return SHIFT
        return PROPERTY if cells == shown.cells else CHANGE

    def _question(self, board: Board, shown: Demonstration | None) -> Question:
        """A board in the paper's own form, if it has one."""
        if shown:
            grid = self.equipment.grid
            first = Point._make(grid.points(shown.cells)[0])
            topics: list[Checkable | None] = []
            if board.cells == shown.cells:
                topics = [Reason(name) for name in self.equipment.properties]
                topics += [ChangePiece(first, name) for name in self.equipment.properties]
            elif board.cells.bit_count() == shown.cells.bit_count():
                topics = [_moves(grid, shown.cells).get(board.cells)]
            elif (gone := shown.cells ^ board.cells).bit_count() == 1:
                topics = [RemovePiece(Point._make(grid.points(gone)[0]))]
            for question in (Question(Confirm(topic), shown) for topic in topics if topic):
                if board_asked(question, self.equipment) == board:
                    return question
        return Question(Confirm(layout(board, self.equipment)), shown)

    def _lists(self) -> Iterator[Candidate]:
        grid, space = self.equipment.grid, self.space
        variances = self.appraiser.variances.reshape(-1, self.properties)
        held = self.posterior.tally.held
        groups: dict[
            tuple[Scope, str], dict[tuple[int, ...], tuple[float, _Start, Requestable]]
        ] = {}
        for start in self.starts:
            shared = property_set(start.board.shared, self.equipment)
            open_doubt = variances @ held[shared]
            for topic in self._topics(start):
                if (topic, start.board) in self.record.lists_asked:
                    continue
                slots = _slots(space, grid, topic, start.board.cells)
                kind = ORIENTATIONS if isinstance(topic, Orientation) else LIST
                group = groups.setdefault((self._scope(start.demonstration), kind), {})
                # Lists that differ only in where they start are worth about the same.
                key = (shared, *space.family[slots[:1]].tolist(), isinstance(topic, Rotate))
                promise = float(open_doubt[slots].sum())
                if promise > max(group[key][0] if key in group else 0, 0.005):
                    group[key] = promise, start, topic
        for (scope, kind), group in sorted(groups.items()):
            shortlist = sorted(group.values(), key=lambda one: -one[0])[:_SHORTLIST]
            valued = [self._list(scope, kind, start, topic) for _, start, topic in shortlist]
            if valued:
                yield max(valued, key=lambda one: one.worth.overall)

    def _topics(self, start: _Start) -> list[Requestable]:
        if not self.strict:
            return [Translate(), Orientation()]
        pivots = map(Point._make, self.equipment.grid.points(start.board.cells))
        return [Translate(), *(Rotate(pivot) for pivot in pivots)]

    def _list(self, scope: Scope, kind: str, start: _Start, topic: Requestable) -> Candidate:
        grid, shown = self.equipment.grid, start.demonstration
        slots = _slots(self.space, grid, topic, start.board.cells)
        shared = property_set(start.board.shared, self.equipment)
        wins: Flags = self.posterior.boards[:, slots] & shared > 0
        if isinstance(topic, Orientation):
            _, firsts = np.unique(self.space.family[slots], return_index=True)
            wins = np.logical_or.reduceat(wins, firsts, axis=1)
        part = () if start.board.cells == shown.cells else tuple(grid.names(start.board.cells))
        question = Question(Request(topic, part), shown)
        return Candidate(scope, kind, question, self.appraiser.listing(wins))


@lru_cache(1 << 10)
def _slots(space: Space, grid: Grid, topic: Requestable, cells: int) -> Ints:
    """The slots that an open question asks about."""
    return np.array(sorted(space.slots[one] for one in _asked(grid, topic, cells)), np.intp)
