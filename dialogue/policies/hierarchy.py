"""The hierarchical policy of both agents: Zare et al., section 3.

The local policy picks a question about the same demonstration, and one about an earlier one. The
global policy then picks among those two, a new demonstration, a read-back and finishing.

Turns differ in value by far less than states do, and kinds of turn by less again. So a value is a
sum of Gaussian processes, each of which learns what those before it leave unexplained:

    Q = state(s) + prior(s, turn) + turn(s, turn) + global(s, scope, turn) or local(s, kind, turn)
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from dialogue.policies.baselines import finishing
from dialogue.policies.recipes import Recipe
from dialogue.protocols import Choices, Option, Scope
from dialogue.rl.gp_sarsa_values import Floats, Values

if TYPE_CHECKING:
    from numpy.random import Generator

SCOPES: tuple[Scope, ...] = ("new", "earlier", "same", "review")
LOCAL_SCOPES = ("earlier", "same")
LEVELS = ("state", "turn", "global", "local")

# A gain that is passed over can mostly be had later, so only part of it is lost.
_PRIOR_SLOPE = 0.5

Estimate = Callable[[Sequence[int], Floats], Floats]


class Offer:
    """The questions on offer, as the processes see them.

    Attributes:
        state: (1, inputs): the state's features, and then the best promise, from 0 to 1.
        points: (questions, inputs): the same, and then each question's features.
        priors: (questions,) the prior mean, which is 0 for the best promise.
    """

    def __init__(self, choices: Choices, recipe: Recipe) -> None:
        outlook = recipe.outlook
        self.questions = [one for one in choices.options if one.scope != "finish"]
        promises = [outlook.promise(choices.state, one) for one in self.questions]
        best = max(promises, default=0.0)
        state = (*choices.state, best / (best + outlook.typical))
        self.state = np.array([state])
        self.points = np.array([state + one.features for one in self.questions])
        self.priors = _PRIOR_SLOPE * (np.array(promises) - best)


def decide(choices: Choices, recipe: Recipe, levels: Sequence[Estimate]) -> Option:
    """Choose a turn, given how to estimate the values at each of `LEVELS`."""
    offer = Offer(choices, recipe)
    if offer.questions and not recipe.outlook.must_stop(choices.state):
        question, advantage = _best(offer, recipe.kinds, *levels[1:])
        # Finishing earns nothing more, so its value is known to be 0.
        if recipe.outlook.must_go_on(choices.state) or levels[0]([0], offer.state) + advantage > 0:
            return question
    # The teacher gets to check the rules before the lesson ends.
    return next((one for one in offer.questions if one.scope == "review"), finishing(choices))


def _best(
    offer: Offer, kinds: Sequence[str], shared: Estimate, globally: Estimate, locally: Estimate
) -> tuple[Option, float]:
    questions, points = offer.questions, offer.points
    common = offer.priors + shared([0] * len(questions), points)
    proposals = {one.scope: number for number, one in enumerate(questions)}
    if local := [number for number, one in enumerate(questions) if one.scope in LOCAL_SCOPES]:
        own = locally([kinds.index(questions[number].kind) for number in local], points[local])
        ranked = (local[place] for place in (common[local] + own).argsort(kind="stable"))
        proposals |= {questions[number].scope: number for number in ranked}
    proposed = list(proposals.values())
    values = common[proposed] + globally([SCOPES.index(s) for s in proposals], points[proposed])
    return questions[proposed[values.argmax()]], values.max()


@dataclass(frozen=True)
class TrainedPolicy:
    """Takes the turn with the highest posterior mean. It has values for each of `LEVELS`."""

    recipe: Recipe
    levels: tuple[Values, ...]

    def choose(self, choices: Choices, rng: "Generator") -> Option:
        return decide(choices, self.recipe, [level.mean for level in self.levels])
