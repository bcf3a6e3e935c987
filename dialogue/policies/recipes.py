"""What sets one agent's policy apart from another's: its features, its acts and its reward."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from dialogue.belief import asking
from dialogue.belief import reasoner as belief
from dialogue.paper import actions
from dialogue.paper import reasoner as paper
from dialogue.policies import rewards
from dialogue.policies.outlooks import BeliefOutlook, Outlook, PaperOutlook
from dialogue.policies.rewards import Reward
from dialogue.protocols import ReasonerFactory
from games.errors import InputError
from games.files import nearest, quoted
from games.rulebook import Rulebook


@dataclass(frozen=True)
class Recipe:
    """An agent, short of its policy, and the settings by which that is learned.

    Attributes:
        state, option: The names of the features, each with the kernel's length scale.
        kinds: The local policy's actions.
        reward, training_reward: The one that is reported, and the one that is learned from.
        state_signal, turn_signal: The prior deviations of a state's value, and of what a turn adds.
        trace: The λ of its λ-returns.
        contrasts: Turns are learned against each other, and the two policies' values add up.
        exploration: Scales the posterior's deviation when values are drawn. With `contrasts`, it is
            the temperature, as a share of the largest promise.
        memory: After this many dialogues, a return's weight has fallen by a factor of e.
        cutoff: Training cuts a dialogue off after this many turns.
    """

    reasoner: ReasonerFactory
    state: Mapping[str, float]
    option: Mapping[str, float]
    kinds: tuple[str, ...]
    reward: Callable[[Rulebook], Reward]
    training_reward: Callable[[Rulebook], Reward]
    turn_cost: float
    outlook: Outlook
    state_signal: float
    turn_signal: float
    noise: float
    discount: float
    trace: float
    contrasts: bool
    exploration: float
    memory: int
    cutoff: int


_DEFAULT = Recipe(
    reasoner=belief.BeliefReasoner,
    state=dict(zip(belief.STATE_FEATURES, (0.6, 0.7, 0.6, 2.0, 0.2, 0.8), strict=True)),
    option=dict(zip(belief.OPTION_FEATURES, (1.2, 1.2, 1.2), strict=True)),
    kinds=(asking.SHIFT, asking.PROPERTY, asking.CHANGE, asking.LIST, asking.ORIENTATIONS),
    reward=rewards.KnowledgeReward,
    training_reward=rewards.ExpectedKnowledgeReward,
    turn_cost=rewards.TURN_COST,
    outlook=BeliefOutlook(),
    state_signal=0.3,
    turn_signal=0.02,
    noise=0.12,
    discount=1.0,
    trace=0.7,
    contrasts=True,
    exploration=0.09,
    memory=6000,
    cutoff=20,
)
RECIPES = {
    "default": _DEFAULT,
    "paper": Recipe(
        reasoner=paper.PaperReasoner,
        state=dict(zip(paper.STATE_FEATURES, (0.8, 0.6, 0.3, 0.2, 1.0), strict=True)),
        option=dict(zip(actions.OPTION_FEATURES, (0.4, 0.4), strict=True)),
        kinds=actions.KINDS,
        reward=rewards.StrategicReward,
        training_reward=rewards.StrategicReward,
        turn_cost=rewards.PAPER_TURN_COST,
        outlook=PaperOutlook(),
        state_signal=100.0,
        turn_signal=3.0,
        noise=10.0,
        discount=0.95,
        trace=0.6,
        contrasts=False,
        exploration=2.0,
        memory=1500,
        cutoff=30,
    ),
    "strict": replace(_DEFAULT, reasoner=partial(belief.BeliefReasoner, acts="paper")),
}


def recipe_of(agent: str) -> Recipe:
    if agent not in RECIPES:
        hint = nearest(agent, RECIPES) or f" Choose {', '.join(RECIPES)}."
        raise InputError(f"Unknown agent {quoted(agent)}.{hint}")
    return RECIPES[agent]
