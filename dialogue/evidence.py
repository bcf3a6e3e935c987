"""What a reasoner is told: each exchange, put on the board as typed facts.

Cells are bit masks throughout.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from games.rulebook import Win
from nlu_nlg.mrl.acts import Act
from nlu_nlg.mrl.grounding import Selection

Pieces = Mapping[int, Mapping[str, str]]


class Board(NamedTuple):
    """Just `cells` filled, with pieces that agree on `shared` and on nothing else.

    It wins if some win lies within the cells and has one of those properties.
    """

    cells: int
    shared: frozenset[str]

    def wins_by(self, conditions: Iterable[Win]) -> bool:
        outside, shared = ~self.cells, self.shared
        return any(
            not win.cells & outside and win.shared in shared and win.outcome == "win"
            for win in conditions
        )


@dataclass(frozen=True)
class Demonstration:
    """A win that the teacher showed.

    Attributes:
        number: Its place among the lesson's demonstrations, from 1.
        cells: The filled cells.
        shared: The properties that all its pieces are known to agree on. It may be empty.
        whole: It is a whole board, with every piece fully known. Such a board may also hold
            pieces that are no part of the win. Otherwise it was typed: the cells are exactly
            the win's, and properties outside `shared` are unknown.
    """

    number: int
    cells: int
    shared: frozenset[str]
    whole: bool
    pieces: Pieces = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Question:
    """One of the agent's turns.

    Attributes:
        demonstration: The one that it is about, if any.
        wins: For a `ReadBack`, the wins read back; its claims are filled in when it is spoken.
        rival: Those wins are another guess, and not the rules that the agent would play by.
    """

    act: Act
    demonstration: Demonstration | None = None
    wins: frozenset[Win] | None = None
    rival: bool = False


@dataclass(frozen=True)
class Shown:
    demonstration: Demonstration


@dataclass(frozen=True)
class Judged:
    """A yes or no about one board."""

    board: Board
    wins: bool


@dataclass(frozen=True)
class Listed:
    """An open answer: of the placements `asked` about, `named` win with pieces sharing `shared`.

    Attributes:
        one_each: The question was about orientations, and wants one placement for each.
    """

    shared: frozenset[str]
    asked: tuple[int, ...]
    named: frozenset[int]
    one_each: bool = False


@dataclass(frozen=True)
class Told:
    """A rule in the teacher's words: the pairs in `selection` are wins, or are not.

    A positive selection without properties says that its placements win by whichever properties
    the game uses; one without placements says that the game uses those properties. A negative one
    without placements also speaks of shapes that nobody has mentioned.

    Attributes:
        firm: It was said outright, counts at once, and overrules what came before. Otherwise it
            was only implied, as when a statement of the rules leaves something out: it should
            decide the rulebook where nothing was shown or told, and yield to what is.
    """

    selection: Selection
    holds: bool
    firm: bool = True


@dataclass(frozen=True)
class Reviewed:
    """The verdict on a read-back, with the one win that differs if the teacher named just one."""

    wins: frozenset[Win]
    agreed: bool
    difference: Win | None = None


@dataclass(frozen=True)
class Exhausted:
    """The teacher has no further kind of win to show."""


@dataclass(frozen=True)
class Answered:
    """A yes or no that is about no one board: the number of pieces, or undoing a win."""

    yes: bool


@dataclass(frozen=True)
class Loses:
    """Making one of these loses. The manager keeps such facts; a reasoner may ignore them."""

    losses: tuple[Win, ...]


@dataclass(frozen=True)
class Valued:
    """Whether one value counts here. The manager keeps such facts too."""

    selection: Selection
    value: str
    counts: bool


Fact = Shown | Judged | Listed | Told | Reviewed | Exhausted | Answered | Loses | Valued


@dataclass(frozen=True)
class Observation:
    """One exchange.

    Attributes:
        question: None for something said at the table, or after the last question.
        confidence: The probability that the reply was read correctly.
        declined: The teacher did not know.
    """

    question: Question | None
    facts: tuple[Fact, ...]
    confidence: float = 1.0
    declined: bool = False
