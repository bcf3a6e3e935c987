"""Drawing a folder's saved results. Nothing here runs a simulation."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from dialogue.rl.files import write_atomically
from naming_game.results import Curves, Results, label, varying

TITLES = {
    "ace": "ACE",
    "ace_neighbours": "ACE among neighbours",
    "ace_training": "ACE in training",
    "acc": "ACC",
    "dls": "DLS",
    "ndl": "NDL",
    "treewidth": "Treewidth",
    "in_degree_variance": "In-degree variance",
}
SHARES = ("ace", "ace_neighbours", "ace_training", "acc", "dls")
MOST_NAMED_CURVES = 20


def new_figure(rows: int, columns: int, height: float = 3.0) -> tuple[Figure, list[Axes]]:
    """Make a figure and its panels, in reading order."""
    figure = Figure(figsize=(max(4.2 * columns, 6.5), height * rows + 0.5), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False).flat)


def draw_curve(axes: Axes, curves: Curves, measure: str, **style: Any) -> None:
    """Draw a measure's mean over the runs, in its 95% interval."""
    measured = ~np.isnan(curves[measure])
    names = "iteration", measure, f"{measure}_margin"
    iterations, mean, margin = (curves[name][measured] for name in names)
    (line,) = axes.plot(iterations, mean, marker="o" if len(mean) == 1 else "", lw=1.4, **style)
    band = np.clip([mean - margin, mean + margin], 0, 1 if measure in SHARES else None)
    axes.fill_between(iterations, *band, color=line.get_color(), alpha=0.18, lw=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_xlabel("Iteration")
    axes.margins(x=0)
    if measure in SHARES:
        axes.set_ylim(-0.02, 1.02)


def add_legend(figure: Figure, *panels: Axes, columns: int) -> None:
    """Name the panels' curves once, under the figure."""
    pairs = [zip(*axes.get_legend_handles_labels(), strict=True) for axes in panels]
    handles = {name: handle for each in pairs for handle, name in each}
    legend = figure.legend(
        handles.values(), handles, loc="outside lower center", ncols=columns, frameon=False
    )
    for text in legend.get_texts():
        text.set_parse_math(False)  # a label may hold a user's file name


def save(figure: Figure, path: Path) -> Path:
    """Write a figure in the format that the path's suffix names."""
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:], dpi=110)
    write_atomically(path, picture.getvalue())
    return path


def sweep_figures(results: Results) -> dict[str, Figure]:
    """Draw every measure over time; and for a grid of two settings, a map of the final ACC."""
    figures = {"curves": _curves_figure(results)}
    names = varying(results.points)
    if len(names) == 2 and all(name in point for point in results.points for name in names):
        figures["grid"] = _grid_figure(results, *names)
    return figures


def _curves_figure(results: Results) -> Figure:
    measures = [name for name in TITLES if name in results.curves[0]]
    names, count = varying(results.points), len(results.curves)
    named = 1 < count <= MOST_NAMED_CURVES
    figure, panels = new_figure(2, len(measures) // 2, height=3 + 0.06 * count * named)
    for axes, measure in zip(panels, measures, strict=True):
        axes.set_title(TITLES[measure])
        for index, (point, curves) in enumerate(zip(results.points, results.curves, strict=True)):
            style = {"color": f"C{index % 10}", "ls": "--" if index // 10 % 2 else "-"}
            draw_curve(axes, curves, measure, label=label(point, names), **style)
    if named:
        add_legend(figure, panels[0], columns=2 if len(names) <= 3 else 1)
    return figure


def _grid_figure(results: Results, down: str, across: str) -> Figure:
    rows, columns = (sorted({each[name] for each in results.points}) for name in (down, across))
    final = np.full((len(rows), len(columns)), np.nan)
    for point, curves in zip(results.points, results.curves, strict=True):
        final[rows.index(point[down]), columns.index(point[across])] = curves["acc"][-1]
    figure, (axes,) = new_figure(1, 1, height=4.5)
    image = axes.imshow(final, cmap=colormaps["viridis"], vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(len(columns)), map(str, columns), rotation=45, parse_math=False)
    axes.set_yticks(range(len(rows)), map(str, rows), parse_math=False)
    axes.set(xlabel=across, ylabel=down)
    figure.colorbar(image, label="Mean ACC at the last iteration")
    return figure
