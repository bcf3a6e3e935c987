"""The hierarchical policy of both agents: Zare et al., section 3.

The local policy picks a question about the same demonstration, and one about an earlier one. The
global policy then picks among those two, a new demonstration, a read-back and finishing.

Both value a turn by how much better it is than the state's own value, which a third process learns.
Questions differ by far less than states do, and so neither level has to learn the states again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dialogue.policies.baselines import finishing
from dialogue.protocols import Choices, Option, Scope
from dialogue.rl.gp_sarsa_values import Floats, Values

if TYPE_CHECKING:
    from numpy.random import Generator

SCOPES: tuple[Scope, ...] = ("new", "earlier", "same", "review")
LOCAL_SCOPES = ("earlier", "same")
LEVELS = ("state", "global", "local")
OWED = "turns_owed"

Estimate = Callable[[Sequence[int], Sequence[tuple[float, ...]]], Floats]


def decide(
    choices: Choices, features: Sequence[str], kinds: Sequence[str], levels: Sequence[Estimate]
) -> Option:
    """Choose a turn, given how to estimate the values at each of `LEVELS`."""
    state, globally, locally = levels
    proposals = {one.scope: one for one in choices.options if one.scope != "finish"}
    if questions := [one for one in choices.options if one.scope in LOCAL_SCOPES]:
        values = locally([kinds.index(one.kind) for one in questions], _points(choices, questions))
        proposals |= {questions[n].scope: questions[n] for n in values.argsort(kind="stable")}
    if not proposals:
        return finishing(choices)
    offered = list(proposals.values())
    values = globally([SCOPES.index(scope) for scope in proposals], _points(choices, offered))
    must_go_on = OWED in features and choices.state[features.index(OWED)] > 0
    # Finishing earns nothing more, so its value is known to be 0.
    if must_go_on or state([0], [choices.state])[0] + values.max() > 0:
        return offered[values.argmax()]
    # The teacher gets to check the rules before the lesson ends.
    return proposals.get("review") or finishing(choices)


def _points(choices: Choices, options: Sequence[Option]) -> list[tuple[float, ...]]:
    return [choices.state + option.features for option in options]


@dataclass(frozen=True)
class TrainedPolicy:
    """Takes the turn with the highest posterior mean.

    Attributes:
        features: The names of the state's features and then an option's, as it was trained on.
        levels: The values of each of `LEVELS`.
    """

    features: tuple[str, ...]
    kinds: tuple[str, ...]
    levels: tuple[Values, ...]

    def choose(self, choices: Choices, rng: "Generator") -> Option:
        return decide(choices, self.features, self.kinds, [level.mean for level in self.levels])
