"""The lesson as the belief keeps it: facts in order, and what has been asked."""

from dataclasses import dataclass, field
from typing import NamedTuple

from dialogue.belief.shapes import shape_of
from dialogue.evidence import (
    Board,
    Demonstration,
    Exhausted,
    Fact,
    Judged,
    Listed,
    Observation,
    Question,
    Reviewed,
    Shown,
    Told,
)
from dialogue.questions import board_asked, subject
from games.equipment import Equipment
from games.rulebook import Win
from nlu_nlg.mrl import Signal
from nlu_nlg.mrl.acts import Confirm, ReadBack, Request
from nlu_nlg.mrl.topics import Requestable


class Entry(NamedTuple):
    """A fact, with the chance that it was misread.

    Attributes:
        correction: It only repeats the one difference that a read-back turned up.
    """

    fact: Fact
    doubt: float
    correction: bool = False


def plain(wins: frozenset[Win]) -> frozenset[Win]:
    """The winning pairs of a rulebook, without the values and losses that the manager keeps."""
    return frozenset(Win(win.cells, win.shared) for win in wins if win.outcome == "win")


@dataclass
class Record:
    """Everything that the belief is a function of.

    Attributes:
        current: The demonstration under discussion.
        stated: The shapes that the teacher named outright, oldest first.
        described: Those of them that were described, and not just given as a correction.
        affirmed: The shapes of the boards that were said to win in answer to a question.
        mentioned: Every placement that was ever said to win.
        answered, declined: How often the teacher did and did not know.
        run: How many requests for a demonstration have just come in a row.
        fruitless: How many such requests in a row brought nothing.
    """

    equipment: Equipment
    entries: list[Entry] = field(default_factory=list)
    demonstrations: list[Demonstration] = field(default_factory=list)
    current: Demonstration | None = None
    stated: dict[int, None] = field(default_factory=dict)
    described: set[int] = field(default_factory=set)
    affirmed: dict[int, float] = field(default_factory=dict)
    mentioned: dict[int, None] = field(default_factory=dict)
    boards_asked: set[Board] = field(default_factory=set)
    boards_declined: list[Board] = field(default_factory=list)
    lists_asked: set[tuple[Requestable, Board]] = field(default_factory=set)
    read_backs: list[frozenset[Win]] = field(default_factory=list)
    turns: int = 0
    answered: int = 0
    declined: int = 0
    run: int = 0
    fruitless: int = 0
    exhausted: bool = False

    def add(self, observation: Observation) -> None:
        if observation.question:
            self._note_question(observation.question, observation)
        doubt = min(max(1 - observation.confidence, 0.0), 1.0)
        corrects = any(isinstance(f, Reviewed) and f.difference for f in observation.facts)
        for fact in observation.facts:
            self.entries.append(Entry(fact, doubt, corrects and isinstance(fact, Told)))
            self._note_fact(fact, doubt, corrects)

    def _note_question(self, question: Question, observation: Observation) -> None:
        self.turns += 1
        self.current = question.demonstration or self.current
        act = question.act
        self.run = self.run + 1 if act is Signal.NEW_WIN else 0
        if act is Signal.NEW_WIN:
            self.fruitless = 0 if observation.facts else self.fruitless + 1
        elif isinstance(act, ReadBack):
            self.read_backs.append(question.wins or frozenset())
        elif board := board_asked(question, self.equipment):
            self.boards_asked.add(board)
            if not observation.facts:
                self.boards_declined.append(board)
        elif isinstance(act, Request) and (start := subject(question, self.equipment)):
            self.lists_asked.add((act.topic, start))
        if isinstance(act, Confirm | ReadBack | Request):
            self.declined += observation.declined
            self.answered += bool(observation.facts) and not isinstance(act, Request)

    def _note_fact(self, fact: Fact, doubt: float, corrects: bool) -> None:
        grid = self.equipment.grid
        match fact:
            case Shown(demonstration):
                self.demonstrations.append(demonstration)
                self.current = demonstration
                self.mentioned[demonstration.cells] = None
            case Judged(board, True) if board.cells:
                self._affirm([board.cells], doubt)
            case Listed(_, _, named):
                self._affirm(sorted(named), doubt)
            case Told(selection, True):
                shapes = self._state([win.cells for win in selection.wins(self.equipment)])
                if not corrects:
                    self.described.update(shapes)
            case Reviewed(wins, True):
                self._state(sorted(win.cells for win in plain(wins)))
            case Reviewed(wins, False, Win() as difference) if difference not in plain(wins):
                self.stated[shape_of(grid, difference.cells)] = None
            case Exhausted():
                self.exhausted = True

    def _affirm(self, placements: list[int], doubt: float) -> None:
        for cells in placements:
            shape = shape_of(self.equipment.grid, cells)
            self.affirmed[shape] = self.affirmed.get(shape, 0.0) + 1 - doubt
            self.mentioned[cells] = None

    def _state(self, placements: list[int]) -> dict[int, None]:
        self.mentioned |= dict.fromkeys(placements)
        shapes = dict.fromkeys(shape_of(self.equipment.grid, cells) for cells in placements)
        self.stated |= shapes
        return shapes
