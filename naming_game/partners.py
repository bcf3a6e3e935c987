"""Random matching, and the paper's curious partner selection (Section 3, Eqs. 1 and 2)."""

import math
from typing import NamedTuple

import numpy as np

from dialogue.rl.boltzmann import boltzmann_probabilities, boltzmann_weight
from dialogue.rl.values import move_towards
from naming_game.errors import InputError
from naming_game.network import Network
from naming_game.rules import Floats, Indices, PartnerRule, draw_below, lean

# While an agent's total weight is within these, no weight that matters has overflowed or vanished.
LEAST_TOTAL, GREATEST_TOTAL = 1e-200, 1e200

lean(boltzmann_weight)
lean(move_towards)


def create_nothing(network: Network) -> int:
    """Random matching has no state."""
    return 0


@lean
def choose_anyone(state: int, agent: int, degree: int, rng: np.random.Generator) -> int:
    """Choose each neighbour equally often."""
    return draw_below(degree, rng)


@lean
def learn_nothing(state: int, agent: int, slot: int, reward: float) -> None:
    """Random matching ignores what happened."""


def uniform_policy(state: int, agent: int, degree: int) -> Floats:
    """Give each neighbour the same chance."""
    return np.full(degree, 1 / degree)


class Preferences(NamedTuple):
    """Each agent's values for its neighbours, and their Boltzmann weights in a sum tree.

    Node 1 of a tree is the total, node n is the sum of nodes 2n and 2n + 1, and the second half
    holds the weights. A choice or an update then takes log(degree) steps and at most one `exp`.
    """

    values: Floats  # (agents, slots)
    trees: Floats  # (agents, 2 × slots)
    references: Floats  # (agents,): the value whose weight is 1
    degrees: Indices  # (agents,)
    depth: int  # log2(slots)
    rate: float
    inverse_temperature: float


def create(
    network: Network, *, partner_rate: float = 0.05, inverse_temperature: float = -15.0
) -> Preferences:
    """Start every value at 0. The parameters are the paper's α_PS and τ_PS."""
    if not 0 <= partner_rate <= 1:
        raise InputError(f"partner_rate must be from 0 to 1, not {partner_rate}")
    degrees = network.degrees
    depth = _depth(int(degrees.max()))
    slots = 2**depth
    trees = np.zeros((len(degrees), 2 * slots))
    trees[:, slots:] = np.arange(slots) < degrees[:, None]
    for width in 2 ** np.arange(depth)[::-1]:
        children = trees[:, 2 * width : 4 * width]
        trees[:, width : 2 * width] = children[:, ::2] + children[:, 1::2]
    values, references = np.zeros((len(degrees), slots)), np.zeros(len(degrees))
    return Preferences(values, trees, references, degrees, depth, partner_rate, inverse_temperature)


def bytes_needed(agents: int, largest_degree: int) -> int:
    """Give the size of `Preferences`."""
    return agents * 24 << _depth(largest_degree)


def _depth(largest_degree: int) -> int:
    return math.ceil(math.log2(largest_degree))


@lean
def choose(state: Preferences, agent: int, degree: int, rng: np.random.Generator) -> int:
    """Draw a neighbour by Eq. 2."""
    tree = state.trees[agent]
    remaining = rng.random() * tree[1]
    node = np.uint64(1)
    for _ in range(state.depth):
        node += node
        left = tree[node]
        goes_right = remaining >= left
        remaining -= left * goes_right
        node += np.uint64(goes_right)
    # Rounding could step past the last neighbour, onto the tree's empty padding.
    return min(np.int64(node) - (1 << state.depth), degree - 1)


@lean
def learn(state: Preferences, agent: int, slot: int, reward: float) -> None:
    """Move the chosen neighbour's value by Eq. 1."""
    old = state.values[agent, slot]
    new = move_towards(old, reward, state.rate)
    state.values[agent, slot] = new
    _weigh(state, agent, slot)
    if not LEAST_TOTAL < state.trees[agent, 1] < GREATEST_TOTAL:
        _weigh_against_favourite(state, agent)


@lean
def _weigh(state: Preferences, agent: int, slot: int) -> None:
    tree = state.trees[agent]
    value, reference = state.values[agent, slot], state.references[agent]
    total = boltzmann_weight(value, reference, state.inverse_temperature)
    node = np.uint64((1 << state.depth) + slot)
    for _ in range(state.depth):
        tree[node] = total
        total += tree[node ^ np.uint64(1)]
        node >>= np.uint64(1)
    tree[1] = total


@lean
def _weigh_against_favourite(state: Preferences, agent: int) -> None:
    """Bring the weights back within range, which only an extreme temperature needs."""
    favourite = state.values[agent, 0]
    for slot in range(state.degrees[agent]):
        if state.inverse_temperature * (state.values[agent, slot] - favourite) > 0:
            favourite = state.values[agent, slot]
    state.references[agent] = favourite
    for slot in range(state.degrees[agent]):
        _weigh(state, agent, slot)


def policy(state: Preferences, agent: int, degree: int) -> Floats:
    """Give each neighbour's chance, by Eq. 2."""
    return boltzmann_probabilities(state.values[agent, :degree], state.inverse_temperature)


RANDOM = PartnerRule(create_nothing, choose_anyone, learn_nothing, uniform_policy)
CURIOUS = PartnerRule(create, choose, learn, policy, bytes_needed)
