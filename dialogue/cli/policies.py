"""`tutee train policy`, `tutee compare` and `tutee reproduce`."""

import json
import signal
import sys
import threading
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dialogue.cli.lessons import Channel
from dialogue.cli.options import AsJson, Rules, Seed, folder_to_write
from games.errors import InputError

if TYPE_CHECKING:
    from dialogue.policies.training import Training

INTERRUPTED = 130
_CHECKPOINT_EVERY = 500

Folder = Annotated[
    Path, typer.Option(callback=folder_to_write, help="The folder to write to, and to resume from.")
]


class Studied(StrEnum):
    BOTH = "both"
    PAPER = "paper"
    DEFAULT = "default"


def train_policy(
    out: Folder,
    agent: Annotated[str, typer.Option(help="default, paper or strict.")] = "default",
    game: Annotated[
        str | None, typer.Option(help="Built-in equipment or a TOML file. By default, a mix.")
    ] = None,
    informativeness: Annotated[
        float | None, typer.Option(min=0, max=1, help="The partner's. By default, a mix.")
    ] = None,
    dialogues: Annotated[int, typer.Option(min=1, help="How many to train on in all.")] = 10_000,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train a dialogue policy with a simulated partner. Run it again to resume."""
    from dialogue.policies.courses import Course
    from games.equipment import load_equipment

    course = Course(agent, load_equipment(game) if game else None, informativeness, seed)
    out.mkdir(parents=True, exist_ok=True)

    from dialogue.policies.training import Training

    training = Training.open(course, out)
    if not _train(training, dialogues, out):
        done = len(training.history)
        print(
            f"Stopped after {done:,} dialogues. Resume from {out} by the same command.",
            file=sys.stderr,
        )
        raise typer.Exit(INTERRUPTED)
    if as_json:
        print(json.dumps(course.as_dict() | _standing(training) | {"folder": str(out)}))
    else:
        print(f"{_summary(training)}\nUse it with --agent {agent} --policy {out}")


def _train(training: "Training", dialogues: int, out: Path) -> bool:
    """Whether it got to the end. Ctrl-C waits for the dialogue in hand, so that none is torn."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress
    from threadpoolctl import threadpool_limits

    console, stop, history = Console(stderr=True), threading.Event(), training.history
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console)
    task = bar.add_task("Dialogues", total=max(dialogues, len(history)), completed=len(history))
    usual = signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        # Its matrices are small, so more threads only get in each other's way.
        with bar, threadpool_limits(1):
            while len(history) < dialogues and not stop.is_set():
                training.advance()
                bar.advance(task)
                if len(history) % _CHECKPOINT_EVERY == 0:
                    training.save(out)
                    console.print(_summary(training), highlight=False, soft_wrap=True)
            training.save(out)
    finally:
        signal.signal(signal.SIGINT, usual)
    return len(history) >= dialogues


def _standing(training: "Training") -> dict[str, Any]:
    from statistics import fmean

    recent = training.history[-_CHECKPOINT_EVERY:]
    return {
        "dialogues": len(training.history),
        "reward": fmean(one.reward for one in recent),
        "turns": fmean(one.turns for one in recent),
        "dictionary": sum(map(len, training.learner.levels)),
    }


def _summary(training: "Training") -> str:
    return (
        "{dialogues:,} dialogues: lately reward {reward:.3f} in {turns:.1f} turns; "
        "{dictionary} points in the dictionaries"
    ).format(**_standing(training))


Names = Annotated[list[str] | None, typer.Option(help="As for `tutee simulate`.")]


def compare(
    rules: Rules,
    agent: Names = None,
    policy: Names = None,
    partner: Names = None,
    nlu: Names = None,
    nlg: Names = None,
    informativeness: Annotated[
        float, typer.Option(min=0, max=1, help="How much the partner tells, from 0 to 1.")
    ] = 1.0,
    turns: Annotated[int, typer.Option(min=1, help="The most questions, for every system.")] = 10,
    repeats: Annotated[
        int | None, typer.Option(min=1, help="Dialogues a rulebook. By default, 40 or more in all.")
    ] = None,
    channel: Annotated[
        Channel | None,
        typer.Option(case_sensitive=False, help="By default, english if an NLU or NLG is named."),
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Swap one part, keep the rest, and compare what is learned in the same dialogues.

    Give the part to swap twice or more, as in --policy trained --policy greedy. Differences are
    from the first, with paired 95% intervals.
    """
    from rich.console import Console
    from rich.progress import track

    from dialogue.experiments.comparison import Comparison, arms_of
    from dialogue.knowledge import load_rules

    named = {"agent": agent, "policy": policy, "partner": partner, "nlu": nlu, "nlg": nlg}
    part, arms = arms_of({name: values or [] for name, values in named.items()})
    english = channel == Channel.ENGLISH if channel else bool(nlu or nlg)
    comparison = Comparison(
        part,
        arms,
        load_rules(rules),
        informativeness,
        turns,
        repeats,
        "english" if english else "mrl",
        seed,
    )
    console = Console(stderr=True)
    pairs = track(comparison.pairs(), "Dialogues", comparison.dialogues, console=console)
    report = comparison.report(list(pairs))
    if as_json:
        print(*map(json.dumps, report), sep="\n")
    else:
        _show(part, report)


def _show(part: str, report: list[dict[str, Any]]) -> None:
    from rich.table import Table
    from rich.text import Text

    from dialogue.terminal import Terminal, harmless

    def cell(interval: dict[str, float], sign: str) -> str:
        return f"{interval['mean']:{sign}.3f} ± {interval['high'] - interval['mean']:.3f}"

    table, columns = Table(part, box=None), [(report[0]["means"], "")]
    table.add_column(Text(harmless(report[0][part])), justify="right")
    for arm in report[1:]:
        table.add_column(Text(harmless(arm[part])), justify="right")
        table.add_column("difference", justify="right")
        columns += [(arm["means"], ""), (arm["differences"], "+")]
    for measure in report[0]["means"]:
        table.add_row(measure, *(cell(values[measure], sign) for values, sign in columns))
    terminal = Terminal()
    terminal.show(table)
    facts = {"Setting": report[0]["setting"], "Versions": report[0]["versions"]}
    facts |= {f"Weights of {arm[part]}": arm["models"] for arm in report if arm["models"]}
    for title, known in facts.items():
        terminal.say(f"{title}: {', '.join(f'{name} {value}' for name, value in known.items())}")


def reproduce(
    out: Folder = Path("results/dialogue"),
    agent: Annotated[Studied, typer.Option(case_sensitive=False)] = Studied.BOTH,
    quick: Annotated[bool, typer.Option("--quick", help="A tiny run, to try it out.")] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Train each policy on 10,000 dialogues or more.")
    ] = False,
    jobs: Annotated[int, typer.Option(min=-1, help="Processes; -1 uses every core.")] = -1,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler.")] = None,
    seed: Seed = 0,
) -> None:
    """Make Figures 3 and 4 and Tables 2 to 4 of Zare et al. again, as plots and CSV."""
    if quick and full:
        raise InputError("Give --quick or --full, not both.")
    from dialogue.experiments import design, reproduction

    size = design.SIZES["quick" if quick else "full" if full else "standard"]
    agents = ["paper", "default"] if agent == Studied.BOTH else [agent.value]
    try:
        written = reproduction.reproduce(out, size, agents, seed, jobs, scheduler)
    except KeyboardInterrupt:
        print(f"Stopped. Finished runs are in {out}: the same command resumes.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    print(*written, sep="\n")
