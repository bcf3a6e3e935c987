"""What the dialogue needs of a model that reads or writes English."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from games.equipment import Equipment
from nlu_nlg.mrl import Meaning


class Reading(NamedTuple):
    """One thing that a reply may mean.

    Attributes:
        confidence: The probability that its act is the right one.
        detail: The probability that the rest of the meaning is right, given the act.
    """

    meaning: Meaning
    confidence: float
    detail: float = 1.0


class NLU(Protocol):
    """Reads a reply. It may also have `ask_below`, the confidence under which the agent asks."""

    def understand(
        self, say: str, question: str, equipment: Equipment | None = None
    ) -> list[Reading]:
        """The readings of `say` as a reply to `question`, best first; at least one."""


@dataclass(frozen=True)
class Scene:
    """What is in view when a turn is spoken.

    Attributes:
        cells: The mask of the demonstration under discussion; 0 if there is none.
        pieces: What is known of its pieces.
        shown: How many demonstrations there have been.
    """

    equipment: Equipment | None = None
    cells: int = 0
    pieces: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    shown: int = 0


class NLG(Protocol):
    def say(self, meaning: Meaning, scene: Scene, variant: int = 0) -> str:
        """English for `meaning`. The same `variant` gives the same words, the next one others."""
