"""Seeded dialogues in MRL, each turn with what was in view."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from numpy.random import Generator

from dialogue.agents import load_agent
from dialogue.corpus.asides import pick, side_question
from dialogue.evidence import Question
from dialogue.manager import Manager
from dialogue.partners import PARTNERS, YES
from dialogue.protocols import Partner
from dialogue.rl.seeds import derive_seed, generator
from dialogue.rulebook_generator import generate_rulebook
from games.equipment import Equipment
from games.rulebook import standard_rulebook
from nlu_nlg.mrl import Meaning, Signal
from nlu_nlg.mrl.acts import Act, Clarify, Conflict, ContextSwitch, ReadBack
from nlu_nlg.protocols import Scene
from nlu_nlg.summary.claims import claims_for

GAMES = ("quarto", "connect-four", "gobblet")
AGENTS = ("default", "paper")
# The mix of Zare et al., section 8, and a little of the hardest partner.
_INFORMATIVENESS = (0.6,) * 5 + (1.0,) * 3 + (0.5, 0.5, 0.2)
_PARTNERS = ("standard",) * 6 + ("terse", "terse", "orderly", "distracting")
_STYLES: tuple[Literal["house", "wild"] | None, ...] = (None, None, "house", "wild")
_TURNS = 10
_SIDE_SHARE = 0.25
_REPAIR_SHARE = 0.08


@dataclass(frozen=True)
class Exchange:
    """The agent's turn, the `question` in it, and the reply."""

    turn: Meaning
    question: Question
    scene: Scene
    reply: Meaning


@dataclass(frozen=True)
class Dialogue:
    number: int
    agent: str
    equipment: Equipment
    informativeness: float
    exchanges: tuple[Exchange, ...]


def simulate(number: int, seed: int = 0) -> Dialogue:
    """One dialogue. Games and agents take turns, so any six in a row hold every pair."""
    rng = generator(seed, "corpus", number)
    game, name = list(product(GAMES, AGENTS))[number % (len(GAMES) * len(AGENTS))]
    rulebook = standard_rulebook(game)
    if style := pick(_STYLES, rng):
        rulebook = generate_rulebook(rulebook.equipment, style, rng)
    equipment, informativeness = rulebook.equipment, pick(_INFORMATIVENESS, rng)
    partner = PARTNERS[pick(_PARTNERS, rng)](rulebook, informativeness, rng)
    exchanges = _converse(equipment, name, partner, rng, derive_seed(seed, "belief", number))
    return Dialogue(number, name, equipment, informativeness, tuple(exchanges))


def _converse(
    equipment: Equipment, name: str, partner: Partner, rng: Generator, seed: int
) -> Iterator[Exchange]:
    agent = load_agent(name, equipment=equipment)
    manager = Manager(equipment, agent.reasoner, seed)
    current = 0

    def exchange(question: Question, reply: Meaning, *before: Act) -> Exchange:
        nonlocal current
        shown, act = question.demonstration, question.act
        scene = Scene(equipment, shown=len(manager.demonstrations))
        if isinstance(act, ReadBack):
            act = ReadBack(claims_for(manager.read_back(question)))
        if shown is not None:
            scene = replace(scene, cells=shown.cells, pieces=shown.pieces)
            before = (Signal.SAME if shown.number == current else ContextSwitch(shown.number),)
        current = shown.number if shown else scene.shown + 1 if act is Signal.NEW_WIN else 0
        return Exchange(Meaning.of(*before, act), replace(question, act=act), scene, reply)

    greeting = [Signal.START]
    if rng.random() < _SIDE_SHARE:  # As in Appendix A, the greeting is a turn of its own.
        yield exchange(Question(greeting.pop()), Meaning.of(Signal.START))
    for turn in range(_TURNS):
        question = manager.next_question(agent.policy, rng)
        if question.act is Signal.FINISH:
            break
        reply = partner.answer(question)
        yield exchange(question, reply, *([] if turn else greeting))
        if rng.random() < _REPAIR_SHARE:
            yield exchange(*_repair(question, reply, turn, rng))
        manager.observe(manager.read(question, reply))
        if manager.demonstrations and rng.random() < _SIDE_SHARE:
            aside = side_question(pick(manager.demonstrations, rng), equipment, rng)
            yield exchange(aside, partner.answer(aside))
    yield exchange(Question(Signal.FINISH), Meaning.of(Signal.FINISH))


def _repair(
    question: Question, reply: Meaning, turn: int, rng: Generator
) -> tuple[Question, Meaning]:
    """What the agent asks a person whom it has not quite followed, and the answer."""
    if question.act is Signal.NEW_WIN and rng.random() < 0.7:
        return Question(Signal.WHERE), reply
    if isinstance(question.act, ReadBack) and Signal.NEGATE in reply:
        return Question(Signal.CORRECTION), reply
    if turn and rng.random() < 0.3:
        return Question(Conflict(1 + int(rng.integers(turn)))), YES
    return Question(Clarify(reply)), YES
