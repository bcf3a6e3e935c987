"""`tutee study new`, `run` and `report`."""

from pathlib import Path
from typing import Annotated

import typer

from dialogue.cli.options import AsJson, folder_to_write
from games.errors import InputError

StudyPath = Annotated[Path, typer.Argument(help="A study's folder, or its protocol file.")]


def new(protocol: Annotated[Path, typer.Argument(help="The TOML file to write.")]) -> None:
    """Write an example protocol, to edit."""
    from dialogue.rl.files import write_atomically
    from dialogue.terminal import Terminal
    from nlu_nlg.corpus import shipped

    if protocol.suffix.lower() != ".toml":
        raise InputError(f"A protocol's name ends in .toml, and {protocol} does not.")
    if protocol.exists():
        raise InputError(f"{protocol} exists, and is not overwritten.")
    write_atomically(protocol, shipped("studies", "example.toml").read_bytes())
    Terminal().say(f"Wrote {protocol}. Edit it, then: tutee study run {protocol} PARTICIPANT")


def run(
    protocol: Annotated[Path, typer.Argument(help="A TOML file; `tutee study new` writes one.")],
    participant: Annotated[str, typer.Argument(help="Their id, such as p01.")],
    out: Annotated[
        Path | None,
        typer.Option(
            callback=folder_to_write,
            help="The study's folder; else the protocol's path less .toml.",
        ),
    ] = None,
) -> None:
    """Take one participant through a study. The same command goes on after a break."""
    from dialogue.studies.sitting import run_study
    from dialogue.terminal import Terminal

    terminal = Terminal()
    if not run_study(protocol, participant, out, terminal):
        terminal.notice("Paused, with everything saved. The same command goes on from here.")


def report(
    study: StudyPath,
    labels: Annotated[
        Path | None, typer.Option(help="A file or folder of labels; else STUDY/labels.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            callback=folder_to_write, help="The folder for CSV and plots; else STUDY/report."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Give what was learned, NLU accuracy, informativeness, games and the questionnaire."""
    from dialogue.studies.records import Study
    from dialogue.terminal import Terminal

    opened, terminal = Study.open(study), Terminal()

    from dialogue.studies.observations import observe
    from dialogue.studies.plots import write_plots
    from dialogue.studies.report import details, summaries

    with terminal.busy("Measuring"):
        seen = observe(opened, labels)
    tables, folder = summaries(seen), out or opened.folder / "report"
    for table in (*tables, *details(seen)):
        table.write_csv(folder)
    write_plots(seen, tables, folder)
    for table in tables:
        table.show(terminal, as_json)
    terminal.notice(f"The CSV files and plots are in {folder}.")
