"""The arguments and options that several commands share."""

from typing import Annotated

import typer

Rules = Annotated[str, typer.Argument(help="A lesson, a rulebook, or the name of a standard game.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one object a line.")]
Policy = Annotated[
    str | None,
    typer.Option(help="trained, greedy, demonstrations, random, a folder or module:factory."),
]
Nlg = Annotated[str, typer.Option(help="default, plain, a trained folder or module:factory.")]
