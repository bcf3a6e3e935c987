"""The hierarchical policy while it learns."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from dialogue.policies.episodes import Step
from dialogue.policies.hierarchy import LOCAL_SCOPES, SCOPES, Offer, TrainedPolicy, best, decide
from dialogue.policies.recipes import Recipe
from dialogue.protocols import Choices, Option
from dialogue.rl.gp_sarsa import NO_ACTION, GPSarsa, Settings, discounted_returns
from dialogue.rl.gp_sarsa_values import Floats

_STAKE_LENGTH = 0.6
# What a turn adds changes more slowly than the value of a state.
_SMOOTHER = 1.5


class Learner:
    """Explores by drawing values from its posteriors, and updates them after each dialogue.

    Attributes:
        levels: A GP-SARSA for each of `hierarchy.LEVELS`.
    """

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        of_state = (*recipe.state.values(), _STAKE_LENGTH)
        of_turn = tuple(_SMOOTHER * one for one in (*of_state, *recipe.option.values()))
        turns = Settings(of_turn, recipe.turn_signal, recipe.noise)
        self.levels = (
            GPSarsa(1, Settings(of_state, recipe.state_signal, recipe.noise, room=192)),
            GPSarsa(len(SCOPES), turns),
            GPSarsa(len(recipe.kinds), turns),
        )

    def choose(self, choices: Choices, rng: np.random.Generator) -> Option:
        of_state = partial(self.levels[0].sample, rng=rng)
        return decide(choices, self.recipe, of_state, partial(self._explore, rng))

    def _explore(self, rng: np.random.Generator, offer: Offer) -> Option:
        globally, locally = (
            partial(level.sample, rng=rng, scale=self.recipe.exploration)
            for level in self.levels[1:]
        )
        return best(self.recipe, globally, locally, offer)

    def learn(self, steps: Sequence[Step], last: Choices) -> None:
        """Update from one dialogue's questions, after which `last` was on offer.

        Returns are λ-returns: later rewards are partly replaced by the values of the states. The
        last state's value always stands in for what would follow, so a cut-off is no ending.
        """
        recipe = self.recipe
        offers = [Offer(one, recipe) for one in (*(step.choices for step in steps), last)]
        stakes, states = np.array([one.stake for one in offers]), [one.state for one in offers]
        going_on = stakes * self.levels[0].mean([0] * len(states), states) - recipe.turn_cost
        values = np.array(
            [
                value if offer.must_go_on or (offer.may_go_on and value > 0) else 0.0
                for offer, value in zip(offers, going_on, strict=True)
            ]
        )
        surprises = [step.reward for step in steps] + recipe.discount * values[1:] - values[:-1]
        surprises -= self._luck(offers)
        returns = values[:-1] + discounted_returns(surprises, recipe.discount * recipe.trace)
        if free := [number for number in range(len(steps)) if offers[number].may_go_on]:
            # Where more is at stake, returns vary more.
            self.levels[0].observe(
                [0] * len(free),
                [states[number] for number in free],
                (returns[free] + recipe.turn_cost) / stakes[free],
                weights=stakes[free],
            )
            taken = [(offers[number], steps[number].option) for number in free]
            self._learn_turns(taken, returns[free] - going_on[free])

    def _luck(self, offers: list[Offer]) -> Floats:
        """The part of each turn's surprise that averages 0 whatever is asked, if any is known."""
        return np.zeros(len(offers) - 1)

    def _learn_turns(self, taken: list[tuple[Offer, Option]], advantages: Floats) -> None:
        places = [(offer, offer.questions.index(option)) for offer, option in taken]
        points = [offer.points[place] for offer, place in places]
        priors, stakes, largest = np.array(
            [(o.priors[n], o.stakes[n], o.stake) for o, n in places]
        ).T
        scopes = [SCOPES.index(option.scope) for _, option in taken]
        kinds = [
            self.recipe.kinds.index(option.kind) if option.scope in LOCAL_SCOPES else NO_ACTION
            for _, option in taken
        ]
        for level, actions in zip(self.levels[1:], (scopes, kinds), strict=True):
            level.observe(actions, points, (advantages - priors) / stakes, stakes**2 / largest)

    def forget(self, kept: float) -> None:
        for level in self.levels:
            level.forget(kept)

    def policy(self) -> TrainedPolicy:
        return TrainedPolicy(self.recipe, tuple(level.values() for level in self.levels))
