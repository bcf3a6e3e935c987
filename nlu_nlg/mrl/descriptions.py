"""How the MRL describes a set of wins, in terms that hold on any board."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase

ANY = "any"
MIDDLE = "middle"

LINE_KINDS = ("line", "row", "column", "diagonal", "rising", "falling")
NAMED_SHAPES = ("diamond", "plus", "ell", "tee", "zigzag")
_KIND_ORDER = (
    *("this", *LINE_KINDS, "block", "corners", "corner", "centre", *NAMED_SHAPES),
    *("border", "interior", "half", "span", "cells"),
)


def call(name: str, arguments: Iterable[object], separator: str = ", ") -> str:
    return f"{name}({separator.join(map(str, arguments))})"


@dataclass(frozen=True, slots=True)
class Place:
    """A pattern of cells or a region of the board.

    A row or column's one argument counts from 1 at the bottom or left and from -1 at the far
    side, or is `MIDDLE`.
    """

    kind: str
    arguments: tuple[int | str, ...] = ()

    def __str__(self) -> str:
        if not self.arguments:
            return self.kind
        index = self.arguments[0]
        if self.kind == "row" and index == -1:
            return "row(top)"
        if self.kind == "column" and index == -1:
            return "column(last)"
        if self.kind == "column" and isinstance(index, int) and 0 < index <= len(ascii_lowercase):
            return f"column({ascii_lowercase[index - 1]})"
        return call(self.kind, self.arguments, ",")


@dataclass(frozen=True, slots=True)
class Piece:
    """A piece on a cell, with those of its values that are known."""

    cell: str
    values: tuple[str, ...] = ()

    def __str__(self) -> str:
        return call("piece", (self.cell, *self.values))


def _in_order(places: Iterable[Place]) -> tuple[Place, ...]:
    """Order by kind alone: within a kind, the order of mention is the easiest to learn."""
    return tuple(sorted(dict.fromkeys(places), key=lambda place: _KIND_ORDER.index(place.kind)))


@dataclass(frozen=True, slots=True)
class Description:
    """Some patterns, and the terms that narrow them. Empty fields were not said."""

    patterns: tuple[Place, ...] = ()
    pieces: tuple[Piece, ...] = ()
    anywhere: bool = False
    turned: bool = False
    lengths: tuple[int, ...] = ()
    same: tuple[str, ...] = ()
    alike: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    within: tuple[Place, ...] = ()
    touching: tuple[Place, ...] = ()

    def __post_init__(self) -> None:
        # Equal meanings must compare and print equal.
        for name in ("patterns", "within", "touching"):
            object.__setattr__(self, name, _in_order(getattr(self, name)))
        for name in ("lengths", "same", "alike", "only"):
            object.__setattr__(self, name, tuple(sorted(set(getattr(self, name)))))

    def __str__(self) -> str:
        flags = [name for name in ("anywhere", "turned") if getattr(self, name)]
        narrowing = {
            "length": self.lengths,
            "same": self.same,
            "all": self.alike,
            "only": self.only,
            "within": self.within,
            "touching": self.touching,
        }
        terms = [call(name, values) for name, values in narrowing.items() if values]
        return ", ".join(map(str, (*self.patterns, *self.pieces, *flags, *terms)))
