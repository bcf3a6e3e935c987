"""The hierarchical policy of both agents: Zare et al., section 3.

The local policy picks a question about the same demonstration, and one about an earlier one. The
global policy then picks among those two, a new demonstration, a read-back and finishing.

Turns differ in value by far less than states do. So one Gaussian process learns the value of going
on from a state, and those of the two policies learn only what each turn adds to that. All three
are multiplied by how much a turn promises, so that their errors are small where the stakes are.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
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
LEVELS = ("state", "global", "local")

# A gain that is passed over can mostly be had later, so only part of it is lost.
_PRIOR_SLOPE = 0.5
_LEAST_STAKE = 0.01

Estimate = Callable[[Sequence[int], Floats], Floats]


class Offer:
    """The questions on offer, as the processes see them.

    Attributes:
        local: The numbers of those that the local policy picks among.
        stakes: (questions,) each one's promise, brought between 0 and 1. `stake` is the largest.
        state: The state's features, and then `stake`.
        points: (questions, inputs): the same, and then each question's features.
        priors: (questions,) the prior mean of what each adds, which is 0 for the best `promise`.
    """

    def __init__(self, choices: Choices, recipe: Recipe) -> None:
        outlook = recipe.outlook
        self.questions = [one for one in choices.options if one.scope != "finish"]
        self.local = [n for n, one in enumerate(self.questions) if one.scope in LOCAL_SCOPES]
        self.may_go_on = bool(self.questions) and not outlook.must_stop(choices.state)
        self.must_go_on = self.may_go_on and outlook.must_go_on(choices.state)
        promises = [outlook.promise(choices.state, one) for one in self.questions]
        stakes = [max(one / (one + outlook.typical), _LEAST_STAKE) for one in promises]
        self.stakes, self.stake = np.array(stakes), max(stakes, default=_LEAST_STAKE)
        self.state = (*choices.state, self.stake)
        self.points = np.array([self.state + one.features for one in self.questions])
        self.promise = max(promises, default=0.0)
        self.priors = _PRIOR_SLOPE * (np.array(promises) - self.promise)


def decide(
    choices: Choices, recipe: Recipe, of_state: Estimate, pick: Callable[[Offer], Option]
) -> Option:
    """Finish, or `pick` a question if the state's value says that going on pays."""
    offer = Offer(choices, recipe)
    # Finishing earns nothing more, so its value is known to be 0.
    if offer.must_go_on or (
        offer.may_go_on
        and offer.stake * of_state([0], np.array([offer.state]))[0] > recipe.turn_cost
    ):
        return pick(offer)
    # The teacher gets to check the rules before the lesson ends.
    return choices.final_check or finishing(choices)


def best(recipe: Recipe, globally: Estimate, locally: Estimate, offer: Offer) -> Option:
    """The global policy's pick among the local policy's, and the turns that have no kind."""

    def values(estimate: Estimate, actions: list[int], numbers: list[int]) -> Floats:
        learned = estimate(actions, offer.points[numbers])
        found: Floats = base[numbers] + offer.stakes[numbers] * learned
        return found

    questions, base = offer.questions, offer.priors.copy()
    proposals = {one.scope: number for number, one in enumerate(questions)}
    if local := offer.local:
        worth = values(locally, [recipe.kinds.index(questions[n].kind) for n in local], local)
        ranked = (local[place] for place in worth.argsort(kind="stable"))
        proposals |= {questions[number].scope: number for number in ranked}
        if recipe.contrasts:
            base[local] = worth
    proposed = list(proposals.values())
    worth = values(globally, list(map(SCOPES.index, proposals)), proposed)
    return questions[proposed[worth.argmax()]]


@dataclass(frozen=True)
class TrainedPolicy:
    """Takes the turn with the highest posterior mean. It has values for each of `LEVELS`."""

    recipe: Recipe
    levels: tuple[Values, ...]

    def choose(self, choices: Choices, rng: "Generator") -> Option:
        of_state, globally, locally = (level.mean for level in self.levels)
        return decide(choices, self.recipe, of_state, partial(best, self.recipe, globally, locally))

    def prior_mean(self) -> "TrainedPolicy":
        """It stops by the same values, but has learned nothing of what to ask."""
        of_state, *of_turns = self.levels
        blank = (replace(level, weights=np.zeros_like(level.weights)) for level in of_turns)
        return TrainedPolicy(self.recipe, (of_state, *blank))
