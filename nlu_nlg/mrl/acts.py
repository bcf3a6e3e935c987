"""The acts of the agent and of its teacher, as typed values that print as MRL."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal, TypeVar

from nlu_nlg.mrl.descriptions import Description, call
from nlu_nlg.mrl.topics import Checkable, Lane, Point, Requestable


class Signal(Enum):
    """An act without arguments."""

    START = "Start"
    FINISH = "Finish"
    SAME = "Same"
    NEW_WIN = "RequestNewWinCondition"
    OTHER_PLAYER = "RequestOth"
    WHERE = "RequestCells"
    CORRECTION = "RequestCorrection"
    AFFIRM = "Affirm"
    NEGATE = "Negate"
    UNKNOWN = "Unknown"
    OTHER = "Other"
    UNDO = "Undo"
    REPEAT = "Repeat"
    HELP = "Help"
    SHOW_RULES = "ShowRules"
    PLAY = "Play"
    WHY = "Why"
    MOVES = "Moves"
    LIKE = "Like"
    ONLY = "Only"

    def __str__(self) -> str:
        # Appendix A writes these two bare.
        return self.value if self in (Signal.SAME, Signal.FINISH) else f"{self.value}()"


@dataclass(frozen=True, slots=True)
class ContextSwitch:
    """Return to a demonstration, counted from 1; None is Table 1's `WinC(i)`."""

    number: int | None

    def __str__(self) -> str:
        return f"ContextSwitch(D_{'i' if self.number is None else self.number})"


@dataclass(frozen=True, slots=True)
class Confirm:
    """A yes/no question."""

    topic: Checkable

    def __str__(self) -> str:
        return f"Confirm({self.topic})"


@dataclass(frozen=True, slots=True)
class Request:
    """An open question about a demonstration, or about the `part` of it on these cells."""

    topic: Requestable
    part: tuple[str, ...] = ()

    def __str__(self) -> str:
        part = [call("cells", self.part, ",")] if self.part else []
        return call("Request", [self.topic, *part])


Verb = Literal["Win", "NoWin", "Lose", "Ask", "Show"]


@dataclass(frozen=True, slots=True)
class Claim:
    """Something said, shown or asked about the wins that `about` describes."""

    verb: Verb
    about: Description

    def __str__(self) -> str:
        return f"{self.verb}({self.about})"


@dataclass(frozen=True, slots=True)
class Inform:
    """The paper's open answer: angles, or places to move to."""

    items: tuple[int | Lane | Point, ...] = ()

    def __str__(self) -> str:
        return f"Inform([{', '.join(map(str, self.items))}])" if self.items else "Inform()"


@dataclass(frozen=True, slots=True)
class Unsupported:
    """A kind of rule that a rulebook cannot hold."""

    kind: str

    def __str__(self) -> str:
        return f"Unsupported({self.kind})"


@dataclass(frozen=True, slots=True)
class Ambiguous:
    word: str

    def __str__(self) -> str:
        return f"Ambiguous({self.word})"


@dataclass(frozen=True, slots=True)
class ReadBack:
    claims: tuple[Claim, ...]

    def __str__(self) -> str:
        return call("ReadBack", self.claims)


@dataclass(frozen=True, slots=True)
class Clarify:
    """Ask whether the teacher meant `guess`."""

    guess: "Meaning"

    def __str__(self) -> str:
        return f"Clarify({self.guess})"


@dataclass(frozen=True, slots=True)
class Conflict:
    """Ask whether the latest reply overrules an earlier one, counted from 1."""

    reply: int

    def __str__(self) -> str:
        return f"Conflict({self.reply})"


Act = (
    Signal
    | ContextSwitch
    | Confirm
    | Request
    | Claim
    | Inform
    | Unsupported
    | Ambiguous
    | ReadBack
    | Clarify
    | Conflict
)
Kind = TypeVar("Kind")


@dataclass(frozen=True, slots=True)
class Meaning:
    """All that one turn says. `str` gives its MRL."""

    acts: tuple[Act, ...]

    @classmethod
    def of(cls, *acts: Act) -> "Meaning":
        return cls(acts)

    @property
    def act(self) -> str:
        """The name of the first act; whatever speaks of the rules is an `Inform`."""
        first = self.acts[0]
        if isinstance(first, Claim):
            return "Ask" if first.verb == "Ask" else "Inform"
        if isinstance(first, Unsupported | Ambiguous) or first in (Signal.ONLY, Signal.LIKE):
            return "Inform"
        return first.value if isinstance(first, Signal) else type(first).__name__

    @property
    def statements(self) -> list[Claim]:
        """The claims that tell, and do not ask."""
        return [claim for claim in self.every(Claim) if claim.verb != "Ask"]

    def every(self, kind: type[Kind]) -> list[Kind]:
        return [act for act in self.acts if isinstance(act, kind)]

    def first(self, kind: type[Kind]) -> Kind | None:
        return next((act for act in self.acts if isinstance(act, kind)), None)

    def __contains__(self, act: Act) -> bool:
        return act in self.acts

    def __str__(self) -> str:
        return ", ".join(map(str, self.acts))
