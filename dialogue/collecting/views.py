"""Shows a corpus row to somebody who need not know the MRL: as boards and a fixed sentence."""

from contextlib import suppress
from dataclasses import replace

from rich.table import Column, Table
from rich.text import Text

from dialogue.evidence import Demonstration, Question
from dialogue.questions import agreement
from dialogue.screen import show_panel
from dialogue.terminal import Terminal, harmless
from dialogue.turns import Figure, Panel, question_figures
from games.equipment import Equipment
from games.errors import InputError
from games.grid import cells_of
from nlu_nlg.corpus import Row
from nlu_nlg.generation.plain import PlainNLG
from nlu_nlg.generation.scenes import scene_of
from nlu_nlg.mrl import Meaning, Signal, parse
from nlu_nlg.mrl.acts import Claim, Clarify, ReadBack
from nlu_nlg.mrl.grounding import Context, select
from nlu_nlg.protocols import Scene

_MOST_BOARDS = 4
_TITLE_WIDTH = 10


def is_agents(row: Row) -> bool:
    return str(row.fields.get("speaker")).lower() == "agent"


def gloss(meaning: Meaning, row: Row) -> str:
    """What a meaning says in the row's scene, in stiff but exact English."""
    if is_agents(row) or Signal.START not in meaning:
        return PlainNLG().say(meaning, scene_of(row))
    rest = Meaning(tuple(act for act in meaning.acts if act is not Signal.START))
    return f"Hello, go ahead. {gloss(rest, row)}".strip()


def show_line(title: str, text: str, terminal: Terminal, style: str = "") -> None:
    """Text that wraps clear of the title on its left."""
    grid = Table.grid(Column(width=_TITLE_WIDTH), Column(overflow="fold"))
    grid.add_row(title, Text(harmless(text), style))
    terminal.show(grid)


def show_meaning(title: str, meaning: Meaning, row: Row, terminal: Terminal) -> None:
    show_line(title, gloss(meaning, row), terminal, "bold")
    show_line("", str(meaning), terminal, "dim")


def show_context(row: Row, terminal: Terminal, with_reply: bool = True) -> None:
    """Show the boards in view and the turn before. `with_reply` adds the cells that it names."""
    scene, meaning = scene_of(row), parse(row.mrl)
    if equipment := scene.equipment:
        asked = meaning if is_agents(row) else parse(row.fields.get("asked") or "Same")
        figures = _asked_about(asked, scene, equipment)
        if with_reply:
            figures += _named(meaning, scene, equipment)
        show_panel(Panel(figures or [Figure()]), equipment, terminal)
    if row.question:
        show_line("Teacher:" if is_agents(row) else "Agent:", row.question, terminal)


def _asked_about(asked: Meaning, scene: Scene, equipment: Equipment) -> list[Figure]:
    shared = agreement(scene.pieces, scene.cells, equipment.properties)
    shown = Demonstration(0, scene.cells, shared, False, scene.pieces) if scene.cells else None
    try:
        figures = question_figures(Question(asked.acts[-1], shown), equipment)
    except InputError:
        return []
    # A row does not say which demonstration it holds.
    return [replace(one, caption=one.caption.replace("example 0", "the win")) for one in figures]


def _named(meaning: Meaning, scene: Scene, equipment: Equipment) -> list[Figure]:
    """A board for each placement that the claims name, unless there are many."""
    if clarify := meaning.first(Clarify):
        meaning = clarify.guess
    read_back = meaning.first(ReadBack)
    figures = []
    for claim in read_back.claims if read_back else meaning.every(Claim):
        about, grid = claim.about, equipment.grid
        caption = {"NoWin": "no win", "Lose": "loses", "Ask": "wins?"}.get(claim.verb, "wins")
        with suppress(InputError):
            known = {grid.cell(piece.cell): piece.values for piece in about.pieces}
            found = select(about, Context(equipment, scene.cells or None))
            for mask in sorted({mask for one in found for mask in one.placements or ()}):
                values = {cell: (*about.alike, *known.get(cell, ())) for cell in cells_of(mask)}
                pieces = {
                    cell: {name: value for value in some if (name := equipment.property_of(value))}
                    for cell, some in values.items()
                }
                figures.append(Figure(pieces, mask, caption))
    return figures if len(figures) <= _MOST_BOARDS else []
