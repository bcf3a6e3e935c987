"""Swaps one part of the system and keeps the rest, on the same dialogues."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from dialogue.agents import load_agent, shipped_name
from dialogue.experiments.provenance import digest, versions
from dialogue.plugins import is_factory
from dialogue.rl.intervals import mean_interval
from dialogue.rl.seeds import derive_seed
from dialogue.scoring import Accuracy, accuracy
from dialogue.simulation import load_partner, simulate
from games.errors import InputError
from games.rulebook import Rulebook
from nlu_nlg.corpus import shipped
from nlu_nlg.understanding.loading import model_folder

MEASURES = (*Accuracy._fields, "turns", "sure")
_ENOUGH_DIALOGUES = 40


@dataclass(frozen=True)
class Parts:
    """The name of each part that can be swapped."""

    agent: str = "default"
    policy: str = "trained"
    partner: str = "standard"
    nlu: str = "default"
    nlg: str = "default"


def arms_of(given: Mapping[str, Sequence[str]]) -> tuple[str, list[Parts]]:
    """The part to swap, and the systems to compare, of which the first is the reference.

    The swapped part is the one with several names. A lone name is compared with the default.
    """
    given = {part: names for part, names in given.items() if names}
    swapped = [part for part, names in given.items() if len(names) > 1 or len(given) == 1]
    if len(swapped) != 1:
        raise InputError(
            "Swap exactly one part, by giving one of --agent, --policy, --partner, --nlu and --nlg "
            "twice, as in --policy trained --policy greedy."
        )
    (part,), kept = swapped, Parts(**{part: names[0] for part, names in given.items()})
    names = given[part] if len(given[part]) > 1 else [getattr(Parts(), part), *given[part]]
    return part, [replace(kept, **{part: name}) for name in names]


@dataclass(frozen=True)
class Comparison:
    """Every system has the same rulebooks, seeds and limit on turns.

    Attributes:
        repeats: Dialogues for each rulebook. None holds enough for a useful interval.
    """

    part: str
    arms: Sequence[Parts]
    rulebooks: Sequence[Rulebook]
    informativeness: float = 1.0
    turns: int = 10
    repeats: int | None = None
    channel: Literal["mrl", "english"] = "mrl"
    seed: int = 0

    def __post_init__(self) -> None:
        if self.part in ("nlu", "nlg") and self.channel != "english":
            raise InputError(f"The {self.part.upper()} is used only on the English channel.")
        if self.dialogues < 2:
            raise InputError("An interval needs at least two dialogues. Raise --repeats.")
        for arm in self.arms:
            load_agent(arm.agent, arm.policy)
            load_partner(arm.partner)
            self._models(arm)

    @property
    def dialogues(self) -> int:
        count = len(self.rulebooks)
        return count * (self.repeats or -(-_ENOUGH_DIALOGUES // count))

    def pairs(self) -> Iterator[list[tuple[float, ...]]]:
        """For each dialogue, the `MEASURES` of each system."""
        for index in range(self.dialogues):
            truth = self.rulebooks[index % len(self.rulebooks)]
            seed = derive_seed(self.seed, "dialogue", index)
            yield [self._measure(arm, truth, seed) for arm in self.arms]

    def report(self, pairs: Sequence[Sequence[Sequence[float]]]) -> list[dict[str, Any]]:
        """For each system, its means and its paired differences from the first, with margins."""
        found = np.array(pairs)
        if len(self.rulebooks) > 1:
            # Dialogues about one rulebook are not independent, so each rulebook counts once.
            found = found.reshape(-1, len(self.rulebooks), *found.shape[1:]).mean(axis=0)
        setting = {
            name: getattr(self, name)
            for name in ("informativeness", "turns", "dialogues", "channel", "seed")
        }
        return [
            {
                "swapped": self.part,
                **asdict(arm),
                "means": _intervals(found[:, number]),
                "differences": _intervals(found[:, number] - found[:, 0]) if number else None,
                "setting": setting | {"rulebooks": len(self.rulebooks)},
                "models": self._models(arm),
                "versions": versions(),
            }
            for number, arm in enumerate(self.arms)
        ]

    def _measure(self, arm: Parts, truth: Rulebook, seed: int) -> tuple[float, ...]:
        options: dict[str, Any] = asdict(arm) | {"channel": self.channel, "turns": self.turns}
        lesson = simulate(truth, self.informativeness, seed=seed, **options)
        return (*accuracy(lesson.rulebook(), truth), lesson.turns, lesson.sure)

    def _models(self, arm: Parts) -> dict[str, str]:
        """A digest of the weights of each part that has any."""
        folders = {"policy": [Path(arm.policy)]}
        if arm.policy == "trained":
            names = {shipped_name(arm.agent, truth.equipment) for truth in self.rulebooks}
            folders["policy"] = [shipped("policies", name) for name in names]
        if self.channel == "english":
            folders["nlu"] = [] if is_factory(arm.nlu) else [model_folder(arm.nlu)]
            folders["nlg"] = [shipped("models", "nlg") if arm.nlg == "default" else Path(arm.nlg)]
        return {
            part: digest(paths) for part, paths in folders.items() if any(map(Path.is_dir, paths))
        }


def _intervals(samples: np.ndarray) -> dict[str, dict[str, float]]:
    return {
        name: mean_interval(column)._asdict()
        for name, column in zip(MEASURES, samples.T, strict=True)
    }
