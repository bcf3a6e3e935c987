"""What the agent's `Confirm` and `Request` acts can be about.

A topic without its arguments is one of the bare action types of Zare et al.'s Table 1.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from nlu_nlg.mrl.descriptions import call

QUANTITY = "quantity"


class Point(NamedTuple):
    """A cell as the paper writes it, counted from 0."""

    column: int
    row: int

    def __str__(self) -> str:
        return f"({self.column},{self.row})"


@dataclass(frozen=True, slots=True)
class Lane:
    """A column or row as the paper writes it, counted from 0."""

    axis: Literal["col", "row"]
    index: int

    def __str__(self) -> str:
        return f"{self.axis}{self.index}"


def _given(*arguments: object) -> list[object]:
    return [argument for argument in arguments if argument is not None]


@dataclass(frozen=True, slots=True)
class Translate:
    """Move the demonstration so that its leftmost column and lowest row are at `target`."""

    target: Lane | Point | None = None

    def __str__(self) -> str:
        return call("translate", _given(self.target))


@dataclass(frozen=True, slots=True)
class Rotate:
    """Turn the demonstration about `pivot`, or about its first piece."""

    pivot: Point | None = None
    angle: int | None = None

    def __str__(self) -> str:
        return call("rotate", _given(self.pivot, self.angle))


@dataclass(frozen=True, slots=True)
class Orientation:
    """Turn or mirror the demonstration, and place it anywhere."""

    def __str__(self) -> str:
        return "orientation()"


@dataclass(frozen=True, slots=True)
class Reason:
    """A property of the pieces, or `QUANTITY`, as the reason for a win."""

    name: str = "property"

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class RemovePiece:
    at: Point

    def __str__(self) -> str:
        return call("removepiece", [self.at])


@dataclass(frozen=True, slots=True)
class ChangePiece:
    """Swap one piece for another that differs from it in the property `name`."""

    at: Point | None = None
    name: str | None = None

    def __str__(self) -> str:
        return call("changepiece", _given(self.at, self.name))


@dataclass(frozen=True, slots=True)
class Layout:
    """Just these cells filled, with pieces that agree on `shared` and nothing else."""

    cells: tuple[str, ...]
    shared: tuple[str, ...]

    def __str__(self) -> str:
        return f"board([{','.join(self.cells)}], [{', '.join(self.shared)}])"


Checkable = Translate | Rotate | Reason | RemovePiece | ChangePiece | Layout
Requestable = Translate | Rotate | Orientation
