"""Trains a policy a dialogue at a time, with checkpoints from which it resumes exactly."""

from math import exp
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dialogue.policies.contrasts import ContrastingLearner
from dialogue.policies.courses import Course
from dialogue.policies.episodes import Episode
from dialogue.policies.hierarchy import LEVELS
from dialogue.policies.learner import Learner
from dialogue.policies.recipes import recipe_of
from dialogue.policies.storage import POLICY_FILE, damaged, read_arrays, save_policy, write_arrays
from dialogue.rl.seeds import derive_seed, generator
from games.errors import InputError

CHECKPOINT_FILE = "checkpoint.safetensors"
_FORGET_EVERY = 100


class Outcome(NamedTuple):
    """One dialogue of training. Its reward is the total of the one that is learned from."""

    informativeness: float
    reward: float
    turns: float


class Training:
    """A learner, and how far it is through its course."""

    def __init__(self, course: Course) -> None:
        self.course, self.recipe = course, recipe_of(course.agent)
        self.learner = (ContrastingLearner if self.recipe.contrasts else Learner)(self.recipe)
        self.history: list[Outcome] = []

    def advance(self) -> Outcome:
        """Hold the next dialogue, and learn from it."""
        recipe, number = self.recipe, len(self.history)
        truth, level, partner = self.course.setup(number)
        seed = derive_seed(self.course.seed, "training", number)
        episode = Episode(recipe.reasoner, recipe.training_reward, truth, level, seed, partner)
        episode.follow(self.learner, generator(seed, "policy"), recipe.cutoff)
        self.learner.learn(episode.steps, episode.choices)
        self.history.append(Outcome(level, episode.total, episode.turns))
        if len(self.history) % _FORGET_EVERY == 0:
            self.learner.forget(exp(-_FORGET_EVERY / recipe.memory))
        return self.history[-1]

    def run(self, dialogues: int) -> "Training":
        """Go on until it has had this many dialogues in all."""
        while len(self.history) < dialogues:
            self.advance()
        return self

    def save(self, folder: Path) -> None:
        """Write the checkpoint, and the policy as it now stands."""
        arrays = {
            f"{level}.{name}": array
            for level, values in zip(LEVELS, self.learner.levels, strict=True)
            for name, array in values.arrays().items()
        }
        arrays["history"] = np.array(self.history).reshape(-1, len(Outcome._fields))
        write_arrays(folder / CHECKPOINT_FILE, arrays, self._header())
        details = self.course.as_dict() | {"dialogues": len(self.history)}
        save_policy(self.learner.policy(), folder, details)

    @classmethod
    def open(cls, course: Course, folder: Path) -> "Training":
        """Take up the training in `folder`, or start afresh if there is none."""
        training, path = cls(course), folder / CHECKPOINT_FILE
        if path.exists():
            training._restore(path)
        elif (folder / POLICY_FILE).exists():
            raise InputError(f"{folder} holds a policy with no checkpoint. Choose another folder.")
        return training

    def _header(self) -> dict[str, Any]:
        settings = [repr(level.settings) for level in self.learner.levels]
        return self.course.as_dict() | {"settings": settings}

    def _restore(self, path: Path) -> None:
        arrays, header = read_arrays(path)
        for key, value in self._header().items():
            if header.get(key) != value:
                # No option sets the learner's settings.
                remedy = "the Tutee that began it" if key == "settings" else "the same options"
                raise InputError(
                    f"The training in {path.parent} differs in its {key}. "
                    f"Resume it with {remedy}, or choose another folder."
                )
        try:
            for level, values in zip(LEVELS, self.learner.levels, strict=True):
                values.restore({name: arrays[f"{level}.{name}"] for name in values.arrays()})
            self.history = list(map(Outcome._make, arrays["history"].tolist()))
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(path, error) from None
