"""The dialogue loop: the one path from a reply to knowledge, and on to the next question."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from dialogue.evidence import (
    Barred,
    Board,
    Demonstration,
    Fact,
    Judged,
    Listed,
    Loses,
    Observation,
    Question,
    Shown,
    Told,
)
from dialogue.interpretation import Situation, interpret
from dialogue.protocols import Partner, Policy, ReasonerFactory, Source
from dialogue.questions import board_of
from games.equipment import Equipment
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import Meaning, Signal
from nlu_nlg.mrl.acts import ReadBack
from nlu_nlg.mrl.grounding import settled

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
        self._losses: dict[Win, Source] = {}
        self._barred: list[Barred] = []

    def situation(self, question: Question | None) -> Situation:
        shown = self.demonstrations
        this = shown[-1].cells if shown else None
        return Situation(self.equipment, question, self._taught, len(shown), this)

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
            self._keep(fact)
        self.reasoner.observe(observation)

    def _keep(self, fact: Fact) -> None:
        """Losing patterns and barred values are taken at the teacher's word, never inferred."""
        match fact:
            case Shown(demonstration):
                self.demonstrations.append(demonstration)
            case Loses(losses):
                self._losses |= dict.fromkeys(losses, "told")
            case Barred():
                self._barred.append(fact)
            case Told(selection, _, True) if selection.placements:
                self._losses = {
                    w: "told" for w in self._losses if not selection.covers(w.cells, w.shared)
                }

    def conclusions(self) -> dict[Win, Source]:
        """Every condition that the agent would play by, with how it knows."""
        believed = self.reasoner.conclusions()
        if not (self._barred or self._losses):
            return dict(believed)
        barred = [(ban.selection, ban.value) for ban in self._barred]
        known: dict[Win, Source] = {
            kept: source
            for win, source in believed.items()
            for kept in settled(win, barred, self._losses, self.equipment)
        }
        return known | self._losses

    def rulebook(self, name: str = "learned") -> Rulebook:
        return Rulebook(name, self.equipment, frozenset(self.conclusions()))

    def next_question(self, policy: Policy, rng: "Generator") -> Question:
        """The agent's next turn, which may be to finish. The first always asks for a win."""
        if not self.observations:
            return OPENING
        return self.prepared(policy.choose(self.reasoner.choices(), rng).question)

    def prepared(self, question: Question) -> Question:
        """A read-back is of the whole rulebook, with what the manager keeps."""
        if isinstance(question.act, ReadBack):
            return replace(question, wins=self.rulebook().wins)
        return question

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
