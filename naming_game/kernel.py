"""Algorithm 1 of Leung et al. (2025), compiled for one learner and one partner rule."""

import functools
import hashlib
import importlib
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from dialogue.rl.compiling import cached_njit
from naming_game.metrics import Tally, record_lexicon, write_measures
from naming_game.network import Network
from naming_game.rules import (
    Floats,
    Indices,
    Labels,
    Learner,
    PartnerRule,
    compilable,
    lean,
    unsigned,
)

REMEMBERED_ITERATIONS = 10  # the paper's graph of recent choices (Section 4.2)
ALWAYS_COMPILED_IN = (
    *(f"naming_game.{name}" for name in ("bits", "kernel", "metrics", "network", "rules")),
    *(f"dialogue.rl.{name}" for name in ("boltzmann", "values")),
)


class Streams(NamedTuple):
    """Separate generators, so that drawing an iteration's games ahead changes no draw."""

    matching: np.random.Generator  # one draw a game: who speaks, of what, and to whom
    learner: np.random.Generator


class Workspace(NamedTuple):
    """The arrays that the kernel works in, since it makes none of its own."""

    recent_partners: Indices  # (REMEMBERED_ITERATIONS, agents), a ring
    draws: Floats  # (agents,)
    slots: Indices  # (agents,)
    deals: Indices  # (agents,): 2 × the concept, plus 1 if the partner speaks
    rewards: Floats  # (agents,)
    lexicon: Labels  # (2, concepts)
    scratch: Indices  # (4 × max(agents, concepts),)
    games: NDArray[np.int64]  # (2,): played and won since the last measurement


def empty_workspace(agents: int, concepts: int) -> Workspace:
    """Make the workspace of a population that has not played yet."""
    return Workspace(
        recent_partners=np.zeros((REMEMBERED_ITERATIONS, agents), dtype=np.int32),
        draws=np.zeros(agents),
        slots=np.zeros(agents, dtype=np.int32),
        deals=np.zeros(agents, dtype=np.int32),
        rewards=np.zeros(agents),
        lexicon=np.zeros((2, concepts), dtype=np.int16),
        scratch=np.zeros(4 * max(agents, concepts), dtype=np.int32),
        games=np.zeros(2, dtype=np.int64),
    )


@lean
def _deal(work: Workspace, concepts: int, rng: np.random.Generator) -> None:
    """Draw once a game: the leading digits deal the roles and the concept, the rest a partner."""
    for agent in range(len(work.draws)):
        work.draws[agent] = rng.random()
    for agent in range(len(work.draws)):  # a loop of its own, which can use vector instructions
        scaled = work.draws[agent] * (2 * concepts)
        work.deals[agent] = np.int32(scaled)
        work.draws[agent] = scaled - work.deals[agent]


@lean
def _entry(numbers: Indices, index: int) -> int:
    """Load a number as unsigned, which takes the game loop one step less than `unsigned`."""
    return int(np.int64(np.uint32(numbers[index])))


@lean
def _checked(choice: int, count: int) -> int:
    if np.uint64(choice) >= np.uint64(count):
        raise IndexError("it chose a word, a concept or a slot that does not exist")
    return unsigned(choice)


@lean
def _no_topic(state: Any, agent: int, partner: int, rng: np.random.Generator) -> int:
    return 0


@functools.cache
def compile_kernel(learner: Learner, rule: PartnerRule, choose_topics: bool) -> Callable[..., None]:
    """Build the game loop around these rules' hooks. Numba compiles it at the first call."""
    speak, listen = compilable(learner.speak), compilable(learner.listen)
    learn, lexicon = compilable(learner.learn), compilable(learner.lexicon)
    choose_topic = compilable((choose_topics and learner.choose_topic) or _no_topic)
    choose_partners, rate_partners = compilable(rule.choose), compilable(rule.learn)

    def play(
        minds: Any,
        preferences: Any,
        network: Network,
        streams: Streams,
        work: Workspace,
        tally: Tally,
        start: int,
        stops: NDArray[np.int64],
        rows: Floats,
    ) -> None:
        """Play from iteration `start`, and measure at each stop for which `rows` has a row."""
        _, agents, concepts = tally.labels.shape
        rng = streams.learner
        for index, stop in enumerate(stops):
            won = 0
            for iteration in range(start, stop):
                partners = work.recent_partners[iteration % REMEMBERED_ITERATIONS]
                _deal(work, concepts, streams.matching)
                choose_partners(preferences, work.draws, work.slots)
                for agent in range(agents):
                    slot = _checked(work.slots[agent], network.degrees[agent])
                    partners[agent] = network.neighbours[agent, slot]

                for agent in range(agents):
                    partner, deal = _entry(partners, agent), _entry(work.deals, agent)
                    speaker = partner if deal % 2 else agent
                    listener = agent + partner - speaker
                    concept = deal // 2
                    if choose_topics:
                        topic = choose_topic(minds, speaker, listener, rng)
                        concept = _checked(topic, concepts)
                    word = _checked(speak(minds, speaker, concept, rng), concepts)
                    guess = _checked(listen(minds, listener, word, rng), concepts)
                    success = guess == concept
                    learn(minds, speaker, listener, concept, word, success, True, rng)
                    learn(minds, listener, speaker, guess, word, success, False, rng)
                    work.rewards[agent] = 1.0 if success else -1.0
                    won += success

                rate_partners(preferences, work.slots, work.rewards)

            work.games[0] += (stop - start) * agents
            work.games[1] += won
            start = stop
            if index < len(rows):
                for agent in range(agents):
                    lexicon(minds, agent, work.lexicon[0], work.lexicon[1])
                    record_lexicon(tally, network, agent, work.lexicon[0], work.lexicon[1])
                write_measures(tally, work.games[1] / work.games[0], work.scratch, rows[index])
                work.games[:] = 0

    hooks = [speak, listen, learn, lexicon, choose_topic, choose_partners, rate_partners]
    return _compile(play, hooks)


def _compile(play: Callable[..., None], hooks: list[Callable[..., Any]]) -> Callable[..., None]:
    """Compile the loop, keeping the machine code on disk when every hook is built in.

    Numba's cache notices edits to this file alone. So the loop is named after all the source
    that goes into it; and a user's rule, which may read anything, is compiled afresh.
    """
    options = {"_nrt": False, "error_model": "numpy", "nogil": True}
    if all(hook.__module__.startswith("naming_game.") for hook in hooks):
        play.__qualname__ = f"play_{_fingerprint(hooks)}"
        return cached_njit(**options)(play)
    fresh: Callable[..., None] = numba.njit(**options)(play)
    return fresh


def _fingerprint(hooks: list[Callable[..., Any]]) -> str:
    modules = sorted({*ALWAYS_COMPILED_IN, *(hook.__module__ for hook in hooks)})
    sources = [inspect.getsource(importlib.import_module(name)) for name in modules]
    names = [f"{hook.__module__}.{hook.__name__}" for hook in hooks]
    return hashlib.sha256(" ".join(names + sources).encode()).hexdigest()[:16]
