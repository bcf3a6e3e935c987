"""Simulated teachers. Only these ever read the true rulebook."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, TypeVar

from dialogue.evidence import Board, Question
from dialogue.protocols import Partner
from dialogue.questions import board_asked, board_of, candidates, subject
from games.errors import InputError
from games.grid import cells_of
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import Meaning, Signal
from nlu_nlg.mrl.acts import Claim, Confirm, Inform, ReadBack, Request, Verb
from nlu_nlg.mrl.descriptions import Description, Piece, Place
from nlu_nlg.mrl.geometry import ANGLES, rotated
from nlu_nlg.mrl.topics import QUANTITY, Orientation, Reason, Rotate

if TYPE_CHECKING:
    from numpy.random import Generator

Item = TypeVar("Item")
Values = tuple[str, ...]

YES, NO, UNKNOWN = (Meaning.of(act) for act in (Signal.AFFIRM, Signal.NEGATE, Signal.UNKNOWN))
ERROR_RATE = 0.05
MOST_DISTRACTORS = 3


class StandardPartner:
    """The partner of Zare et al., section 7. It is truthful, and volunteers nothing.

    A question asked again gets the same answer, even in other words, so nagging never pays.
    """

    def __init__(self, rulebook: Rulebook, informativeness: float, rng: "Generator") -> None:
        if not 0 <= informativeness <= 1:
            raise InputError(f"Informativeness runs from 0 to 1, not {informativeness}.")
        self.rulebook = rulebook
        self.equipment = rulebook.equipment
        self.informativeness = informativeness
        self.rng = rng
        self.wins = [win for win in rulebook.sorted_wins() if win.outcome == "win"]
        self._times_shown: Counter[Win] = Counter()
        self._answers: dict[Hashable, Meaning] = {}

    def answer(self, question: Question) -> Meaning:
        act = question.act
        if act is Signal.NEW_WIN:
            return self._demonstrate(self._next_win()) if self.wins else NO
        if isinstance(act, ReadBack):
            read = question.wins or frozenset()
            return self._once(read, lambda: self._if_willing(lambda: self._review(read)))
        if board := board_asked(question, self.equipment):
            return self._yes_or_no(board, self._wins_on(board))
        if not (start := subject(question, self.equipment)):
            return UNKNOWN
        if isinstance(act, Request):
            return self._once((act.topic, start), lambda: self._list(act, start))
        if act is Signal.OTHER_PLAYER:
            return self._yes_or_no(act, self.equipment.covers)
        if act == Confirm(Reason(QUANTITY)) and question.demonstration:
            fewer = (start.cells & ~(1 << cell) for cell in cells_of(start.cells))
            boards = [board_of(question.demonstration, self.equipment, cells) for cells in fewer]
            return self._yes_or_no((act, start), not any(map(self._wins_on, boards)))
        return UNKNOWN

    def _once(self, key: Hashable, answer: Callable[[], Meaning]) -> Meaning:
        if key not in self._answers:
            self._answers[key] = answer()
        return self._answers[key]

    def _if_willing(self, answer: Callable[[], Meaning]) -> Meaning:
        return answer() if self.rng.random() < self.informativeness else UNKNOWN

    def _errs(self) -> bool:
        return False

    def _pick(self, items: list[Item]) -> Item:
        return items[int(self.rng.random() * len(items))]

    def _wins_on(self, board: Board) -> bool:
        return board.wins_by(self.wins)

    def _yes_or_no(self, key: Hashable, truth: bool) -> Meaning:
        return self._once(
            key, lambda: self._if_willing(lambda: YES if truth != self._errs() else NO)
        )

    def _next_win(self) -> Win:
        shuffled = [self.wins[i] for i in self.rng.permutation(len(self.wins)).tolist()]
        shuffled.sort(key=lambda win: self._times_shown.get(win, 0))
        win: Win = self._pick(shuffled[: max(1, round((1 - self.informativeness) * len(shuffled)))])
        self._times_shown[win] += 1
        return win

    def _draw_pieces(self, count: int, pool: list[Values]) -> list[Values]:
        if self.equipment.distinct and count <= len(pool):
            return [pool[i] for i in self.rng.permutation(len(pool))[:count].tolist()]
        return [self._pick(pool) for _ in range(count)]

    def _value(self, win: Win) -> str:
        return win.value or self._pick(list(self.equipment.properties[win.shared]))

    def _board(self, win: Win) -> dict[int, Values]:
        value, cells = self._value(win), cells_of(win.cells)
        pool = [tuple(p.values()) for p in self.equipment.pieces if p[win.shared] == value]
        return dict(zip(cells, self._draw_pieces(len(cells), pool), strict=True))

    def _demonstrate(self, win: Win) -> Meaning:
        name = self.equipment.grid.name
        pieces = tuple(
            Piece(name(cell), values) for cell, values in sorted(self._board(win).items())
        )
        return Meaning.of(Claim("Show", Description(pieces=pieces)))

    def _place(self, cells: int) -> Place:
        return Place("cells", tuple(self.equipment.grid.names(cells)))

    def _list(self, request: Request, start: Board) -> Meaning:
        grid = self.equipment.grid
        asked = list(candidates(request, start.cells, grid))
        full = [cells for cells in asked if self._wins_on(Board(cells, start.shared))]
        if isinstance(request.topic, Orientation):
            ways: dict[int, list[int]] = {}
            for cells in full:
                ways.setdefault(grid.placements(cells)[0], []).append(cells)
            full = [self._pick(placements) for placements in ways.values()]
        kept = [cells for cells in full if self.rng.random() < self.informativeness]
        if asked and self._errs():
            kept = sorted(set(kept) ^ {self._pick(asked)})
        if isinstance(request.topic, Rotate):
            angles = {rotated(grid, start.cells, request.topic.pivot, a): a for a in ANGLES}
            return Meaning.of(Inform(tuple(sorted(angles[cells] for cells in kept))))
        if not kept:
            return Meaning.of(Inform())
        return Meaning.of(Claim("Win", Description(tuple(map(self._place, kept)))))

    def _review(self, read: frozenset[Win]) -> Meaning:
        truth = self.rulebook.wins
        differences = sorted(read ^ truth, key=str)
        if self._errs():
            # A careless yes, or an objection to a win that is right.
            differences = [] if differences else sorted(read, key=str)
        if not differences:
            return YES
        win = self._pick(differences)
        verb: Verb = "NoWin" if win in read else "Lose" if win.outcome == "lose" else "Win"
        only = (win.value,) if win.value and verb == "Win" else ()
        about = Description((self._place(win.cells),), same=(win.shared,), only=only)
        return Meaning.of(Signal.NEGATE, Claim(verb, about))


class OrderlyPartner(StandardPartner):
    """Shows its wins in the order of its rulebook."""

    def _next_win(self) -> Win:
        win = self.wins[self._times_shown.total() % len(self.wins)]
        self._times_shown[win] += 1
        return win


class ErringPartner(StandardPartner):
    """Gets one answer in twenty wrong: a yes or no, an item of a list, or a read-back."""

    def _errs(self) -> bool:
        return bool(self.rng.random() < ERROR_RATE)


class TersePartner(StandardPartner):
    """Names the cells of a win and the one value that matters, and shows no pieces."""

    def _demonstrate(self, win: Win) -> Meaning:
        about = Description((self._place(win.cells),), alike=(self._value(win),))
        return Meaning.of(Claim("Win", about))


class DistractingPartner(StandardPartner):
    """Shows boards with one to three further pieces, and does not say which they are."""

    def _board(self, win: Win) -> dict[int, Values]:
        board = super()._board(win)
        pool = [tuple(piece.values()) for piece in self.equipment.pieces]
        for _ in range(1 + int(self.rng.random() * MOST_DISTRACTORS)):
            free = [cell for cell in range(self.equipment.grid.size) if cell not in board]
            spare = [p for p in pool if not (self.equipment.distinct and p in board.values())]
            if free and spare:
                board[self._pick(free)] = self._pick(spare)
        return board


PartnerFactory = Callable[[Rulebook, float, "Generator"], Partner]

PARTNERS: dict[str, PartnerFactory] = {
    "standard": StandardPartner,
    "orderly": OrderlyPartner,
    "erring": ErringPartner,
    "terse": TersePartner,
    "distracting": DistractingPartner,
}
