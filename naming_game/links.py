"""A learner that holds one-to-one links between concepts and words, and doubts them.

It is written as any researcher's rule would be, with `naming_game.rules` alone. An agent reads
and changes only its own row of the state. Of a game it knows what the paper's agents do: its
partner, the word, the concept that it had in mind, and whether they succeeded.

- Without a link, it guesses among what it has not linked, in turn, in a private random order.
- A guess that succeeds becomes a link.
- A link that fails gains doubt, and is dropped at 1. It gains more as fewer concepts are left
  unlinked, since a better link is then found sooner.
- A link that succeeds loses its doubt, unless with the same partner as last time: that says
  little of how widely it is shared.
- A link that has often succeeded is held to a higher standard. Otherwise two dialects that
  each have half the population would both succeed often enough to last.
"""

from typing import NamedTuple

import numpy as np

from naming_game.rules import (
    NOTHING,
    Amount,
    Floats,
    Indices,
    Labels,
    Learner,
    Share,
    draw_below,
    lean,
)

CONCEPT, WORD = 0, 1
NOBODY = -1
MANY_WINS = 1_000_000


class Links(NamedTuple):
    """Every agent's links. A *label* is a concept or a word, and a *side* says which."""

    linked_to: Labels  # (agents, side, label): the label on the other side, or NOTHING
    order: Labels  # (agents, side, place): the labels, with the unlinked ones first
    place: Labels  # (agents, side, label): the inverse of `order`
    last_guess: Labels  # (agents, side, label): a place in the other side's order
    unlinked: Indices  # (agents,)
    doubt: Floats  # (agents, concepts)
    wins: Indices  # (agents, concepts)
    last_won_with: Indices  # (agents, concepts)
    worry: Indices  # (agents,): the concept whose link has just failed, or NOTHING
    doubt_by_unlinked: Floats  # (concepts + 1,)
    grace: float
    rigour: float
    most_rigour: float
    explore: float


def create(
    agents: int,
    concepts: int,
    rng: np.random.Generator,
    *,
    doubt: Amount = 0.79,
    falloff: Amount = 0.85,
    grace: Amount = 11.0,
    rigour: Amount = 0.035,
    most_rigour: Amount = 1.0,
    explore: Share = 0.05,
) -> Links:
    """Make agents with no links.

    A failure adds `doubt` / (1 + unlinked concepts) ** `falloff`. Each of the link's wins
    beyond `grace` raises that by the share `rigour`, up to the share `most_rigour`. A speaker
    who may choose the topic takes any concept at all with the chance `explore`.
    """
    shape = agents, 2, concepts
    order = rng.permuted(np.broadcast_to(np.arange(concepts, dtype=np.int16), shape), axis=2)
    return Links(
        linked_to=np.full(shape, NOTHING, dtype=np.int16),
        order=np.ascontiguousarray(order),
        place=np.ascontiguousarray(order.argsort(axis=2), dtype=np.int16),
        last_guess=rng.integers(concepts, size=shape, dtype=np.int16),
        unlinked=np.full(agents, concepts, dtype=np.int32),
        doubt=np.zeros((agents, concepts)),
        wins=np.zeros((agents, concepts), dtype=np.int32),
        last_won_with=np.full((agents, concepts), NOBODY, dtype=np.int32),
        worry=np.full(agents, NOTHING, dtype=np.int32),
        doubt_by_unlinked=doubt * (1.0 + np.arange(concepts + 1)) ** -falloff,
        grace=grace,
        rigour=rigour,
        most_rigour=most_rigour,
        explore=explore,
    )


def bytes_needed(agents: int, concepts: int) -> int:
    """Give the size of `Links`, with the room to make it."""
    return 48 * agents * concepts


@lean
def speak(links: Links, agent: int, concept: int, rng: np.random.Generator) -> int:
    """Say the concept's word, or try one."""
    return _follow_or_guess(links, agent, CONCEPT, concept)


@lean
def listen(links: Links, agent: int, word: int, rng: np.random.Generator) -> int:
    """Understand the word's concept, or try one."""
    return _follow_or_guess(links, agent, WORD, word)


@lean
def learn(
    links: Links,
    agent: int,
    partner: int,
    concept: int,
    word: int,
    success: bool,
    spoke: bool,
    rng: np.random.Generator,
) -> None:
    """Make, trust or doubt the link that the agent used, alike as speaker and as listener."""
    if links.linked_to[agent, CONCEPT, concept] != word:
        if success:
            _link(links, agent, concept, word)
            links.last_won_with[agent, concept] = partner
    elif success:
        if links.last_won_with[agent, concept] != partner:
            links.last_won_with[agent, concept] = partner
            links.doubt[agent, concept] = 0.0
            links.wins[agent, concept] = min(links.wins[agent, concept] + 1, MANY_WINS)
        if links.worry[agent] == concept:
            links.worry[agent] = NOTHING
    else:
        seniority = max(0.0, links.wins[agent, concept] - links.grace)
        standard = 1 + min(links.most_rigour, links.rigour * seniority)
        links.doubt[agent, concept] += standard * links.doubt_by_unlinked[links.unlinked[agent]]
        links.worry[agent] = concept
        if links.doubt[agent, concept] >= 1:
            _unlink(links, agent, concept, word)


@lean
def choose_topic(links: Links, agent: int, partner: int, rng: np.random.Generator) -> int:
    """Bring up the link that has just failed, or else any link; now and then, any concept."""
    concepts, unlinked = links.order.shape[2], links.unlinked[agent]
    if unlinked == concepts or rng.random() < links.explore:
        return draw_below(concepts, rng)
    if links.worry[agent] != NOTHING:
        return int(links.worry[agent])
    return int(links.order[agent, CONCEPT, unlinked + draw_below(concepts - unlinked, rng)])


@lean
def lexicon(links: Links, agent: int, words: Labels, concepts: Labels) -> None:
    """Report links alone: a guess counts as no word."""
    for label in range(len(words)):
        words[label] = links.linked_to[agent, CONCEPT, label]
    for label in range(len(concepts)):
        concepts[label] = links.linked_to[agent, WORD, label]


@lean
def _follow_or_guess(links: Links, agent: int, side: int, label: int) -> int:
    if links.linked_to[agent, side, label] != NOTHING:
        return int(links.linked_to[agent, side, label])
    place = links.last_guess[agent, side, label] + 1
    if place >= links.unlinked[agent]:
        place %= links.unlinked[agent]
    links.last_guess[agent, side, label] = place
    return int(links.order[agent, 1 - side, place])


@lean
def _link(links: Links, agent: int, concept: int, word: int) -> None:
    links.unlinked[agent] -= 1
    _move_to_boundary(links, agent, concept, word)
    links.linked_to[agent, CONCEPT, concept] = word
    links.linked_to[agent, WORD, word] = concept
    links.doubt[agent, concept] = 0.0
    links.wins[agent, concept] = 0


@lean
def _unlink(links: Links, agent: int, concept: int, word: int) -> None:
    _move_to_boundary(links, agent, concept, word)
    links.unlinked[agent] += 1
    links.linked_to[agent, CONCEPT, concept] = links.linked_to[agent, WORD, word] = NOTHING
    links.worry[agent] = NOTHING


@lean
def _move_to_boundary(links: Links, agent: int, concept: int, word: int) -> None:
    """Swap both labels into the first place after the unlinked ones."""
    for side, label in ((CONCEPT, concept), (WORD, word)):
        order, place = links.order[agent, side], links.place[agent, side]
        old, new = place[label], links.unlinked[agent]
        order[old], order[new] = order[new], label
        place[order[old]], place[label] = old, new


LINKS = Learner(
    create,
    speak,
    listen,
    learn,
    lexicon,
    choose_topic,
    defaults={"partner_rate": 0.036, "inverse_temperature": -5.0},
    topic_defaults={
        "doubt": 0.055,
        "falloff": 0.3,
        "rigour": 0.0,
        "partner_rate": 0.5,
        "inverse_temperature": -100.0,
    },
    bytes_needed=bytes_needed,
)
