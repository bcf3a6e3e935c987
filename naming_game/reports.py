"""What the commands print and draw once the runs are done."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from naming_game.errors import printable
from naming_game.results import SNAPSHOTS, label, read_json, read_results, varying


def print_summaries(summaries: Sequence[dict[str, Any]]) -> None:
    """Print a line for each point of a sweep, with its measures at the last iteration."""
    names = varying([summary["settings"] for summary in summaries]) or ["learner", "partners"]
    rows = [
        [
            label(summary["settings"], names),
            f"{summary['converged']}/{summary['runs']}",
            _number(summary["median_iterations_to_converge"]),
            *(f"{summary[name]:.3f}" for name in ("ace", "acc", "dls")),
            f"{summary['ndl']:.1f}",
        ]
        for summary in summaries
    ]
    _print(["Point", "Converged", "Median time", "ACE", "ACC", "DLS", "NDL"], rows, text_columns=1)


def print_table_1(rows: Sequence[dict[str, Any]]) -> None:
    """Print our Table 1 beside the paper's."""
    lines = [
        [
            row["graph"],
            row["partners"],
            row["measure"].removeprefix("iterations "),
            _number(row["value"]),
            "" if row["low"] is None else f"{_number(row['low'])} to {_number(row['high'])}",
            _number(row["paper"]),
        ]
        for row in rows
    ]
    _print(["Graph", "Partners", "", "Ours", "95% interval", "Paper"], lines, text_columns=3)


def draw(folder: Path, suffix: str = "png") -> list[Path]:
    """Draw a folder's figures from its saved results, and give their paths."""
    results = read_results(folder)
    from naming_game import plots  # matplotlib is slow to import

    if results.config.get("reproduction"):
        from naming_game.paper_plots import paper_figures

        figures = paper_figures(results, read_json(folder / SNAPSHOTS)["snapshots"])
    else:
        figures = plots.sweep_figures(results)
    return [plots.save(figure, folder / f"{name}.{suffix}") for name, figure in figures.items()]


def _number(value: float | None) -> str:
    if value is None:
        return "not reached"
    return f"{value:,}" if isinstance(value, int) else f"{value:.2%}"


def _print(header: list[str], rows: list[list[str]], text_columns: int) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True, pad_edge=False)
    for index, name in enumerate(header):
        table.add_column(name, justify="left" if index < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(each)) for each in row))
    Console().print(table)
