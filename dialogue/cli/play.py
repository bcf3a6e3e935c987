"""`tutee play` and `tutee analyse`."""

import math
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from dialogue.cli.lines import Answer, answer_lines
from dialogue.cli.options import AsJson, Rules
from games.errors import InputError

if TYPE_CHECKING:
    from dialogue.knowledge import Knowledge


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Side(StrEnum):
    PERSON = "person"
    AGENT = "agent"


Name = Annotated[str | None, typer.Option(help="Which rulebook, if RULES holds several.")]
Seed = Annotated[int, typer.Option(help="Breaks ties between equally good moves.")]


def play(
    rules: Rules,
    level: Annotated[
        Level, typer.Option(case_sensitive=False, help="How hard the agent plays.")
    ] = Level.MEDIUM,
    first: Annotated[Side, typer.Option(case_sensitive=False, help="Who begins.")] = Side.PERSON,
    name: Name = None,
    seed: Seed = 0,
) -> None:
    """Play a game against the agent."""
    from dialogue.table import game
    from dialogue.terminal import Terminal

    known, terminal, begins = _knowledge(rules, name), Terminal(), first == Side.PERSON
    if known.lesson is None:
        game.play(known.rulebook(), terminal, level=level, seed=seed, first=begins)
        return
    from dialogue.chat import Parts, open_chat

    with open_chat(known.lesson, None, terminal, Parts()) as chat:
        chat.play(level, seed, begins)


def analyse(
    rules: Rules,
    seconds: Annotated[float, typer.Option(help="The time to spend on each game.")] = 1.0,
    name: Name = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Read a game a line from standard input, and give its status, best move and proved value.

    Moves are divided by spaces, and written as in `tutee play`. An empty line is the empty board.
    """
    if not 0 < seconds < math.inf:
        raise InputError(f"--seconds must be a number above 0, not {seconds:g}.")
    rulebook = _knowledge(rules, name).rulebook()

    from games.analysis import read_game, report, sentence
    from games.search.engine import Search

    search = Search(rulebook)

    def answer(line: str) -> Answer:
        found = report(search, read_game(search.referee, line), seconds, seed)
        return found, sentence(found)

    answer_lines(answer, {"status": "error"}, as_json)


def _knowledge(rules: str, name: str | None) -> "Knowledge":
    from dialogue.knowledge import load_knowledge
    from games.files import nearest, quoted

    rulebooks = load_knowledge(rules)
    names = [rulebook.name.lower() for rulebook in rulebooks]
    if name is None and len(rulebooks) > 1:
        raise InputError(
            f"{rules} holds {len(rulebooks)} rulebooks. Choose one, as in --name {names[0]}."
        )
    if name is not None and name.lower() not in names:
        raise InputError(f"{rules} has no rulebook {quoted(name)}.{nearest(name, names)}")
    return rulebooks[names.index(name.lower()) if name else 0]
