"""One dialogue with a simulated partner, a turn at a time and with its rewards."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dialogue.evidence import Question
from dialogue.manager import OPENING, Manager
from dialogue.partners import PARTNERS, PartnerFactory
from dialogue.policies.rewards import Reward
from dialogue.protocols import Choices, Option, Policy, ReasonerFactory
from dialogue.rl.seeds import generator
from games.rulebook import Rulebook


class Step(NamedTuple):
    choices: Choices
    option: Option
    reward: float


class Episode:
    """It starts with the opening question asked and answered, since no policy chooses that.

    Attributes:
        total: The sum of the rewards so far.
        finished: The policy chose to finish.
    """

    def __init__(
        self,
        reasoner: ReasonerFactory,
        reward: Callable[[Rulebook], Reward],
        truth: Rulebook,
        informativeness: float,
        seed: int,
        partner: PartnerFactory = PARTNERS["standard"],
    ) -> None:
        self.manager = Manager(truth.equipment, reasoner, seed)
        self.steps: list[Step] = []
        self.total, self.finished = 0.0, False
        self._partner = partner(truth, informativeness, generator(seed, "partner"))
        self._reward = reward(truth)
        self._ask(OPENING)

    @property
    def turns(self) -> int:
        return len(self.manager.observations)

    def take(self, option: Option) -> float:
        """Take one of `choices.options`, and give its reward."""
        if option.scope == "finish":
            self.finished = True
            return 0.0
        choices = self.choices
        reward = self._ask(self.manager.prepared(option.question))
        self.steps.append(Step(choices, option, reward))
        return reward

    def follow(self, policy: Policy, rng: np.random.Generator, turns: int) -> None:
        """Go on until the policy finishes, or `turns` questions have been asked in all."""
        while not self.finished and self.turns < turns:
            self.take(policy.choose(self.choices, rng))

    def reopen(self) -> None:
        """Take the lesson up again, by asking for another win."""
        self.finished = False
        self._ask(OPENING)

    def _ask(self, question: Question) -> float:
        manager = self.manager
        manager.observe(manager.read(question, self._partner.answer(question)))
        self.choices: Choices = manager.reasoner.choices()
        reward = self._reward(manager)
        self.total += reward
        return reward
