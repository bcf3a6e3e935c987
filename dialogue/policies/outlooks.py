"""What a policy takes for granted about an agent's features, before it has learned anything."""

from math import atanh, expm1
from typing import Protocol

from dialogue.belief import reasoner as belief
from dialogue.paper import actions
from dialogue.paper import reasoner as paper
from dialogue.policies.rewards import PAPER_TURN_COST
from dialogue.protocols import Option

State = tuple[float, ...]

INFORMATIVENESS, _EXACT = map(belief.STATE_FEATURES.index, ("informativeness", "chance_exact"))
_ANSWERS, _OWED = map(paper.STATE_FEATURES.index, ("answers_given", "turns_owed"))
# It takes about ten "I don't know"s, and no answer, to fall this low. Training has no such teacher.
_HOPELESS = 0.15
_BELOW_ONE = 1 - 1e-9

# These were chosen on invented rulebooks.
_PER_NAT, _PER_F1, _PER_EXACTNESS = 0.04, 2.0, 0.3
# A large gain would mostly have come anyway, from later turns.
_LARGEST = 0.15


class Outlook(Protocol):
    """`typical` is a middling promise."""

    typical: float

    def promise(self, state: State, option: Option) -> float:
        """Roughly what the turn would earn, before its cost. The prior mean favours the most."""

    def must_go_on(self, state: State) -> bool: ...

    def must_stop(self, state: State) -> bool: ...


class BeliefOutlook:
    """A turn promises the knowledge that the belief expects of it. Once sure, the agent stops."""

    typical = 0.06

    def promise(self, state: State, option: Option) -> float:
        # This undoes the spreading of each feature over the range from 0 to 1.
        information, f1, exactness = (min(one, _BELOW_ONE) for one in option.features)
        gain = (
            _PER_NAT * 1.5 * atanh(information)
            + _PER_F1 * atanh(f1) ** 2 / 8
            + _PER_EXACTNESS * exactness**2
        )
        return gain / (1 + gain / _LARGEST)

    def must_go_on(self, state: State) -> bool:
        return False

    def must_stop(self, state: State) -> bool:
        return state[_EXACT] >= belief.SURE or state[INFORMATIVENESS] < _HOPELESS


class PaperOutlook:
    """A turn promises the strategic value of the paths at stake, if the teacher answers."""

    typical = 2 * PAPER_TURN_COST

    def promise(self, state: State, option: Option) -> float:
        chance = 1.0 if option.scope == "new" else state[_ANSWERS]
        return chance * expm1(actions.LOG_SCALE * option.features[0])

    def must_go_on(self, state: State) -> bool:
        return state[_OWED] > 0

    def must_stop(self, state: State) -> bool:
        return False
