"""The dialogue as a Gymnasium environment, in which the actions are the agent's turns."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from dialogue.manager import MAX_TURNS
from dialogue.partners import PartnerFactory
from dialogue.policies.courses import Course
from dialogue.policies.episodes import Episode
from dialogue.policies.hierarchy import LOCAL_SCOPES
from dialogue.policies.recipes import recipe_of
from dialogue.protocols import Option
from dialogue.scoring import accuracy
from dialogue.simulation import load_partner
from games.errors import InputError
from games.rulebook import Rulebook

Observation = dict[str, NDArray[Any]]


class DialogueEnv(gymnasium.Env[Observation, int | np.integer[Any]]):
    """Each episode is one lesson from a simulated partner, after its first demonstration.

    An observation has the reasoner's `state`, a row of `options` features for each action, and a
    `mask` of the actions on offer. Taking one that is not on offer wastes the turn.

    Args:
        rulebooks: Each episode draws one. By default it is drawn as in `tutee train policy`, and so
            are the partner and its informativeness.
        turns: An episode is truncated after this many turns.

    Attributes:
        actions: The name of each action.
    """

    def __init__(
        self,
        agent: str = "default",
        rulebooks: Sequence[Rulebook] = (),
        informativeness: float | None = None,
        partner: str | PartnerFactory | None = None,
        turns: int = MAX_TURNS,
    ) -> None:
        if turns < 2:
            raise InputError(f"An episode needs at least 2 turns, not {turns}.")
        self._recipe = recipe = recipe_of(agent)
        self._course = Course(agent, informativeness=informativeness)
        self._partner = load_partner(partner) if isinstance(partner, str) else partner
        self._rulebooks, self._most_turns = rulebooks, turns
        questions = (f"{scope} {kind}" for scope in LOCAL_SCOPES for kind in recipe.kinds)
        self.actions = ("finish", "new", "review", *questions)
        self.action_space = spaces.Discrete(len(self.actions))
        self.observation_space: spaces.Space[Any] = spaces.Dict(
            state=spaces.Box(0, 1, (len(recipe.state),)),
            options=spaces.Box(0, 1, (len(self.actions), len(recipe.option))),
            mask=spaces.MultiBinary(len(self.actions)),
        )
        self._episode: Episode | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        recipe, number = self._recipe, int(self.np_random.integers(2**31))
        truth, level, partner = self._course.setup(number)
        self._truth = self._rulebooks[number % len(self._rulebooks)] if self._rulebooks else truth
        self._episode = Episode(
            recipe.reasoner, recipe.reward, self._truth, level, number, self._partner or partner
        )
        self._wasted = 0
        return self._observe(self._episode)

    def step(
        self, action: int | np.integer[Any]
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if episode is None or episode.finished:
            raise gymnasium.error.ResetNeeded("Call reset() to start a lesson.")
        if not self.action_space.contains(action):
            raise InputError(f"The actions run from 0 to {len(self.actions) - 1}, not {action}.")
        if option := self._on_offer(episode).get(int(action)):
            reward = episode.take(option)
        else:
            self._wasted += 1
            reward = -self._recipe.turn_cost
        truncated = not episode.finished and episode.turns + self._wasted >= self._most_turns
        observation, info = self._observe(episode)
        return observation, reward, episode.finished, truncated, info

    def _on_offer(self, episode: Episode) -> dict[int, Option]:
        return {
            self.actions.index(f"{o.scope} {o.kind}" if o.scope in LOCAL_SCOPES else o.scope): o
            for o in episode.choices.options
        }

    def _observe(self, episode: Episode) -> tuple[Observation, dict[str, Any]]:
        features = np.zeros((len(self.actions), len(self._recipe.option)), np.float32)
        mask = np.zeros(len(self.actions), np.int8)
        for action, option in self._on_offer(episode).items():
            features[action], mask[action] = option.features, 1
        state = np.array(episode.choices.state, np.float32)
        observation = {"state": state.clip(0, 1), "options": features.clip(0, 1), "mask": mask}
        score = accuracy(episode.manager.rulebook(), self._truth)
        return observation, {"turns": episode.turns + self._wasted, **score._asdict()}
