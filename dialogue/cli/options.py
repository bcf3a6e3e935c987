"""The arguments and options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

from games.errors import InputError

Rules = Annotated[str, typer.Argument(help="A lesson, a rulebook, or the name of a standard game.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one object a line.")]
Policy = Annotated[
    str | None,
    typer.Option(help="trained, greedy, demonstrations, random, a folder or module:factory."),
]
Nlg = Annotated[str, typer.Option(help="default, plain, a trained folder or module:factory.")]


def _writable(path: Path | None, folder: bool) -> Path | None:
    """Refuse a place that cannot be written to, before the work that would go there."""
    if path is None:
        return None
    there = next(one for one in (path, *path.absolute().parents) if one.exists())
    if there.is_dir() != (folder or there != path):
        kinds = ("a folder", "a file") if there.is_dir() else ("a file", "a folder")
        subject = "it" if there == path else there.name
        raise InputError(f"Cannot write to {path}: {subject} is {kinds[0]}, not {kinds[1]}.")
    if not os.access(there, os.W_OK):
        raise InputError(f"Cannot write to {path}: permission denied.")
    return path


def folder_to_write(path: Path | None) -> Path | None:
    return _writable(path, folder=True)


def file_to_write(path: Path | None) -> Path | None:
    return _writable(path, folder=False)


ModelFolder = Annotated[
    Path, typer.Option(callback=folder_to_write, help="The folder to save the model in.")
]
Patience = Annotated[
    int, typer.Option(min=1, help="Stop after this many epochs without a better dev score.")
]
Minutes = Annotated[
    float | None, typer.Option(min=0.01, help="Pause after this long; run again to go on.")
]
Attention = Annotated[
    Path | None,
    typer.Option(
        callback=file_to_write, help="Plot attention for a few rows into this image file."
    ),
]
