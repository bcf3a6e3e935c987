"""The files in a folder of results: writing them from finished runs, and reading them to plot."""

import csv
import io
import itertools
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialogue.rl.files import open_atomically, write_atomically
from naming_game.errors import InputError
from naming_game.texts import read_text

FORMAT_VERSION = 1
CONFIG, METRICS, CONVERGENCE, CURVES = "config.json", "metrics.csv", "convergence.csv", "curves.csv"
TABLE, SNAPSHOTS = "table-1.csv", "snapshots.json"  # of a reproduction
FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")

Curves = dict[str, NDArray[np.float64]]
"""`iteration`, each measure's mean over the runs, and its `_margin`; NaN where not measured."""


@dataclass(frozen=True)
class Results:
    """What `naming-game plot` needs of a folder."""

    config: dict[str, Any]
    curves: list[Curves]

    @property
    def points(self) -> list[dict[str, Any]]:
        """The settings and parameters of each of `curves`."""
        return list(self.config["points"])


def varying(points: Sequence[dict[str, Any]]) -> list[str]:
    """Name the settings that take more than one value, among the points that have them."""
    names = dict.fromkeys(itertools.chain.from_iterable(points))
    return [
        name
        for name in names
        if not name.endswith("_digest") and len({each[name] for each in points if name in each}) > 1
    ]


def label(point: dict[str, Any], names: Iterable[str]) -> str:
    """Tell a point from the others in a few words."""
    return ", ".join(f"{name}={point[name]}" for name in names if name in point)


def cell(value: Any) -> Any:
    """Prepare a setting for a CSV file, so that no spreadsheet runs a file's name as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_SIGNS) else value


@contextmanager
def csv_file(path: Path, header: Sequence[str]) -> Iterator[Any]:
    """Open a CSV writer whose file appears only when it is whole."""
    with open_atomically(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(header)
        yield writer
        text.detach()


def write_json(path: Path, contents: dict[str, Any]) -> None:
    """Write a versioned JSON file."""
    write_atomically(path, json.dumps({"version": FORMAT_VERSION, **contents}, indent=1) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    """Read a file of `write_json`."""
    text = read_text(path)
    try:
        contents: dict[str, Any] = json.loads(text)
        later = contents["version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or not the naming game's: {error}") from error
    if later:
        raise InputError(
            f"{path} has format version {contents['version']}, and this reads {FORMAT_VERSION}"
        )
    return contents


def read_results(folder: Path) -> Results:
    """Read a folder's configuration and mean curves."""
    if not (folder / CONFIG).is_file():
        raise InputError(f"{folder} is not a folder of finished results: it has no {CONFIG}")
    config = read_json(folder / CONFIG)
    path = folder / CURVES
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            groups = itertools.groupby(csv.DictReader(stream), lambda row: int(row["point"]))
            curves = {point: _curves(list(rows)) for point, rows in groups}
        return Results(config, [curves[point] for point in range(len(config["points"]))])
    except (ValueError, KeyError, TypeError, csv.Error) as error:
        raise InputError(f"{path} is damaged ({error!r}): run the same command again") from error


def _curves(rows: list[dict[str, str]]) -> Curves:
    names = list(rows[0])
    return {
        name: np.array([math.nan if row[name] == "" else float(row[name]) for row in rows])
        for name in names[names.index("iteration") :]
    }
