"""The paper's Figures 2 to 7, drawn from a saved reproduction."""

from collections import Counter
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from naming_game import paper
from naming_game.plots import TITLES, add_legend, draw_curve, new_figure
from naming_game.results import Curves, Results

MATCHING: dict[
    str, tuple[str, dict[str, Any]]
] = {  # noise hides dashes, so random matching is paler too
    "curious": ("partner selection", {"ls": "-"}),
    "random": ("random matching", {"ls": "--", "alpha": 0.5}),
}
COLOURS = {"ace": "C0", "ace_neighbours": "C0", "acc": "C1", "dls": "C4", "ndl": "C3"}


def paper_figures(results: Results, snapshots: list[dict[str, Any]]) -> dict[str, Figure]:
    """Draw each figure whose runs are among the results."""
    figures = {
        "figure-2": _complete_graph(results),
        "figure-3": _choices(snapshots),
        "figure-4": _structure(results),
        "figure-5": _other_graphs(results),
        "figure-6": _other_lexicons(results),
    }
    if len(results.curves) > len(paper.CROSSINGS):
        figures["figure-7"] = _temperatures(results)
    return figures


def _find(results: Results, graph: str, partners: str, **more: float) -> Curves:
    """Give the first matching point's curves; Table 1's points come first."""
    wanted = {"graph": graph, "partners": partners, **more}.items()
    matches = [wanted <= point.items() for point in results.points]
    return results.curves[matches.index(True)]


def _compare(axes: Axes, results: Results, graph: str, *measures: str) -> None:
    for measure in measures:
        for partners, (name, style) in MATCHING.items():
            curves, label = _find(results, graph, partners), f"{TITLES[measure]}, {name}"
            draw_curve(axes, curves, measure, color=COLOURS[measure], label=label, **style)


def _draw_success(axes: Axes, results: Results, graph: str) -> None:
    _compare(axes, results, graph, "ace" if graph == "complete" else "ace_neighbours", "acc")
    style = {"color": "C2", "ls": ":", "label": "ACE in training, partner selection"}
    draw_curve(axes, _find(results, graph, "curious"), "ace_training", **style)


def _draw_lexicons(axes: Axes, results: Results, graph: str) -> Axes:
    _compare(axes, results, graph, "dls")
    right = axes.twinx()
    _compare(right, results, graph, "ndl")
    axes.set_ylabel("DLS")
    right.set(ylabel="NDL", ylim=(-2, 102))
    return right


def _mark_phases(axes: Axes) -> None:
    edges = np.array([0, *paper.PHASE_ENDS, paper.ITERATIONS])
    for end in paper.PHASE_ENDS:
        axes.axvline(end, color="grey", lw=0.7, ls="--")
    top = axes.secondary_xaxis("top")
    top.set_xticks((edges[:-1] + edges[1:]) / 2, ["1", "2", "3", "Phase 4"])
    top.tick_params(length=0)


def _complete_graph(results: Results) -> Figure:
    figure, (success, lexicons) = new_figure(1, 2, height=4)
    _draw_success(success, results, "complete")
    right = _draw_lexicons(lexicons, results, "complete")
    for axes in (success, lexicons):
        _mark_phases(axes)
    add_legend(figure, success, lexicons, right, columns=3)
    return figure


def _choices(snapshots: list[dict[str, Any]]) -> Figure:
    figure, panels = new_figure(2, 2, height=3.2)
    for axes, snapshot in zip(panels, snapshots, strict=True):
        counts = Counter(pair for partners in snapshot["partners"] for pair in enumerate(partners))
        graph = nx.empty_graph(len(snapshot["similarity"]))
        graph.add_weighted_edges_from((*pair, count) for pair, count in counts.items())
        places = nx.spring_layout(graph, k=0.35, iterations=200, seed=0)
        widths = [0.17 * count for count in counts.values()]
        nx.draw_networkx_edges(graph, places, list(counts), widths, ax=axes, alpha=0.6)
        colours = {"node_color": snapshot["similarity"], "cmap": "RdBu", "vmin": 0, "vmax": 1}
        nodes = nx.draw_networkx_nodes(
            graph, places, ax=axes, node_size=30, edgecolors="grey", linewidths=0.5, **colours
        )
        axes.set_title(f"Iteration {snapshot['iteration']:,}")
        axes.set_axis_off()
    figure.colorbar(nodes, ax=panels, shrink=0.6, label="Share of the lexicon like agent 0's")
    return figure


def _structure(results: Results) -> Figure:
    figure, (axes,) = new_figure(1, 1, height=3.5)
    curves, right = _find(results, "complete", "curious"), axes.twinx()
    draw_curve(axes, curves, "treewidth", color="C0", label="Treewidth")
    random = float(np.nanmean(_find(results, "complete", "random")["treewidth"]))
    axes.axhline(random, color="black", ls=":", label=f"Treewidth, random matching ({random:.2f})")
    draw_curve(right, curves, "in_degree_variance", color="C1", label="In-degree variance")
    axes.set(ylabel=TITLES["treewidth"], ylim=(0, None))
    right.set(ylabel=TITLES["in_degree_variance"], ylim=(0, None))
    _mark_phases(axes)
    add_legend(figure, axes, right, columns=2)
    return figure


def _other_graphs(results: Results) -> Figure:
    figure, panels = new_figure(1, 3, height=3.2)
    for axes, graph in zip(panels, paper.GRAPHS[1:], strict=True):
        _draw_success(axes, results, graph)
        axes.set_title(graph.capitalize())
    add_legend(figure, panels[0], columns=3)
    return figure


def _other_lexicons(results: Results) -> Figure:
    figure, panels = new_figure(1, 3, height=3.2)
    for axes, graph in zip(panels, paper.GRAPHS[1:], strict=True):
        right = _draw_lexicons(axes, results, graph)
        axes.set_title(graph.capitalize())
    add_legend(figure, axes, right, columns=4)
    return figure


def _temperatures(results: Results) -> Figure:
    figure, (axes,) = new_figure(1, 1, height=3.5)
    for temperature in paper.INVERSE_TEMPERATURES:
        if temperature:
            curves = _find(results, "complete", "curious", inverse_temperature=temperature)
        else:
            curves = _find(results, "complete", "random")
        dashes = "-" if temperature < 0 else "--"
        draw_curve(axes, curves, "acc", ls=dashes, label=f"τ = {temperature}")
    axes.set_ylabel("ACC")
    add_legend(figure, axes, columns=3)
    return figure
