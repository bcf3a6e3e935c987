"""Puts the agent's turns on a terminal."""

from collections.abc import Iterable

from dialogue.terminal import Terminal
from dialogue.turns import Panel, Remark, Turn
from games.drawing import draw_board, legend, side_by_side
from games.equipment import Equipment


def show_panel(panel: Panel, equipment: Equipment, terminal: Terminal) -> None:
    if panel.title:
        terminal.say(panel.title)
    boards = [draw_board(equipment, one.pieces, one.marked) for one in panel.figures]
    captions = [one.caption for one in panel.figures]
    terminal.show(side_by_side(boards, captions if any(captions) else None))
    pieces = [piece for one in panel.figures for piece in one.pieces.values() if piece]
    if pieces:
        terminal.show(legend(equipment, pieces))


def show_remarks(remarks: Iterable[Remark], equipment: Equipment, terminal: Terminal) -> None:
    for remark in remarks:
        if isinstance(remark, Panel):
            show_panel(remark, equipment, terminal)
        else:
            terminal.say(remark)


def show_turn(turn: Turn, equipment: Equipment, terminal: Terminal) -> None:
    show_remarks(turn.remarks, equipment, terminal)
    terminal.say(turn.question, "bold")
