"""The hierarchical policy while it learns."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from dialogue.policies.episodes import Step
from dialogue.policies.hierarchy import LOCAL_SCOPES, SCOPES, Offer, TrainedPolicy, decide
from dialogue.policies.recipes import Recipe
from dialogue.protocols import Choices, Option
from dialogue.rl.gp_sarsa import NO_ACTION, GPSarsa, Settings, discounted_returns

_PROMISE_LENGTH = 0.6


class Learner:
    """Explores by drawing values from its posteriors, and updates them after each dialogue.

    Attributes:
        levels: A GP-SARSA for each of `hierarchy.LEVELS`.
    """

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        of_state = (*recipe.state.values(), _PROMISE_LENGTH)
        of_turn = tuple(recipe.smoothness * one for one in (*of_state, *recipe.option.values()))
        state, turn, kind = (
            Settings(lengths, signal, recipe.noise, recipe.discount * recipe.trace)
            for lengths, signal in zip((of_state, of_turn, of_turn), recipe.signals, strict=True)
        )
        self.levels = (
            GPSarsa(1, state),
            GPSarsa(1, turn),
            GPSarsa(len(SCOPES), kind),
            GPSarsa(len(recipe.kinds), kind),
        )

    def choose(self, choices: Choices, rng: np.random.Generator) -> Option:
        states, turns, *chosen = self.levels
        draws = (partial(level.sample, rng=rng, scale=self.recipe.exploration) for level in chosen)
        return decide(choices, self.recipe, [states.mean, turns.mean, *draws])

    def learn(self, steps: Sequence[Step], last: Choices, cut_off: bool) -> None:
        """Update from one dialogue's questions, after which `last` was on offer.

        Returns are λ-returns: later rewards are partly replaced by the values of the states.
        """
        recipe, of_states = self.recipe, self.levels[0]
        cut_off = cut_off and not recipe.outlook.must_stop(last.state)
        offers = [Offer(choices, recipe) for choices in (*(step.choices for step in steps), last)]
        states = np.concatenate([offer.state for offer in offers])
        values = of_states.mean([0] * len(states), states)
        # Where the agent must stop, nothing is left to learn about stopping.
        free = [not recipe.outlook.must_stop(step.choices.state) for step in steps]
        values *= [*free, cut_off]
        if steps:
            rewards = np.array([step.reward for step in steps]) + recipe.discount * values[1:]
            decay = recipe.discount * recipe.trace
            advantages = discounted_returns((rewards - values[:-1]).tolist(), decay)
            self._learn_turns(steps, offers, free, advantages)
            partly = (rewards - decay * values[1:]).tolist()
            actions = [0 if is_free else NO_ACTION for is_free in free]
            of_states.update(actions, states[:-1], partly, (0, states[-1]) if cut_off else None)
        if not (cut_off or recipe.outlook.must_stop(last.state)):
            of_states.update([0], states[-1:], [0.0])

    def _learn_turns(
        self, steps: Sequence[Step], offers: list[Offer], free: list[bool], advantages: np.ndarray
    ) -> None:
        _, shared, globally, locally = self.levels
        taken = [
            (offer, offer.questions.index(step.option))
            for step, offer in zip(steps, offers, strict=False)
        ]
        points = np.array([offer.points[number] for offer, number in taken])
        left = advantages - [offer.priors[number] for offer, number in taken]
        shared.observe(np.where(free, 0, NO_ACTION), points, left)
        left -= shared.mean([0] * len(points), points)
        scopes = [SCOPES.index(step.option.scope) for step in steps]
        globally.observe(np.where(free, scopes, NO_ACTION), points, left)
        locally.observe([self._kind(step.option) for step in steps], points, left)

    def forget(self, kept: float) -> None:
        for level in self.levels:
            level.forget(kept)

    def policy(self) -> TrainedPolicy:
        return TrainedPolicy(self.recipe, tuple(level.values() for level in self.levels))

    def _kind(self, option: Option) -> int:
        return self.recipe.kinds.index(option.kind) if option.scope in LOCAL_SCOPES else NO_ACTION
