"""Learns each turn's value against the other turns that were on offer.

The few features of a state leave its value uncertain by several times what one turn gains over
another. Fitted to returns one by one, the turns' values soak up that error, and more dialogues do
not help. In the contrast between the turn drawn and those that might have been, it cancels.
"""

from typing import NamedTuple

import numpy as np

from dialogue.policies.hierarchy import SCOPES, Offer
from dialogue.policies.learner import Learner
from dialogue.policies.outlooks import INFORMATIVENESS
from dialogue.policies.recipes import Recipe
from dialogue.protocols import Option
from dialogue.rl.boltzmann import boltzmann_probabilities
from dialogue.rl.gp_sarsa import NO_ACTION
from dialogue.rl.gp_sarsa_values import Floats

# A question that is hardly ever drawn, or nearly always, has no contrast to learn from.
_LEAST_VARIANCE = 0.01
_LEAST_PROMISE = 1e-4
_VAGUE, _FULL = 0.2, 1.0


class _Draw(NamedTuple):
    """How a question was drawn.

    Attributes:
        actions, learned: (level, question), for the global process and the local one.
        values, chances: (question,)
    """

    actions: np.ndarray
    learned: Floats
    values: Floats
    chances: Floats


class ContrastingLearner(Learner):
    """Explores by Boltzmann's rule, so that each question's chance is known."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self._draws: dict[tuple[float, ...], _Draw] = {}

    def _explore(self, rng: np.random.Generator, offer: Offer) -> Option:
        questions, local = offer.questions, offer.local
        actions = np.full((2, len(questions)), NO_ACTION)
        actions[0] = [SCOPES.index(one.scope) for one in questions]
        actions[1, local] = [self.recipe.kinds.index(questions[number].kind) for number in local]
        learned = np.zeros(actions.shape)
        for row, own, level in zip(learned, actions, self.levels[1:], strict=True):
            row[own != NO_ACTION] = level.mean(
                own[own != NO_ACTION], offer.points[own != NO_ACTION]
            )
        values = offer.priors + offer.stakes * learned.sum(axis=0)
        temperature = self.recipe.exploration * max(offer.promise, _LEAST_PROMISE)
        chances = boltzmann_probabilities(values, 1 / temperature)
        self._draws[offer.state] = _Draw(actions, learned, values, chances)
        return questions[rng.choice(len(questions), p=chances)]

    def _luck(self, offers: list[Offer]) -> Floats:
        """A teacher who turns out to tell more than was thought raises every later value."""
        states = np.array([one.state for one in offers])
        ends = np.stack([states[:-1], states[:-1]])
        ends[:, :, INFORMATIVENESS] = [[_VAGUE], [_FULL]]
        low, high = (self.levels[0].mean([0] * len(end), end) for end in ends)
        slopes = [one.stake for one in offers[:-1]] * (high - low) / (_FULL - _VAGUE)
        luck: Floats = slopes * np.diff(states[:, INFORMATIVENESS])
        return luck

    def _learn_turns(self, taken: list[tuple[Offer, Option]], advantages: Floats) -> None:
        draws, self._draws = self._draws, {}
        for (offer, option), advantage in zip(taken, advantages, strict=True):
            # The read-back that ends a lesson was not drawn.
            if draw := draws.get(offer.state):
                self._contrast(offer, draw, offer.questions.index(option), advantage)

    def _contrast(self, offer: Offer, draw: _Draw, drawn: int, advantage: float) -> None:
        """Move each question's value by the error, as far as it was drawn more than expected."""
        excess = (np.arange(len(draw.chances)) == drawn) - draw.chances
        error = advantage - excess @ draw.values
        variances = draw.chances * (1 - draw.chances)
        kept = variances > _LEAST_VARIANCE
        stakes, variances = offer.stakes[kept], variances[kept]
        moves = error * excess[kept] / (variances * stakes)
        weights = variances * stakes**2 / offer.stake
        for level, actions, learned in zip(
            self.levels[1:], draw.actions, draw.learned, strict=True
        ):
            level.observe(actions[kept], offer.points[kept], learned[kept] + moves, weights)
