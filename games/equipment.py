"""Equipment: the board, the pieces and how one moves. It says nothing about how one wins."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, model_validator

from games.errors import InputError
from games.files import nearest, quoted, read_text, validated
from games.grid import Grid

MAX_PROPERTIES = 4
MAX_VALUES = 8
MAX_PIECE_KINDS = 64
MAX_SIZES = 4
MAX_STACKS = 4
PLAYER_COLORS = {"color": ("light", "dark")}

_WORD = re.compile(r"[a-z]{1,20}")
_NAME = re.compile(r"\w[\w '.-]{0,59}")


def spelled(word: str) -> str:
    """A key, property or value as Tutee writes it: in lower case, with `color` for `colour`."""
    word = word.strip().lower()
    return "color" if word == "colour" else word


class Spec(BaseModel):
    """Keys and values from a user's file. Letter case is ignored, and unknown keys refused."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _ignore_case(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        return {
            spelled(str(key)): spelled(value)
            if isinstance(value, str) and str(key).lower() != "name"
            else value
            for key, value in data.items()
        }


class _EquipmentSpec(Spec):
    name: str
    columns: int
    rows: int
    gravity: bool = False
    pieces: Literal["owned", "shared"] | None = None
    properties: dict[str, list[str]] | None = None
    picker: Literal["player", "opponent"] = "player"
    distinct: bool | None = None
    sizes: int = 1
    stacks: int = 0


@dataclass(frozen=True)
class Equipment:
    """What a game is played with.

    Attributes:
        properties: The properties that can tell a win, each with its values.
        gravity: A piece falls to the lowest empty cell of its column.
        owned: The pieces belong to the players and are told apart by `color`, whose first value
            is the first player's. Otherwise both players draw on one shared supply.
        distinct: Each combination of values exists once. Otherwise the supply has no end.
        opponent_picks: The opponent hands over the piece to place.
        sizes: Above 1, pieces nest: a larger one covers a smaller, and may move again.
        stacks: How many nested stacks each player starts with, if pieces nest.
    """

    name: str
    grid: Grid
    properties: Mapping[str, tuple[str, ...]]
    gravity: bool = False
    owned: bool = True
    distinct: bool = False
    opponent_picks: bool = False
    sizes: int = 1
    stacks: int = 0

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise InputError(f"The name {quoted(self.name)} must be 1 to 60 letters and digits.")
        check_properties(self.properties)
        if self.owned and [(k, len(v)) for k, v in self.properties.items()] != [("color", 2)]:
            raise InputError("Owned pieces have one property, color, with a value for each player.")
        if self.owned and (self.distinct or self.opponent_picks):
            raise InputError("Only shared pieces can be distinct, or picked by the opponent.")
        if (self.sizes, self.stacks) == (1, 0):
            return
        if not (2 <= self.sizes <= MAX_SIZES and 1 <= self.stacks <= MAX_STACKS):
            raise InputError(
                f"Nested pieces need 2 to {MAX_SIZES} sizes and 1 to {MAX_STACKS} stacks."
            )
        if self.gravity or not self.owned:
            raise InputError("Nested pieces must be owned, on a board without gravity.")

    def __hash__(self) -> int:
        return hash((self.name, self.grid))

    @property
    def covers(self) -> bool:
        """Whether a piece can be put on top of another."""
        return self.sizes > 1

    @cached_property
    def pieces(self) -> tuple[Mapping[str, str], ...]:
        """Every combination of values. A move names a shared piece by its place here."""
        return tuple(
            dict(zip(self.properties, values, strict=True))
            for values in product(*self.properties.values())
        )

    def property_of(self, value: str) -> str | None:
        """The property that has this value, if any."""
        return next((name for name, values in self.properties.items() if value in values), None)

    def as_dict(self) -> dict[str, Any]:
        """The keys and values of its TOML file."""
        data: dict[str, Any] = {
            "name": self.name,
            "columns": self.grid.columns,
            "rows": self.grid.rows,
            "gravity": self.gravity,
            "pieces": "owned" if self.owned else "shared",
        }
        if not self.owned:
            data["picker"] = "opponent" if self.opponent_picks else "player"
            data["distinct"] = self.distinct
        if self.covers:
            data |= {"sizes": self.sizes, "stacks": self.stacks}
        return data | {"properties": {name: list(v) for name, v in self.properties.items()}}

    def reference(self) -> str | dict[str, Any]:
        """How a file refers to it: by name if it is built in, and otherwise in full."""
        built_in = self.name in builtin_equipment() and self == _builtin(self.name)
        return self.name if built_in else self.as_dict()

    @classmethod
    def from_dict(cls, data: Any, where: str = "equipment") -> "Equipment":
        """The inverse of both `as_dict` and `reference`."""
        spec = data if isinstance(data, str) else validated(_EquipmentSpec, data, where)
        try:
            return _builtin(spec) if isinstance(spec, str) else _from_spec(spec)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None


def check_properties(properties: Mapping[str, tuple[str, ...]]) -> None:
    """Refuse properties that are past the limits, or that a sentence could not tell apart."""
    if not 1 <= len(properties) <= MAX_PROPERTIES:
        raise InputError(f"Pieces need 1 to {MAX_PROPERTIES} properties, not {len(properties)}.")
    seen: set[str] = set()
    for name, values in properties.items():
        if not 2 <= len(values) <= MAX_VALUES:
            raise InputError(f"The property {quoted(name)} needs 2 to {MAX_VALUES} values.")
        for word in (name, *values):
            if not _WORD.fullmatch(word):
                raise InputError(f"{quoted(word)} must be one word of up to 20 letters, a to z.")
            if word in seen:
                raise InputError(f"{quoted(word)} is used twice among the properties and values.")
            seen.add(word)
    if (kinds := prod(map(len, properties.values()))) > MAX_PIECE_KINDS:
        raise InputError(f"That makes {kinds} kinds of piece; the limit is {MAX_PIECE_KINDS}.")


@cache
def builtin_equipment() -> tuple[str, ...]:
    """The names of the equipment that ships with Tutee."""
    names = (entry.name for entry in (files("tutee_data") / "equipment").iterdir())
    return tuple(sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml")))


def builtin_name(text: str) -> str | None:
    """The built-in name that a text means, such as `connect-four` for "Connect 4"."""
    letters = re.sub(r"[\s_-]", "", text.lower()).replace("4", "four")
    return next((name for name in builtin_equipment() if name.replace("-", "") == letters), None)


def load_equipment(source: str | Path) -> Equipment:
    """Built-in equipment by its name, or a user's own from a TOML file."""
    path = Path(source)
    if isinstance(source, str) and (builtin_name(source) or not (path.suffix or "/" in source)):
        return _builtin(source)
    try:
        data = tomllib.loads(read_text(path, limit=2**16))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{path}: the TOML is nested too deeply.") from None
    return Equipment.from_dict({"name": path.stem} | data, str(path))


@cache
def _builtin(text: str) -> Equipment:
    if (name := builtin_name(text)) is None:
        hint = nearest(text, builtin_equipment())
        raise InputError(
            f"Unknown equipment {quoted(text)}."
            + (hint or f" Choose {', '.join(builtin_equipment())} or a TOML file.")
        )
    toml = (files("tutee_data") / "equipment" / f"{name}.toml").read_text("utf-8")
    return Equipment.from_dict(tomllib.loads(toml))


def _from_spec(spec: _EquipmentSpec) -> Equipment:
    properties = {
        spelled(name): tuple(map(spelled, values))
        for name, values in (spec.properties or PLAYER_COLORS).items()
    }
    could_be_owned = list(properties) == ["color"] and len(properties["color"]) == 2
    owned = spec.pieces == "owned" if spec.pieces else could_be_owned and spec.picker == "player"
    return Equipment(
        name=spec.name.strip(),
        grid=Grid(spec.columns, spec.rows),
        properties=properties,
        gravity=spec.gravity,
        owned=owned,
        distinct=not owned and len(properties) > 1 if spec.distinct is None else spec.distinct,
        opponent_picks=spec.picker == "opponent",
        sizes=spec.sizes,
        stacks=spec.stacks,
    )
