"""Rulebooks: the win conditions of a game, and their JSON format."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field

from games.equipment import Equipment, Spec, builtin_equipment, builtin_name
from games.errors import InputError
from games.files import json_lines, nearest, parse_json, quoted, read_text, validated
from games.grid import cells_of

MAX_WINS = 10_000


class _WinSpec(Spec):
    cells: list[str] = Field(min_length=1)
    shared: str
    value: str | None = None
    outcome: Literal["win", "lose"] = "win"


class _RulebookSpec(Spec):
    name: str = "rules"
    equipment: Any
    wins: list[Any] = Field(max_length=MAX_WINS)


class Win(NamedTuple):
    """A condition that holds when its cells are all filled with pieces that agree on `shared`.

    Attributes:
        cells: A bit mask of cells.
        shared: The name of a property.
        value: The one value that counts, or None if any does.
        outcome: "win", or "lose" for a pattern that loses.
    """

    cells: int
    shared: str
    value: str | None = None
    outcome: str = "win"

    def holds(self, pieces: Mapping[int, Mapping[str, str]]) -> bool:
        """Whether the visible pieces, which may be partly known, are known to satisfy it."""
        values = {pieces.get(cell, {}).get(self.shared) for cell in cells_of(self.cells)}
        return len(values) == 1 and None not in values and self.value in (None, *values)

    def as_dict(self, equipment: Equipment) -> dict[str, Any]:
        """Its entry in a rulebook file."""
        data: dict[str, Any] = {"cells": equipment.grid.names(self.cells), "shared": self.shared}
        if self.value is not None:
            data["value"] = self.value
        if self.outcome != "win":
            data["outcome"] = self.outcome
        return data

    @classmethod
    def from_dict(cls, data: Any, equipment: Equipment, where: str = "win") -> "Win":
        """The inverse of `as_dict`, checked against the equipment."""
        spec = validated(_WinSpec, data, where)
        _check_word(spec.shared, equipment.properties, "property", where)
        if spec.value is not None:
            _check_word(spec.value, equipment.properties[spec.shared], spec.shared, where)
        try:
            return cls(equipment.grid.mask(spec.cells), spec.shared, spec.value, spec.outcome)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None


@dataclass(frozen=True)
class Rulebook:
    """The win conditions of a game. One that contains another is dropped, as it adds nothing."""

    name: str
    equipment: Equipment
    wins: frozenset[Win]

    def __post_init__(self) -> None:
        object.__setattr__(self, "wins", _minimal(frozenset(self.wins)))

    def sorted_wins(self) -> list[Win]:
        """The wins in the order of the file, which is the same in every process."""
        points = self.equipment.grid.points
        return sorted(
            self.wins, key=lambda w: (sorted(points(w.cells)), w.shared, w.value or "", w.outcome)
        )

    def as_dict(self) -> dict[str, Any]:
        """The rulebook format. Equipment that is not built in is written out in full."""
        return {
            "name": self.name,
            "equipment": self.equipment.reference(),
            "wins": [win.as_dict(self.equipment) for win in self.sorted_wins()],
        }

    @classmethod
    def from_dict(cls, data: Any, where: str = "rulebook") -> "Rulebook":
        """The inverse of `as_dict`. Errors begin with `where`."""
        spec = validated(_RulebookSpec, data, where)
        equipment = Equipment.from_dict(spec.equipment, where)
        wins = frozenset(
            Win.from_dict(win, equipment, f"{where}, win {number}")
            for number, win in enumerate(spec.wins, start=1)
        )
        return cls(spec.name, equipment, wins)


def read_rulebooks(path: Path) -> list[Rulebook]:
    """The rulebook in a .json file, or those in a .jsonl file."""
    if path.suffix.lower() != ".jsonl":
        return [Rulebook.from_dict(parse_json(read_text(path), path), str(path))]
    rulebooks = [Rulebook.from_dict(data, f"{path}, line {n}") for n, data in json_lines(path)]
    if not rulebooks:
        raise InputError(f"{path} holds no rulebook.")
    return rulebooks


def standard_games() -> tuple[str, ...]:
    """The games whose rules ship with Tutee: one for each built-in equipment."""
    return builtin_equipment()


@cache
def standard_rulebook(name: str) -> Rulebook:
    """The usual rules of a standard game."""
    if (game := builtin_name(name)) is None:
        hint = nearest(name, standard_games()) or f" Choose {', '.join(standard_games())}."
        raise InputError(f"Unknown game {quoted(name)}.{hint}")
    return shipped_rulebooks(f"{game}.json")[0]


def shipped_rulebooks(file_name: str) -> list[Rulebook]:
    """The rulebooks in one of Tutee's own files, such as `house-rules.jsonl`."""
    with as_file(files("tutee_data") / "rulebooks" / file_name) as path:
        return read_rulebooks(path)


def _check_word(word: str, options: Iterable[str], kind: str, where: str) -> None:
    if word not in options:
        hint = nearest(word, options) or f" The pieces have {', '.join(options)}."
        raise InputError(f"{where}: unknown {kind} {quoted(word)}.{hint}")


def _minimal(wins: frozenset[Win]) -> frozenset[Win]:
    """The wins that can hold without another of the same outcome holding too."""
    by_size: dict[tuple[str, str], dict[int, list[Win]]] = defaultdict(lambda: defaultdict(list))
    for win in wins:
        by_size[win.shared, win.outcome][win.cells.bit_count()].append(win)
    implied = {win for win in wins if win.value and win._replace(value=None) in wins}
    for sizes in by_size.values():
        smaller: list[Win] = []
        for size in sorted(sizes):
            if smaller:
                implied.update(
                    win
                    for win in sizes[size]
                    if any(
                        not part.cells & ~win.cells and part.value in (None, win.value)
                        for part in smaller
                    )
                )
            smaller += sizes[size]
    return wins - implied
