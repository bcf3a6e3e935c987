"""Policies that learn nothing, to compare with.

Every reasoner gives what an option is expected to teach as its first feature. All three policies
stop by the same rule: when nothing that they would ask promises more than `least_gain`.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from dialogue.protocols import Choices, Option

if TYPE_CHECKING:
    from numpy.random import Generator

LEAST_GAIN = 0.1


def finishing(choices: Choices) -> Option:
    return next(option for option in choices.options if option.scope == "finish")


def _gain(option: Option) -> float:
    return option.features[0] if option.features else 0.0


@dataclass(frozen=True)
class Greedy:
    """Asks whatever is expected to teach most."""

    least_gain: float = LEAST_GAIN

    def choose(self, choices: Choices, rng: "Generator") -> Option:
        best = max(choices.options, key=_gain)
        return best if _gain(best) > self.least_gain else finishing(choices)


@dataclass(frozen=True)
class Demonstrations:
    """Only ever asks for another win."""

    least_gain: float = LEAST_GAIN

    def choose(self, choices: Choices, rng: "Generator") -> Option:
        worthwhile = (o for o in choices.options if o.scope == "new" and _gain(o) > self.least_gain)
        return next(worthwhile, finishing(choices))


@dataclass(frozen=True)
class Random:
    """Asks any of the questions on offer, with equal chance."""

    least_gain: float = LEAST_GAIN

    def choose(self, choices: Choices, rng: "Generator") -> Option:
        questions = [option for option in choices.options if option.scope != "finish"]
        if max(map(_gain, questions), default=0.0) <= self.least_gain:
            return finishing(choices)
        return questions[int(rng.integers(len(questions)))]
