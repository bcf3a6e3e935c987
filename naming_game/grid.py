"""A grid of experiments, from options or a TOML file."""

import itertools
import json
import math
import os
import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from naming_game.errors import InputError
from naming_game.experiment import Experiment, check_names, find_graph, set_up
from naming_game.texts import read_text

MOST_POINTS = 10_000
MAY_NAME_A_FILE = ("graph", "learner", "partners")

Grid = dict[str, list[Any]]
"""The values to try for each setting or parameter."""


def option_name(name: str) -> str:
    """Spell a name one way, whether it came as `Partner-Rate` or `partner_rate`."""
    return name.strip().lower().replace("-", "_")


def read_grid(path: Path) -> Grid:
    """Read a TOML file of `name = value` and `name = [values]`. Paths start at its folder."""
    try:
        document = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error
    grid: Grid = {}
    for key, value in document.items():
        name, values = option_name(key), value if isinstance(value, list) else [value]
        if name in grid:
            raise InputError(f"{path} sets {name} twice")
        if any(isinstance(each, dict | list) for each in values):
            raise InputError(f"{path}: {key} must be a value or a list of values, not a table")
        if name in MAY_NAME_A_FILE:
            values = [_beside(path, each) for each in values]
        grid[name] = expand(name, values)
    return grid


def expand(name: str, values: Iterable[Any]) -> list[Any]:
    """Spell out the lists (`a,b`) and ranges (`first:last:step`) among text values."""
    expanded: list[Any] = []
    for value in values:
        if not isinstance(value, str) or (name in MAY_NAME_A_FILE and _names_a_file(value)):
            expanded.append(value)
            continue
        for part in map(str.strip, value.split(",")):
            is_range = name not in MAY_NAME_A_FILE and ":" in part
            expanded.extend(_range(name, part) if is_range else [part])
    if name not in MAY_NAME_A_FILE and _has_thousands(expanded):
        raise InputError(f"commas separate the values of {name}: write 300000, not 300,000")
    return expanded


def experiments_of(grid: Mapping[str, list[Any]]) -> list[Experiment]:
    """Set up each distinct combination. A parameter counts only for the rules that take it."""
    for name, values in grid.items():
        if not values:
            raise InputError(f"{name} has no values")
    if (points := math.prod(map(len, grid.values()))) > MOST_POINTS:
        raise InputError(f"the grid has {points:,} points, and the limit is {MOST_POINTS:,}")
    grid = {**grid, "graph": [find_graph(graph) for graph in grid.get("graph", ["complete"])]}
    experiments = [
        set_up(dict(zip(grid, values, strict=True)), spare_parameters=True)
        for values in itertools.product(*grid.values())
    ]
    check_names(grid, ["runs", *(name for each in experiments for name in each.parameters)])
    return list({json.dumps(each.describe()): each for each in experiments}.values())


def _range(name: str, text: str) -> list[str]:
    """Count in decimals, so that 0:1:0.05 holds 0.7 exactly as one would type it."""
    try:
        first, last, step = map(Decimal, text.split(":"))
        count = math.floor((last - first) / step) + 1
    except (ValueError, InvalidOperation, ArithmeticError) as error:
        raise InputError(f"{name}: write a range as first:last:step, not {text!r}") from error
    if not 1 <= count <= MOST_POINTS:
        raise InputError(f"{name}: the range {text} must hold from 1 to {MOST_POINTS:,} values")
    return [str(first + index * step) for index in range(count)]


def _has_thousands(values: list[Any]) -> bool:
    later = [each for each in values[1:] if isinstance(each, str)]
    return any(len(each) == 3 and each.isdigit() and each.startswith("0") for each in later)


def _names_a_file(value: str) -> bool:
    return any(map(os.path.isfile, (value, value.rpartition(":")[0])))


def _beside(config: Path, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    moved = str(config.parent / value)
    return moved if _names_a_file(moved) else value
