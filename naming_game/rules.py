"""What a learner and a partner rule are made of. The built-in ones are written this way too.

A rule is a few plain functions, its hooks, over a state of its own: a NamedTuple of arrays and
numbers. `create` runs as ordinary Python, and its keyword-only arguments are the rule's
parameters, whose values are checked against their annotations before anything runs. Numba
compiles the other hooks into the game loop.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray
from pydantic import Field

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]
Labels = NDArray[np.int16]
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0)]
Function = TypeVar("Function", bound=Callable[..., Any])

NOTHING = -1
"""In a lexicon, stands for no word or no concept."""

_compilable: set[Callable[..., Any]] = set()


def lean(function: Function) -> Function:
    """Compile a hook or a helper that creates no array, at full speed.

    It is inlined, and Numba counts no references in it, which would cost more than a whole game.
    """
    if function not in _compilable:
        register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function)
        _compilable.add(function)
    return function


def compilable(hook: Callable[..., Any]) -> Callable[..., Any]:
    """Let compiled code call a hook that is plain, `@njit` or `@lean`."""
    function: Callable[..., Any] = getattr(hook, "py_func", hook)
    if function not in _compilable:
        # A slip in a new rule should raise an IndexError, not corrupt the population.
        register_jitable(_nrt=True, boundscheck=True)(function)
        _compilable.add(function)
    return function


@dataclass(frozen=True, eq=False)
class Learner:
    """How agents name concepts, read words and learn from a game.

    Attributes:
        create: `(agents, concepts, rng, *, parameter=default, ...)`, giving the state.
        speak: `(state, agent, concept, rng)`, giving a word.
        listen: `(state, agent, word, rng)`, giving a concept.
        learn: `(state, agent, partner, concept, word, success, spoke, rng)`, called for the
            speaker and then the listener, each with the concept that it had in mind.
        lexicon: `(state, agent, words, concepts)`, filling in the agent's word for each concept
            and its concept for each word, or `NOTHING`. The metrics read only this.
        choose_topic: `(state, agent, partner, rng)`, giving a concept, if speakers may choose.
        defaults: values that suit this learner, for the partner rule's parameters.
        topic_defaults: values that replace any default when speakers choose their topics.
        bytes_needed: `(agents, concepts)`, giving the state's size, so that one too large for
            the machine is refused before it is made.
    """

    create: Callable[..., Any]
    speak: Callable[[Any, int, int, np.random.Generator], int]
    listen: Callable[[Any, int, int, np.random.Generator], int]
    learn: Callable[[Any, int, int, int, int, bool, bool, np.random.Generator], None]
    lexicon: Callable[[Any, int, Labels, Labels], None]
    choose_topic: Callable[[Any, int, int, np.random.Generator], int] | None = None
    defaults: Mapping[str, float] = field(default_factory=dict)
    topic_defaults: Mapping[str, float] = field(default_factory=dict)
    bytes_needed: Callable[[int, int], int] | None = None


@dataclass(frozen=True, eq=False)
class PartnerRule:
    """How agents choose whom to play with. A slot is a place in an agent's list of neighbours.

    All agents choose before an iteration's games and learn after them. That equals Algorithm 1,
    where a game changes only the partner values of the agent who asked for it.

    Attributes:
        create: `(network, *, parameter=default, ...)`, giving the state.
        choose: `(state, draws, slots)`, filling in each agent's slot. `draws` holds a uniform
            number in [0, 1) for each agent, and may be overwritten.
        learn: `(state, slots, rewards)`, where each agent's reward is 1.0 or −1.0.
        policy: `(state, agent)`, giving each slot's chance. It runs as ordinary Python, and only
            the in-degree variance needs it.
        bytes_needed: `(agents, largest_degree)`, giving the state's size.
    """

    create: Callable[..., Any]
    choose: Callable[[Any, Floats, Indices], None]
    learn: Callable[[Any, Indices, Floats], None]
    policy: Callable[[Any, int], Floats] | None = None
    bytes_needed: Callable[[int, int], int] | None = None


def parameters_of(rule: Learner | PartnerRule) -> dict[str, inspect.Parameter]:
    """List a rule's parameters by name."""
    arguments = inspect.signature(rule.create, eval_str=True).parameters.values()
    return {each.name: each for each in arguments if each.kind is each.KEYWORD_ONLY}


@lean
def draw_below(count: int, rng: np.random.Generator) -> int:
    """Draw uniformly from 0 to `count` − 1, several times faster than `rng.integers`."""
    return unsigned(int(rng.random() * count))


@lean
def unsigned(index: int) -> int:
    """Tell the compiler that an index is not negative, to save a test wherever it is used."""
    return index & 0x7FFFFFFFFFFFFFFF
