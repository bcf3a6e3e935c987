"""Random matching, and the paper's curious partner selection (Section 3, Eqs. 1 and 2)."""

from typing import NamedTuple

import numpy as np

from dialogue.rl.boltzmann import boltzmann_probabilities, boltzmann_weight
from dialogue.rl.values import move_towards
from naming_game.network import Network
from naming_game.rules import Floats, Indices, PartnerRule, Share, lean, unsigned

GROUP = 8

# While an agent's total weight is within these, no weight that matters has overflowed or vanished.
LEAST_TOTAL, GREATEST_TOTAL = 1e-200, 1e200

lean(boltzmann_weight)
lean(move_towards)


def create_random(network: Network) -> Indices:
    """Random matching needs only each agent's number of neighbours."""
    return network.degrees


@lean
def choose_anyone(degrees: Indices, draws: Floats, slots: Indices) -> None:
    """Choose each neighbour equally often."""
    for agent in range(len(slots)):
        slots[agent] = np.int32(draws[agent] * degrees[agent])


@lean
def learn_nothing(degrees: Indices, slots: Indices, rewards: Floats) -> None:
    """Random matching ignores what happened."""


def uniform_policy(degrees: Indices, agent: int) -> Floats:
    """Give each neighbour the same chance."""
    return np.full(degrees[agent], 1 / degrees[agent])


class Preferences(NamedTuple):
    """Each agent's values for its neighbours, and their Boltzmann weights summed in groups.

    A draw picks a group, for all agents at once with vector instructions, and then one of its
    few members. An update takes one `exp` and one group's sum, so no rounding piles up.
    """

    values: Floats  # (agents, slots padded to whole groups)
    weights: Floats  # (agents, groups, GROUP), 0 in the padding
    sums: Floats  # (groups, agents)
    references: Floats  # (agents,): the value whose weight is 1
    degrees: Indices  # (agents,)
    before: Floats  # (groups, agents): room for the sum of all earlier groups
    totals: Floats  # (agents,): room for the sum of all groups
    changed: Indices  # (agents,): room for those whose values have just moved
    rate: float
    inverse_temperature: float


def create(
    network: Network, *, partner_rate: Share = 0.05, inverse_temperature: float = -15.0
) -> Preferences:
    """Start every value at 0. The parameters are the paper's α_PS and τ_PS."""
    agents, largest_degree = network.neighbours.shape
    groups = -(-largest_degree // GROUP)
    present = np.arange(groups * GROUP) < network.degrees[:, None]
    weights = present.astype(np.float64).reshape(agents, groups, GROUP)
    return Preferences(
        values=np.zeros(present.shape),
        weights=weights,
        sums=weights.sum(axis=2).T.copy(),
        references=np.zeros(agents),
        degrees=network.degrees,
        before=np.zeros((groups, agents)),
        totals=np.zeros(agents),
        changed=np.zeros(agents, dtype=np.int32),
        rate=partner_rate,
        inverse_temperature=inverse_temperature,
    )


def bytes_needed(agents: int, largest_degree: int) -> int:
    """Give the size of `Preferences`."""
    return agents * (largest_degree + GROUP) * 19


@lean
def choose(state: Preferences, draws: Floats, slots: Indices) -> None:
    """Draw neighbours by Eq. 2: each agent's first whose cumulative weight exceeds its draw."""
    groups, agents = len(state.sums), len(slots)
    _accumulate(state)
    any_extreme = False
    for agent in range(agents):
        any_extreme |= _is_extreme(state.totals[agent])
    if any_extreme:
        _rebalance(state)
        _accumulate(state)
    for agent in range(agents):
        draws[agent] *= state.totals[agent]
        slots[agent] = 0
    for group in range(1, groups):
        for agent in range(agents):
            slots[agent] += state.before[group, agent] <= draws[agent]
    for agent in range(agents):
        group = unsigned(slots[agent])
        slot, total = group * GROUP, state.before[group, agent]
        for member in range(GROUP - 1):
            total += state.weights[agent, group, member]
            slot += total <= draws[agent]
        slots[agent] = min(slot, state.degrees[agent] - 1)  # rounding could reach the padding


@lean
def learn(state: Preferences, slots: Indices, rewards: Floats) -> None:
    """Move each chosen neighbour's value by Eq. 1."""
    changed, count = state.changed, 0
    for agent in range(len(slots)):
        slot = unsigned(slots[agent])
        old = state.values[agent, slot]
        new = state.values[agent, slot] = move_towards(old, rewards[agent], state.rate)
        changed[count] = agent
        count += new != old
    for agent in changed[:count]:
        _weigh(state, unsigned(agent), unsigned(slots[unsigned(agent)]))
    for agent in changed[:count]:
        _sum_group(state, unsigned(agent), unsigned(slots[unsigned(agent)]) // GROUP)


@lean
def _weigh(state: Preferences, agent: int, slot: int) -> None:
    value, reference = state.values[agent, slot], state.references[agent]
    weight = boltzmann_weight(value, reference, state.inverse_temperature)
    state.weights[agent, slot // GROUP, slot % GROUP] = weight


@lean
def _sum_group(state: Preferences, agent: int, group: int) -> None:
    total = state.weights[agent, group, 0]
    for member in range(1, GROUP):
        total += state.weights[agent, group, member]
    state.sums[group, agent] = total


@lean
def _accumulate(state: Preferences) -> None:
    state.totals[:] = 0.0
    for group in range(len(state.sums)):
        for agent in range(len(state.totals)):
            state.before[group, agent] = state.totals[agent]
            state.totals[agent] += state.sums[group, agent]


@lean
def _is_extreme(total: float) -> bool:
    return (total <= LEAST_TOTAL) | (total >= GREATEST_TOTAL)


@lean
def _rebalance(state: Preferences) -> None:
    """Weigh against the favourite where weights have left the range, as at extreme temperatures."""
    for agent in range(len(state.degrees)):
        if _is_extreme(state.totals[agent]):
            favourite = state.values[agent, 0]
            for slot in range(state.degrees[agent]):
                if state.inverse_temperature * (state.values[agent, slot] - favourite) > 0:
                    favourite = state.values[agent, slot]
            state.references[agent] = favourite
            for slot in range(state.degrees[agent]):
                _weigh(state, agent, slot)
            for group in range(len(state.sums)):
                _sum_group(state, agent, group)


def policy(state: Preferences, agent: int) -> Floats:
    """Give each neighbour's chance, by Eq. 2."""
    values = state.values[agent, : state.degrees[agent]]
    return boltzmann_probabilities(values, state.inverse_temperature)


RANDOM = PartnerRule(create_random, choose_anyone, learn_nothing, uniform_policy)
CURIOUS = PartnerRule(create, choose, learn, policy, bytes_needed)
