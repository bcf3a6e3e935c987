"""The facts that tie several slots together, in the form in which `teacher` weighs them."""

from dataclasses import dataclass, field

from dialogue.belief.arrays import Flags, Floats
from dialogue.evidence import Demonstration


@dataclass
class Witness:
    """A slot at which a demonstration may have its win.

    Attributes:
        weight: Its share among the demonstration's witnesses.
        fresh, stale: (set,): how many of the wins that it could be are new, and were shown before.
    """

    slot: int
    properties: int
    weight: float
    fresh: Floats
    stale: Floats


@dataclass
class Sighting:
    """A demonstration, with its witnesses and the odds that it shows no win at all."""

    demonstration: Demonstration
    witnesses: list[Witness]
    error: float


@dataclass
class Either:
    """A winning board that holds several slots.

    Attributes:
        odds: The log odds that none of them wins by any of `properties`.
    """

    slots: list[int]
    properties: int
    odds: float


@dataclass
class Objection:
    """A refused read-back: its pairs, how many more lie outside the space, and if one was named."""

    read: Flags
    outside: int
    named: bool
    doubt: float


@dataclass
class Counts:
    """What the lists left out. Each omission of a win is likelier from a less informative teacher.

    Attributes:
        slots: (slot, set) omissions. families: (family, set) omissions of a whole orientation.
        named: How many items were listed.
        examples: The slots named as the one example of their orientation, with their properties.
    """

    slots: Floats
    families: Floats
    named: float = 0.0
    examples: list[tuple[int, int]] = field(default_factory=list)
