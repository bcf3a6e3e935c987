"""The paper's measures of agreement (Section 2.1.2), read from the agents' lexicons.

Few entries of a lexicon change between two measurements, so a tally keeps the last lexicons
and corrects its counts for each change. Nothing here draws a random number.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from naming_game.network import Network
from naming_game.rules import NOTHING, Floats, Indices, Labels, lean

MEASURES = ("ace", "ace_neighbours", "ace_training", "acc", "dls", "ndl")
ALL_PAIRS, NEIGHBOURS = 0, 1
SAYING, HEARING = 0, 1


class Tally(NamedTuple):
    """The lexicons as last seen, and counts that follow from them."""

    # On the SAYING side an index is a concept and its label a word; in HEARING, the reverse.
    labels: Labels  # (sides, agents, indices): each agent's label for each index
    users: Indices  # (sides, indices, labels): how many agents give the index that label
    successes: NDArray[np.int64]  # (2,): (speaker, listener, concept) triples that would succeed
    hashes: NDArray[np.uint64]  # (agents,): of each agent's HEARING labels
    links: int  # ordered pairs of neighbours


def empty_tally(network: Network, concepts: int) -> Tally:
    """Make the tally of agents who know no word."""
    agents = len(network.degrees)
    return Tally(
        labels=np.full((2, agents, concepts), NOTHING, dtype=np.int16),
        users=np.zeros((2, concepts, concepts), dtype=np.int32),
        successes=np.zeros(2, dtype=np.int64),
        hashes=np.zeros(agents, dtype=np.uint64),
        links=int(network.degrees.sum()),
    )


@lean
def record_lexicon(
    tally: Tally, network: Network, agent: int, words: Labels, concepts: Labels
) -> None:
    """Bring the tally up to date with an agent's word for each concept, and the reverse."""
    _record(tally, network, agent, SAYING, words)
    _record(tally, network, agent, HEARING, concepts)


@lean
def write_measures(tally: Tally, success_rate: float, scratch: Indices, row: Floats) -> None:
    """Fill `row` with the MEASURES. `scratch` is (4 × max(agents, concepts),)."""
    _, agents, concepts = tally.labels.shape
    commonest, users, distinct = _group_lexicons(tally, scratch)
    row[0] = tally.successes[ALL_PAIRS] / (agents * (agents - 1) * concepts)
    row[1] = (
        row[0] if _is_complete(tally) else tally.successes[NEIGHBOURS] / (tally.links * concepts)
    )
    row[2] = success_rate
    row[3] = users / agents
    row[4] = _specificity(tally.labels[HEARING, commonest], scratch)
    row[5] = distinct


@lean
def _check_label(label: int, size: int) -> None:
    if not NOTHING <= label < size:
        raise IndexError("lexicon gave a word or a concept that does not exist")


@lean
def _is_complete(tally: Tally) -> bool:
    agents = len(tally.hashes)
    return tally.links == agents * (agents - 1)


@lean
def _differ(one: Labels, other: Labels) -> bool:
    difference = np.int16(0)
    for index in range(len(one)):  # with no early exit, this compiles to vector instructions
        difference = np.int16(difference | (one[index] ^ other[index]))
    return bool(difference != 0)


@lean
def _record(tally: Tally, network: Network, agent: int, side: int, labels: Labels) -> None:
    known = tally.labels[side, agent]
    if _differ(labels, known):
        for index in range(len(labels)):
            if labels[index] != known[index]:
                _check_label(labels[index], len(labels))
                _count(tally, network, agent, side, index, -1)
                known[index] = labels[index]
                _count(tally, network, agent, side, index, 1)


@lean
def _count(tally: Tally, network: Network, agent: int, side: int, index: int, sign: int) -> None:
    """Add or take away the successes that one entry of an agent's lexicon brings.

    They come from the agents whose entry on the other side leads back to `index`.
    """
    label, other = tally.labels[side, agent, index], 1 - side
    if label == NOTHING:
        return
    if side == HEARING:
        tally.hashes[agent] ^= _scramble(np.uint64(index * tally.labels.shape[2] + label + 1))
    tally.users[side, index, label] += sign
    itself = tally.labels[other, agent, label] == index
    tally.successes[ALL_PAIRS] += sign * (tally.users[other, label, index] - itself)
    if not _is_complete(tally):
        agreeing = _neighbours_with(network, agent, tally.labels[other, :, label], index)
        tally.successes[NEIGHBOURS] += sign * agreeing


@lean
def _neighbours_with(network: Network, agent: int, labels: Labels, label: int) -> int:
    count = 0
    for slot in range(network.degrees[agent]):
        count += labels[np.uint32(network.neighbours[agent, slot])] == label
    return count


@lean
def _scramble(number: np.uint64) -> np.uint64:
    number *= np.uint64(0x9E3779B97F4A7C15)
    return (number ^ (number >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)


@lean
def _group_lexicons(tally: Tally, scratch: Indices) -> tuple[int, int, int]:
    """Give the first user of the commonest lexicon, its number of users, and the NDL."""
    agents = len(tally.hashes)
    buckets, users = scratch[: 3 * agents], scratch[3 * agents : 4 * agents]
    buckets[:] = NOTHING
    users[:] = 0
    distinct = 0
    for agent in range(agents):
        bucket = np.int64(tally.hashes[agent] >> np.uint64(32)) % len(buckets)
        while buckets[bucket] != NOTHING and not _same_lexicon(tally, agent, buckets[bucket]):
            bucket = (bucket + 1) % len(buckets)
        if buckets[bucket] == NOTHING:
            buckets[bucket] = agent
            distinct += 1
        users[buckets[bucket]] += 1
    commonest = 0
    for agent in range(agents):
        if users[agent] > users[commonest]:
            commonest = agent
    return commonest, users[commonest], distinct


@lean
def _same_lexicon(tally: Tally, one: int, other: int) -> bool:
    if tally.hashes[one] != tally.hashes[other]:
        return False
    return not _differ(tally.labels[HEARING, one], tally.labels[HEARING, other])


@lean
def _specificity(concepts: Labels, scratch: Indices) -> float:
    """Average over concepts 1 / (words mapped to it), or 0 where there are none."""
    synonyms = scratch[: len(concepts)]
    synonyms[:] = 0
    for word in range(len(concepts)):
        if concepts[word] != NOTHING:
            synonyms[concepts[word]] += 1
    total = 0.0
    for concept in range(len(concepts)):
        if synonyms[concept]:
            total += 1 / synonyms[concept]
    return total / len(concepts)
