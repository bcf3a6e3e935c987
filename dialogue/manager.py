"""The dialogue loop: the one path from a reply to knowledge, and on to the next question."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from dialogue.evidence import (
    Board,
    Demonstration,
    Fact,
    Judged,
    Listed,
    Observation,
    Question,
    Shown,
    Told,
)
from dialogue.interpretation import Situation, interpret
from dialogue.plugins import check_result
from dialogue.protocols import Option, Partner, Policy, ReasonerFactory, Source
from dialogue.provisos import Provisos
from dialogue.questions import board_asked, board_of
from games.equipment import Equipment
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import Meaning, Signal
from nlu_nlg.mrl.acts import Confirm, ReadBack
from nlu_nlg.mrl.topics import Layout

if TYPE_CHECKING:
    from numpy.random import Generator

OPENING = Question(Signal.NEW_WIN)
MAX_TURNS = 40


@dataclass(frozen=True)
class Agent:
    """A set of parts for the loop."""

    name: str
    reasoner: ReasonerFactory
    policy: Policy


def winning_boards(fact: Fact, equipment: Equipment) -> list[Board]:
    """The boards that a fact says outright are wins."""
    match fact:
        case Shown(demonstration):
            return [board_of(demonstration, equipment)]
        case Judged(board, True):
            return [board]
        case Listed(shared, _, named):
            return [Board(cells, shared) for cells in sorted(named)]
        case Told(selection, True) if selection.properties:
            return [Board(w.cells, frozenset([w.shared])) for w in selection.wins(equipment)]
        case Told(selection, True):
            placements = dict.fromkeys(win.cells for win in selection.wins(equipment))
            return [Board(cells, frozenset(equipment.properties)) for cells in placements]
    return []


class Manager:
    """Holds one dialogue's state, whoever the teacher is."""

    def __init__(self, equipment: Equipment, reasoner: ReasonerFactory, seed: int) -> None:
        self.equipment = equipment
        self.reasoner = reasoner(equipment, seed)
        self.observations: list[Observation] = []
        self.demonstrations: list[Demonstration] = []
        self._taught: list[Board] = []
        self._provisos = Provisos(equipment)

    def situation(self, question: Question | None) -> Situation:
        shown = self.demonstrations
        this = shown[-1].cells if shown else None
        return Situation(self.equipment, question, self._taught, len(shown), this, self._provisos)

    def read(
        self, question: Question | None, meaning: Meaning, confidence: float = 1.0
    ) -> Observation:
        """What a reply would teach. Changes nothing; raises `InputError` if it makes no sense."""
        facts = interpret(meaning, self.situation(question))
        return Observation(question, facts, confidence, declined=Signal.UNKNOWN in meaning)

    def observe(self, observation: Observation) -> None:
        self.observations.append(observation)
        for fact in observation.facts:
            self._taught += winning_boards(fact, self.equipment)
            self._provisos.keep(fact)
            if isinstance(fact, Shown):
                self.demonstrations.append(fact.demonstration)
        self.reasoner.observe(observation)

    def conclusions(self) -> dict[Win, Source]:
        """Every condition that the agent would play by, with how it knows."""
        return self._provisos.applied_to(self.reasoner.conclusions())

    def values_meant(self, question: Question) -> list[str]:
        """The values that a made-up board must have, where not every value counts."""
        is_made_up = isinstance(question.act, Confirm) and isinstance(question.act.topic, Layout)
        board = board_asked(question, self.equipment) if is_made_up else None
        return self._provisos.values_that_count(board) if board else []

    def rulebook(self, name: str = "learned") -> Rulebook:
        return Rulebook(name, self.equipment, frozenset(self.conclusions()))

    def next_question(self, policy: Policy, rng: "Generator") -> Question:
        """The agent's next turn, which may be to finish. The first always asks for a win."""
        if not self.observations:
            return OPENING
        chosen = policy.choose(self.reasoner.choices(), rng)
        check_result(isinstance(chosen, Option), "policy's choose", chosen, "one of the options")
        return self.prepared(chosen.question)

    def prepared(self, question: Question) -> Question:
        """A read-back is of the whole rulebook, with what the manager keeps."""
        if isinstance(question.act, ReadBack):
            return replace(question, wins=self.read_back(question).wins)
        return question

    def read_back(self, question: Question) -> Rulebook:
        """The rules that a read-back puts to the teacher."""
        if not (question.rival and question.wins):
            return self.rulebook()
        guess: dict[Win, Source] = dict.fromkeys(question.wins, "inferred")
        return Rulebook("guess", self.equipment, frozenset(self._provisos.applied_to(guess)))

    def converse(
        self, policy: Policy, partner: Partner, rng: "Generator", turns: int = MAX_TURNS
    ) -> int:
        """Question a partner in MRL until the policy finishes. Returns the questions asked."""
        for turn in range(turns):
            question = self.next_question(policy, rng)
            if question.act is Signal.FINISH:
                return turn
            self.observe(self.read(question, partner.answer(question)))
        return turns
