"""Draws the tables: a row of panels for each agent, and a column for each game."""

import io
from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dialogue.experiments.design import GAMES, level_name
from dialogue.experiments.tables import Table, grouped
from dialogue.experiments.trials import DIRECTIONS, GLOBAL_ACTS, LOCAL_ACTS, Record

_AGENTS = ("paper", "default")


def _panels(draw: Callable[[Axes, Table], None], title: str, label: str, table: Table) -> bytes:
    agents = [name for name in _AGENTS if any(row["agent"] == name for row in table)]
    figure = Figure(figsize=(12, 2.9 * len(agents) + 0.7), layout="constrained")
    figure.suptitle(title)
    grid = figure.subplots(len(agents), len(GAMES), squeeze=False)
    for agent, panels in zip(agents, grid, strict=True):
        for game, axes in zip(GAMES, panels, strict=True):
            shown = (agent, "true rules")
            draw(axes, [row for row in table if row["agent"] in shown and row["rules"] == game])
            axes.set_title(f"{agent} agent, {game}", fontsize=10)
            axes.spines[["top", "right"]].set_visible(False)
        panels[0].set_ylabel(label)
    legend = {
        name: handle
        for axes in grid.flat
        for handle, name in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(legend.values(), legend, loc="outside right center", frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=90)
    return image.getvalue()


def _columns(rows: Table, *names: str) -> np.ndarray:
    return np.array([[row[name] for row in rows] for name in names], dtype=float)


def _band(axes: Axes, rows: Table, along: str, measure: str, **style: object) -> None:
    rows = sorted(rows, key=lambda row: row[along])
    x, mean, margin = _columns(rows, along, measure, f"{measure}_margin")
    (line,) = axes.plot(x, mean, marker=".", **style)  # type: ignore[arg-type]
    axes.fill_between(x, mean - margin, mean + margin, color=line.get_color(), alpha=0.15, lw=0)


def _by_level(along: str, measure: str, label: str, axes: Axes, table: Table) -> None:
    for (level,), rows in sorted(grouped(table, ["informativeness"]).items(), reverse=True):
        color = colormaps["viridis"](1.1 * (1 - level))
        _band(axes, rows, along, measure, color=color, label=f"{level:.0%} informative")
    axes.set_xlabel(label)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    if measure == "recall":
        axes.set_ylim(0, 1.03)


def _acts(axes: Axes, table: Table) -> None:
    for number, act in enumerate(GLOBAL_ACTS + LOCAL_ACTS):
        line = "-" if act in GLOBAL_ACTS else "--"
        _band(axes, table, "informativeness", act, color=f"C{number}", ls=line, label=act)
    axes.set(xlabel="Informativeness", ylim=(-0.02, 1.02))


def _condition(row: Record) -> str:
    if row["agent"] == "true rules":
        return "true rules"
    policy = "adaptive" if row["policy"] == "trained" else row["policy"]
    return f"{policy}-{level_name(row['informativeness'])}"


def _bars(axes: Axes, series: dict[str, tuple[Table, str]]) -> None:
    """For each condition, a bar of each series, which is some rows and their measure."""
    width = 0.8 / len(series)
    for number, (name, (rows, measure)) in enumerate(series.items()):
        mean, margin = _columns(rows, measure, f"{measure}_margin")
        places = np.arange(len(rows))
        shift = (number - (len(series) - 1) / 2) * width
        axes.bar(places + shift, mean, width, yerr=margin, label=name, error_kw={"lw": 0.8})
        axes.set_xticks(places, list(map(_condition, rows)), rotation=35, ha="right", fontsize=8)
    axes.set_ylim(0, 1.03)


def _knowledge(axes: Axes, table: Table) -> None:
    _bars(axes, {name: (table, name) for name in DIRECTIONS.values()})


def _scores(axes: Axes, table: Table) -> None:
    _bars(axes, {name: (rows, "score") for (name,), rows in grouped(table, ["player"]).items()})


PLOTS: dict[str, Callable[[Table], bytes]] = {
    "figure-3": partial(
        _panels,
        partial(_by_level, "dialogues", "reward", "Dialogues of training"),
        "Figure 3: total reward while training",
        "Total reward",
    ),
    "figure-4": partial(
        _panels,
        partial(_by_level, "sitting", "recall", "Dialogues of up to ten turns"),
        "Figure 4: consecutive dialogues",
        "Share of the wins known",
    ),
    "table-2": partial(
        _panels, _acts, "Table 2: global acts (solid) and local acts (dashed)", "Frequency"
    ),
    "table-3": partial(
        _panels, _knowledge, "Table 3: wins known after ten turns, by policy-partner", "Recall"
    ),
    "table-4": partial(
        _panels, _scores, "Table 4: play by what was learned, by policy-partner", "Score"
    ),
}
