"""What a turn earns. A reward is made for one dialogue, and called after each of its turns."""

from collections.abc import Callable
from math import ceil

from dialogue.belief.reasoner import STATE_FEATURES
from dialogue.manager import Manager
from dialogue.paper.reasoner import PaperReasoner
from dialogue.scoring import accuracy
from games.rulebook import Rulebook

Reward = Callable[[Manager], float]

ALPHA, BETA, PAPER_TURN_COST = 0.2, 3, 2.0

TURN_COST = 0.008
EXACTNESS = 0.4
SURENESS = 0.1
PATIENCE = 10
LATE = 0.5

_F1, _EXACT = map(STATE_FEATURES.index, ("expected_f1", "chance_exact"))


class StrategicReward:
    """Eq. 6 of Zare et al.: ⌈new ways to win / β⌉ · α + their strategic value − C."""

    def __init__(self, truth: Rulebook) -> None:
        self._counted = 0

    def __call__(self, manager: Manager) -> float:
        if not isinstance(manager.reasoner, PaperReasoner):
            raise TypeError("eq. 6 needs the paper agent's game tree")
        values = manager.reasoner.knowledge.gained[self._counted :]
        self._counted += len(values)
        return ceil(len(values) / BETA) * ALPHA + sum(values) - PAPER_TURN_COST


class KnowledgeReward:
    """Knowledge gained, less a cost for the turn.

    Knowledge is the rulebook's F1, plus `EXACTNESS` if it is exactly right, and `SURENESS` more if
    the agent is also sure of that. A teacher may not stay, so what is gained after `PATIENCE` turns
    counts for only `LATE` of its worth.
    """

    def __init__(self, truth: Rulebook) -> None:
        self._truth, self._known = truth, 0.0

    def __call__(self, manager: Manager) -> float:
        f1, exact = self._standing(manager)
        bonus = EXACTNESS + SURENESS * manager.reasoner.sure()
        before, self._known = self._known, f1 + bonus * exact
        weight = 1.0 if len(manager.observations) <= PATIENCE else LATE
        return weight * (self._known - before) - TURN_COST

    def _standing(self, manager: Manager) -> tuple[float, float]:
        score = accuracy(manager.rulebook(), self._truth)
        return score.f1, score.exact


class ExpectedKnowledgeReward(KnowledgeReward):
    """The same, as the belief expects it. That is far less noisy, so training uses it."""

    def _standing(self, manager: Manager) -> tuple[float, float]:
        state = manager.reasoner.choices().state
        return 1 - (1 - state[_F1]) ** 2, state[_EXACT]
