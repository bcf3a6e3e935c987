"""The belief about one demonstration: Zare et al., section 6."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from dialogue.evidence import Board, Demonstration

Component = Literal["property", "translate", "rotate", "quantity", "other player", "board"]
PLACES: tuple[Component, ...] = ("board", "translate", "rotate")
BELIEVED = 0.5


def raised(belief: float, confidence: float) -> float:
    """Eq. 4, for a yes or for new information."""
    return 1 - (1 - belief) * (1 - confidence)


def lowered(belief: float, confidence: float) -> float:
    """Eq. 5, for a no, in Wang and Lemon's form. As printed, a weak no would raise a belief."""
    return belief * (1 - confidence)


@dataclass(eq=False)
class LocalBelief:
    """Eq. 3's vector, kept sparsely.

    An entry is a component with a placement's mask, a property's name, or None.

    Attributes:
        board: The demonstration's cells, with the properties that might be why it wins.
        confirmed: B_C. An entry is missing until the teacher has spoken of it.
        moves: B_I's translations: where the game tree suggests that it also wins.
        reasons: B_I's properties: those by which the game tree suggests that it wins.
    """

    demonstration: Demonstration
    board: Board
    confirmed: dict[tuple[Component, Hashable], float] = field(default_factory=dict)
    moves: frozenset[int] = frozenset()
    reasons: tuple[str, ...] = ()

    def update(self, component: Component, entry: Hashable, yes: bool, confidence: float) -> None:
        before = self.confirmed.get((component, entry), 0.0)
        self.confirmed[component, entry] = (raised if yes else lowered)(before, confidence)

    def holds(self, component: Component, entry: Hashable) -> bool:
        return self.confirmed.get((component, entry), 0.0) > BELIEVED

    def placements(self) -> list[int]:
        """Where its pieces are believed to win."""
        return [
            entry
            for (component, entry), belief in self.confirmed.items()
            if belief > BELIEVED and component in PLACES and isinstance(entry, int)
        ]

    def candidates(self) -> list[str]:
        """The properties that its pieces share, less those that were denied."""
        return [
            name
            for name in sorted(self.board.shared)
            if self.confirmed.get(("property", name), 1.0) > 0
        ]

    def features(self) -> list[str]:
        """The properties known to be why it wins: by an answer, or as the only one left."""
        candidates = self.candidates()
        if len(candidates) == 1 or (self.demonstration.shared and not self.demonstration.whole):
            return candidates
        return [name for name in candidates if self.holds("property", name)]
