"""Draws the tables of a study's report."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import shorten
from typing import Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from dialogue.collecting.results import Results
from dialogue.rl.files import open_atomically
from dialogue.studies.observations import Observations
from dialogue.studies.report import POINTS
from dialogue.terminal import harmless

Rows = Sequence[Mapping[str, Any]]

_MOST_INCHES = 60


def _side_by_side(axes: Axes, rows: Rows, *columns: str) -> None:
    height = 0.8 / len(columns)
    for number, column in enumerate(columns):
        places = np.arange(len(rows)) + (number - (len(columns) - 1) / 2) * height
        values = [row[column] or 0 for row in rows]
        bars = axes.barh(places, values, height, label=column.replace("_", " "))
        words = ["no labels" if row[column] is None else f"{row[column]:.0%}" for row in rows]
        axes.bar_label(bars, words, padding=3, fontsize=8)


def _stacked(axes: Axes, rows: Rows, columns: Sequence[str], colors: Sequence[Any]) -> None:
    counts = np.array([[row[column] for column in columns] for row in rows], dtype=float)
    shares = counts / counts.sum(axis=1, keepdims=True)
    starts = shares.cumsum(axis=1) - shares
    for n, column in enumerate(columns):
        axes.barh(range(len(rows)), shares[:, n], left=starts[:, n], color=colors[n], label=column)


def _draw(axes: Axes, table: Results) -> list[str]:
    """Draw a bar for each row, and return their names."""
    rows = table.rows
    match table.name:
        case "knowledge":
            mean, low, high = np.array([[r[key] for r in rows] for key in ("mean", "min", "max")])
            axes.barh(range(len(rows)), mean, label="mean")
            axes.hlines(range(len(rows)), low, high, color="black", label="min to max")
            return [f"{row['condition']}: {row['win_type']}" for row in rows]
        case "understanding":
            _side_by_side(axes, rows, "act_right", "meaning_right")
            return [f"{row['group']} (n = {row['labelled']})" for row in rows]
        case "informativeness":
            _side_by_side(axes, rows, "mean", "fully_informative")
            return [f"{row['participant']} (n = {row['answers']})" for row in rows]
        case "games":
            _stacked(axes, rows, ("wins", "draws", "losses"), ("C0", "lightgrey", "C1"))
            return [f"{row['condition']} (n = {row['games']})" for row in rows]
    colors = list(colormaps["coolwarm_r"](np.linspace(0, 1, len(POINTS))))
    _stacked(axes, rows, list(map(str, POINTS)), colors)
    return [f"{row['question']} (n = {row['answers']})" for row in rows]


def write_plots(seen: Observations, tables: Sequence[Results], folder: Path) -> None:
    """A PNG for each table that has something to draw."""
    drawn = ("knowledge", "understanding", "informativeness", "games", "questionnaire")
    # An id is text, never a formula, and may be in a script that the font lacks.
    with rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        for table in (table for table in tables if table.name in drawn and table.rows):
            inches = min(1.6 + 0.4 * len(table.rows), _MOST_INCHES)
            figure = Figure(figsize=(8, inches), layout="constrained")
            axes = figure.subplots()
            names = [shorten(harmless(name), 90) for name in _draw(axes, table)]
            axes.set_yticks(range(len(names)), names)
            axes.set(xlim=(0, 1.08), ylim=(len(names) - 0.5, -0.5), xlabel=seen.caveat)
            axes.xaxis.set_major_formatter(PercentFormatter(1))
            axes.spines[["top", "right"]].set_visible(False)
            figure.suptitle(table.title)
            figure.legend(loc="outside lower center", ncols=len(POINTS), frameon=False)
            with open_atomically(folder / f"{table.name}.png") as file:
                figure.savefig(file, format="png", dpi=110)
