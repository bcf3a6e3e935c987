"""The parts of an agent and its partner. Anything with these methods can take their place."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from dialogue.evidence import Observation, Question
from games.equipment import Equipment
from games.rulebook import Win
from nlu_nlg.mrl import Meaning
from nlu_nlg.protocols import NLG, NLU

if TYPE_CHECKING:
    from numpy.random import Generator

__all__ = ["NLG", "NLU", "Choices", "Option", "Partner", "Policy", "Reasoner", "ReasonerFactory"]

Source = Literal["shown", "told", "inferred"]
Scope = Literal["new", "earlier", "same", "review", "finish"]


@dataclass(frozen=True)
class Option:
    """A turn that the agent could take.

    Attributes:
        scope: What the global policy chooses: a new demonstration, an earlier one, the same one,
            a read-back, or to finish.
        kind: What the local policy chooses: the kind of question, such as `Req(ShiftBoard)`.
        features: Numbers that describe this option, each roughly from 0 to 1.
    """

    question: Question
    scope: Scope
    kind: str
    features: tuple[float, ...] = ()


@dataclass(frozen=True)
class Choices:
    """The state of the dialogue as numbers, and the turns on offer; finishing is always one."""

    state: tuple[float, ...]
    options: tuple[Option, ...]

    @property
    def final_check(self) -> Option | None:
        """The read-back of the agent's own rules, if that is on offer."""
        reviews = (one for one in self.options if one.scope == "review")
        return next((one for one in reviews if not one.question.rival), None)


class Policy(Protocol):
    def choose(self, choices: Choices, rng: "Generator") -> Option:
        """One of `choices.options`."""


class Reasoner(Protocol):
    """Keeps a belief about the rules, and proposes questions.

    What it concludes depends only on its seed and on what it has observed, however often its
    other methods are called.
    """

    def observe(self, observation: Observation) -> None: ...

    def conclusions(self) -> Mapping[Win, Source]:
        """The wins that it would play by now, each with how it knows."""

    def choices(self) -> Choices:
        """What is worth asking. Only a request for a demonstration is ever offered twice."""

    def sure(self) -> bool:
        """Whether it would say that it knows the whole rulebook."""

    def doubts(self) -> Sequence[tuple[Win, float]]:
        """The wins that it is unsure of, in or out of its conclusions, with their probability."""


ReasonerFactory = Callable[[Equipment, int], Reasoner]


class Partner(Protocol):
    """A simulated teacher. Its factory takes `(rulebook, informativeness, rng)`."""

    def answer(self, question: Question) -> Meaning: ...
