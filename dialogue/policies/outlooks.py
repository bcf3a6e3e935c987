"""What a policy takes for granted about an agent's features, before it has learned anything."""

from math import atanh, expm1
from typing import Protocol

from dialogue.belief import reasoner as belief
from dialogue.paper import actions
from dialogue.paper import reasoner as paper
from dialogue.policies.rewards import PAPER_TURN_COST, PATIENCE
from dialogue.protocols import Option

State = tuple[float, ...]

_EXACT, _TURN, _LEFT = map(belief.STATE_FEATURES.index, ("chance_exact", "turn", "read_backs_left"))
_ANSWERS, _OWED = map(paper.STATE_FEATURES.index, ("answers_given", "turns_owed"))
_INFORMATIVENESS = belief.STATE_FEATURES.index("informativeness")
# It takes about ten "I don't know"s, and no answer, to fall this low. Training has no such teacher.
_HOPELESS = 0.15
_BELOW_ONE = 1 - 1e-9

# These were chosen on invented rulebooks.
_PER_NAT, _PER_F1, _PER_EXACTNESS = 0.04, 2.0, 0.3
_NEW_SHAPES = 1.3
_TOO_EARLY, _TURNS_PER_READ_BACK = 0.1, 2


class Outlook(Protocol):
    """`typical` is a middling promise."""

    typical: float

    def promise(self, state: State, option: Option) -> float:
        """Roughly what the turn would earn, before its cost. The prior mean favours the most."""

    def must_go_on(self, state: State) -> bool: ...

    def must_stop(self, state: State) -> bool: ...


class BeliefOutlook:
    """A turn promises the knowledge that the belief expects of it. Once sure, the agent stops."""

    typical = 0.08

    def promise(self, state: State, option: Option) -> float:
        # This undoes the spreading of each feature over the range from 0 to 1.
        information, f1, exactness = (min(one, _BELOW_ONE) for one in option.features)
        gain = (
            _PER_NAT * 1.5 * atanh(information)
            + _PER_F1 * atanh(f1) ** 2 / 8
            + _PER_EXACTNESS * exactness**2
        )
        if option.scope == "new":
            # It may also bring a shape to ask about, which its own gain leaves out.
            return gain * _NEW_SHAPES
        if option.scope == "review" and self._too_early(state):
            return gain * _TOO_EARLY
        return gain

    def _too_early(self, state: State) -> bool:
        """Read-backs are rationed, so they wait for likely rules while there is time."""
        turns_left = PATIENCE - round(state[_TURN] * belief.TURN_SCALE)
        read_backs = round(state[_LEFT] * belief.MOST_READ_BACKS)
        return state[_EXACT] < 0.5 and turns_left > _TURNS_PER_READ_BACK * read_backs

    def must_go_on(self, state: State) -> bool:
        return False

    def must_stop(self, state: State) -> bool:
        return state[_EXACT] >= belief.SURE or state[_INFORMATIVENESS] < _HOPELESS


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
