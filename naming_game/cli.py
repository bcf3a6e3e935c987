"""The `naming-game` command. Heavy modules load inside the commands, so `--help` is instant."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from naming_game.errors import InputError, printable

DEFAULT_RUNS, QUICK_RUNS = 100, 4

app = typer.Typer(
    help="How a population agrees on a vocabulary, after Leung, Turrini and Nowé (2025).",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Texts = list[str] | None
Out = Annotated[Path, Option(metavar="DIR", help="Where results go. Finished runs there are kept.")]
Jobs = Annotated[int, Option(metavar="J", help="Local processes; -1 uses every core.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster, as tcp://HOST:PORT.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]


class Format(StrEnum):
    """The kinds of picture that `plot` writes."""

    PNG = "png"
    PDF = "pdf"
    SVG = "svg"


def _axis(metavar: str, meaning: str) -> Any:
    return Option(metavar=metavar, help=meaning)


@app.command("sweep", short_help="Simulate every combination of some values.")
@app.command("run", short_help="Simulate a population, several times over.")
def simulate(
    context: typer.Context,
    config: Annotated[
        Path | None, Argument(metavar="[FILE.toml]", help="Settings; options override them.")
    ] = None,
    graph: Annotated[
        Texts, _axis("NAME", "complete (default), regular, scale-free, small-world, or a FILE.")
    ] = None,
    partners: Annotated[Texts, _axis("NAME", "curious (default), random or FILE.py:NAME.")] = None,
    learner: Annotated[Texts, _axis("NAME", "q (default), links or FILE.py:NAME.")] = None,
    choose_topics: Annotated[
        bool, Option("--choose-topics", help="Speakers choose their topics: a different game.")
    ] = False,
    agents: Annotated[Texts, _axis("N", "Default 100.")] = None,
    concepts: Annotated[Texts, _axis("N", "There are as many words. Default 100.")] = None,
    iterations: Annotated[
        Texts, _axis("T", "Each agent starts a game in each. Default 300000.")
    ] = None,
    rate: Annotated[Texts, _axis("X", "The Q-learner's learning rate. Default 0.7.")] = None,
    partner_rate: Annotated[Texts, _axis("X", "Of partner values. Default 0.05 with q.")] = None,
    inverse_temperature: Annotated[
        Texts, _axis("X", "Of partner choice; negative is curious. Default -15 with q.")
    ] = None,
    parameters: Annotated[
        Texts, Option("--set", metavar="NAME=X", help="Any other parameter of a rule.")
    ] = None,
    degree: Annotated[Texts, _axis("K", "Of regular and small-world graphs. Default 20.")] = None,
    attachments: Annotated[Texts, _axis("M", "Edges of a new scale-free node. Default 11.")] = None,
    rewiring: Annotated[Texts, _axis("P", "Of small-world graphs. Default 0.3.")] = None,
    measure_every: Annotated[Texts, _axis("T", "Iterations between rows. Default 100.")] = None,
    structure_every: Annotated[
        Texts, _axis("T", "Also measure treewidth and in-degree variance, this often.")
    ] = None,
    seed: Annotated[Texts, _axis("N", "Default 0.")] = None,
    runs: Annotated[int | None, Option(metavar="R", help="At each point. Default 100.")] = None,
    out: Out = Path("naming-results"),
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Simulate, and write metrics.csv, convergence.csv, curves.csv and config.json.

    The defaults are the paper's. Any setting may be a list (0.5,0.7) or a range (0:1:0.05), and
    every combination is run. The same command resumes after a kill, or with values added.
    """
    from naming_game.grid import expand, option_name, read_grid
    from naming_game.reports import print_summaries
    from naming_game.settings import Settings
    from naming_game.sweep import sweep

    grid = read_grid(config) if config else {}
    for name in (*Settings.model_fields, "rate", "partner_rate", "inverse_temperature"):
        if given := context.params[name]:
            grid[name] = [True] if given is True else expand(name, given)
    assigned: dict[str, list[str]] = {}
    for name, equals, values in (each.partition("=") for each in parameters or []):
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {name!r}")
        assigned.setdefault(option_name(name), []).append(values)
    grid |= {name: expand(name, values) for name, values in assigned.items()}
    listed_runs = grid.pop("runs", [DEFAULT_RUNS])
    if len(listed_runs) != 1 or not str(listed_runs[0]).isdecimal():
        raise InputError(f"runs must be one whole number, not {listed_runs}")

    runs = int(listed_runs[0]) if runs is None else runs
    summaries = sweep(grid, runs, out, jobs=jobs, scheduler=scheduler)
    _print_json(summaries) if as_json else print_summaries(summaries)
    typer.echo(printable(f"Results are in {out}; `naming-game plot {out}` draws them."), err=True)


@app.command()
def plot(
    folder: Annotated[Path, Argument(metavar="DIR")] = Path("naming-results"),
    kind: Annotated[Format, Option("--format", case_sensitive=False)] = Format.PNG,
) -> None:
    """Draw the results saved in a folder, running nothing."""
    from naming_game.reports import draw

    for path in draw(folder, kind):
        typer.echo(printable(str(path)))


@app.command()
def reproduce(
    quick: Annotated[bool, Option("--quick", help=f"Make {QUICK_RUNS} runs a point.")] = False,
    runs: Annotated[int, Option(metavar="R", min=1, max=10_000)] = DEFAULT_RUNS,
    table_only: Annotated[
        bool, Option("--table-only", help="Leave out Figure 7, which needs runs of its own.")
    ] = False,
    seed: Annotated[int, Option(metavar="N")] = 0,
    out: Out = Path("naming-reproduction"),
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Regenerate the paper's Table 1 and Figures 2 to 7."""
    from naming_game.reports import draw, print_table_1
    from naming_game.reproduce import reproduce as reproduce_paper

    runs = QUICK_RUNS if quick else runs
    rows = reproduce_paper(
        out, runs, seed=seed, table_only=table_only, jobs=jobs, scheduler=scheduler
    )
    _print_json(rows) if as_json else print_table_1(rows)
    draw(out)
    typer.echo(printable(f"The table and the figures are in {out}."), err=True)


def _print_json(rows: list[dict[str, Any]]) -> None:
    for row in rows:
        typer.echo(json.dumps(row))


def main() -> None:
    """Run the command; tell bad input in one line, with exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="naming-game")
    except (InputError, OSError) as error:
        typer.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(2)
