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


class Tally(NamedTuple):
    """The lexicons as last seen, and counts that follow from them."""

    words: Labels  # (agents, concepts): the word that each agent says
    concepts: Labels  # (agents, words): the concept that each agent understands
    sayers: Indices  # (concepts, words): how many agents say the word for the concept
    hearers: Indices  # (concepts, words): how many take the word for the concept
    successes: NDArray[np.int64]  # (2,): (speaker, listener, concept) triples that would succeed
    hashes: NDArray[np.uint64]  # (agents,): of each row of `concepts`
    links: int  # ordered pairs of neighbours


def empty_tally(network: Network, concepts: int) -> Tally:
    """Make the tally of agents who know no word."""
    agents = len(network.degrees)
    return Tally(
        words=np.full((agents, concepts), NOTHING, dtype=np.int16),
        concepts=np.full((agents, concepts), NOTHING, dtype=np.int16),
        sayers=np.zeros((concepts, concepts), dtype=np.int32),
        hearers=np.zeros((concepts, concepts), dtype=np.int32),
        successes=np.zeros(2, dtype=np.int64),
        hashes=np.zeros(agents, dtype=np.uint64),
        links=int(network.degrees.sum()),
    )


@lean
def record_lexicon(
    tally: Tally, network: Network, agent: int, words: Labels, concepts: Labels
) -> None:
    """Bring the tally up to date with an agent's word for each concept, and the reverse."""
    size = len(words)
    if _differ(words, tally.words[agent]):
        for concept in range(size):
            if words[concept] != tally.words[agent, concept]:
                _check_label(words[concept], size)
                _count_saying(tally, network, agent, concept, -1)
                tally.words[agent, concept] = words[concept]
                _count_saying(tally, network, agent, concept, 1)
    if _differ(concepts, tally.concepts[agent]):
        for word in range(size):
            if concepts[word] != tally.concepts[agent, word]:
                _check_label(concepts[word], size)
                _count_hearing(tally, network, agent, word, -1)
                tally.concepts[agent, word] = concepts[word]
                _count_hearing(tally, network, agent, word, 1)


@lean
def write_measures(tally: Tally, success_rate: float, scratch: Indices, row: Floats) -> None:
    """Fill `row` with the MEASURES. `scratch` is (4 × max(agents, concepts),)."""
    agents, concepts = tally.words.shape
    commonest, users, distinct = _group_lexicons(tally, scratch)
    row[0] = tally.successes[ALL_PAIRS] / (agents * (agents - 1) * concepts)
    row[1] = (
        row[0] if _is_complete(tally) else tally.successes[NEIGHBOURS] / (tally.links * concepts)
    )
    row[2] = success_rate
    row[3] = users / agents
    row[4] = _specificity(tally.concepts[commonest], scratch)
    row[5] = distinct


@lean
def _check_label(label: int, size: int) -> None:
    if not NOTHING <= label < size:
        raise IndexError("lexicon gave a word or a concept that does not exist")


@lean
def _is_complete(tally: Tally) -> bool:
    agents = len(tally.words)
    return tally.links == agents * (agents - 1)


@lean
def _differ(one: Labels, other: Labels) -> bool:
    difference = np.int16(0)
    for index in range(len(one)):  # with no early exit, this compiles to vector instructions
        difference = np.int16(difference | (one[index] ^ other[index]))
    return bool(difference != 0)


@lean
def _count_saying(tally: Tally, network: Network, agent: int, concept: int, sign: int) -> None:
    """Add or take away the successes that an agent's word for a concept brings."""
    word = tally.words[agent, concept]
    if word == NOTHING:
        return
    tally.sayers[concept, word] += sign
    itself = tally.concepts[agent, word] == concept
    tally.successes[ALL_PAIRS] += sign * (tally.hearers[concept, word] - itself)
    if not _is_complete(tally):
        agreeing = _neighbours_with(network, agent, tally.concepts[:, word], concept)
        tally.successes[NEIGHBOURS] += sign * agreeing


@lean
def _count_hearing(tally: Tally, network: Network, agent: int, word: int, sign: int) -> None:
    """Add or take away the successes that an agent's concept for a word brings."""
    concept = tally.concepts[agent, word]
    if concept == NOTHING:
        return
    tally.hashes[agent] ^= _scramble(np.uint64(word * tally.words.shape[1] + concept + 1))
    tally.hearers[concept, word] += sign
    itself = tally.words[agent, concept] == word
    tally.successes[ALL_PAIRS] += sign * (tally.sayers[concept, word] - itself)
    if not _is_complete(tally):
        agreeing = _neighbours_with(network, agent, tally.words[:, concept], word)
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
    agents = len(tally.concepts)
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
    return not _differ(tally.concepts[one], tally.concepts[other])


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
