"""The hierarchical policy while it learns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dialogue.policies.episodes import Step
from dialogue.policies.hierarchy import LOCAL_SCOPES, SCOPES, TrainedPolicy, decide
from dialogue.policies.recipes import Recipe
from dialogue.protocols import Choices, Option
from dialogue.rl.gp_sarsa import NO_ACTION, GPSarsa, Settings


class Learner:
    """Explores by drawing values from its posteriors, and updates them after each dialogue.

    Attributes:
        levels: A GP-SARSA for each of `hierarchy.LEVELS`.
    """

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        lengths = tuple(recipe.state.values())
        of_states = Settings(
            lengths, recipe.state_signal, recipe.noise, recipe.discount * recipe.trace
        )
        of_turns = replace(
            of_states, lengths=(*lengths, *recipe.option.values()), signal=recipe.turn_signal
        )
        self.levels = (
            GPSarsa(1, of_states),
            GPSarsa(len(SCOPES), of_turns),
            GPSarsa(len(recipe.kinds), of_turns),
        )

    def choose(self, choices: Choices, rng: np.random.Generator) -> Option:
        states, *others = self.levels
        draws = (partial(level.sample, rng=rng, scale=self.recipe.exploration) for level in others)
        return decide(choices, self.recipe.features, self.recipe.kinds, [states.mean, *draws])

    def learn(self, steps: Sequence[Step], last: tuple[float, ...], cut_off: bool) -> None:
        """Update from one dialogue's questions, after which it stood in the state `last`.

        Each reward has the change in the state's value added to it, which turns the returns into
        advantages. Returns are λ-returns: later steps are partly replaced by the states' values.
        """
        recipe, (of_states, globally, locally) = self.recipe, self.levels
        states = [step.state for step in steps] + [last]
        values = of_states.mean([0] * len(states), states)
        if not cut_off:
            values[-1] = 0.0
        if steps:
            rewards = np.array([step.reward for step in steps]) + recipe.discount * values[1:]
            gains = (rewards - values[:-1]).tolist()
            points = [step.state + step.option.features for step in steps]
            globally.update([SCOPES.index(step.option.scope) for step in steps], points, gains)
            locally.update([self._kind(step.option) for step in steps], points, gains)
            partly = (rewards - recipe.discount * recipe.trace * values[1:]).tolist()
            of_states.update([0] * len(steps), states[:-1], partly, (0, last) if cut_off else None)
        if not cut_off:
            of_states.update([0], [last], [0.0])

    def forget(self, kept: float) -> None:
        for level in self.levels:
            level.forget(kept)

    def policy(self) -> TrainedPolicy:
        levels = tuple(level.values() for level in self.levels)
        return TrainedPolicy(self.recipe.features, self.recipe.kinds, levels)

    def _kind(self, option: Option) -> int:
        return self.recipe.kinds.index(option.kind) if option.scope in LOCAL_SCOPES else NO_ACTION
