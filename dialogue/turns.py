"""What the agent puts on the screen in one turn: sentences, and boards to go with them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from dialogue.evidence import Demonstration, Pieces, Question
from dialogue.questions import board_asked, subject
from games.equipment import Equipment
from games.grid import cells_of
from nlu_nlg.mrl import Meaning
from nlu_nlg.mrl.acts import Confirm, Request
from nlu_nlg.mrl.geometry import pivot_cell, point_mask
from nlu_nlg.mrl.topics import ChangePiece, Layout, Reason, RemovePiece, Rotate, Translate


@dataclass(frozen=True)
class Figure:
    """A board to draw, with a mask of cells to mark."""

    pieces: Pieces = field(default_factory=dict)
    marked: int = 0
    caption: str = ""


@dataclass(frozen=True)
class Panel:
    """Boards side by side, under a title if they need one."""

    figures: Sequence[Figure]
    title: str = ""


class Echo(str):
    """A remark that only repeats the rules just heard."""


Remark = str | Panel


@dataclass(frozen=True)
class Turn:
    """One turn of the agent's.

    Attributes:
        question: The sentence that says `meaning`.
        remarks: What comes before it: what was understood, help, the rules, boards.
        action: What the teacher asked the program to do next.
    """

    meaning: Meaning
    question: str
    remarks: tuple[Remark, ...] = ()
    action: Literal["play", "leave"] | None = None

    @property
    def mrl(self) -> str:
        return str(self.meaning)

    @property
    def text(self) -> str:
        return " ".join([*(one for one in self.remarks if isinstance(one, str)), self.question])


def blank_pieces(cells: int) -> Pieces:
    return {cell: {} for cell in cells_of(cells)}


def demonstration_figure(shown: Demonstration, marked: int = 0) -> Figure:
    return Figure(shown.pieces, marked, f"example {shown.number}")


def question_figures(question: Question, equipment: Equipment) -> list[Figure]:
    """The boards that go with a question, with the cells that it is about marked."""
    act, shown, grid = question.act, question.demonstration, equipment.grid
    board, start = board_asked(question, equipment), subject(question, equipment)
    topic = act.topic if isinstance(act, Confirm | Request) else None
    if shown is None or start is None:
        return [Figure(blank_pieces(board.cells), board.cells)] if board else []
    match topic:
        case RemovePiece(at) | ChangePiece(at) if at:
            return [demonstration_figure(shown, point_mask(grid, at))]
        case Translate() | Rotate() | Layout() if board:
            asked = Figure(blank_pieces(board.cells), board.cells, "would this win?")
            return [demonstration_figure(shown), asked]
        case Rotate(pivot):
            return [demonstration_figure(shown, 1 << pivot_cell(grid, start.cells, pivot))]
        case Reason():
            return [demonstration_figure(shown, shown.cells)]
    return [demonstration_figure(shown, start.cells)]
