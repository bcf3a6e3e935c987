"""The terminal chat: a lesson that is saved after every turn, with games in between."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from dialogue import library
from dialogue.evidence import Question
from dialogue.lesson import Lesson
from dialogue.preloading import BackgroundNLU
from dialogue.screen import show_panel, show_remarks, show_turn
from dialogue.table_talk import TableTeacher
from dialogue.terminal import Terminal
from dialogue.turns import Figure, Panel, Turn
from games.equipment import Equipment
from games.errors import InputError
from games.rulebook import Rulebook
from nlu_nlg.mrl import Meaning, Signal
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.mrl.descriptions import Description, Piece
from nlu_nlg.summary.claims import claims_for


@dataclass(frozen=True)
class Parts:
    """The options that choose an agent's parts. None is the default, or what a lesson has."""

    agent: str | None = None
    policy: str | None = None
    nlu: str | None = None
    nlg: str = "default"


class Chat:
    """One person's lesson, kept in the file `path`.

    Args:
        on_reply: Called after each reply, with what was typed.

    Attributes:
        keeps_empty: Whether to make the file before any question is answered.
    """

    def __init__(
        self,
        lesson: Lesson,
        path: Path,
        terminal: Terminal,
        on_reply: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.lesson, self.path, self.terminal, self.on_reply = lesson, path, terminal, on_reply
        self.keeps_empty, self._games = True, 0

    def save(self) -> None:
        lesson = self.lesson
        if self.keeps_empty or lesson.notebook.steps or self.path.exists() or lesson.turns:
            lesson.save(self.path)

    def start_from(self, base: Rulebook) -> None:
        """Make the lesson a variant of other rules."""
        said = self.lesson.correct(Meaning(claims_for(base)), f"Like {base.name}.")
        show_remarks(said, base.equipment, self.terminal)
        self.lesson.proceed(Question(Signal.CORRECTION))

    def run(self, plays: bool = True) -> None:
        """Talk until either side leaves. Without `plays`, the lesson's end is the chat's."""
        lesson, terminal = self.lesson, self.terminal
        self.save()
        if not lesson.notebook.steps:
            show_panel(Panel([Figure()]), lesson.equipment, terminal)
        turn = lesson.turn
        show_turn(turn, lesson.equipment, terminal)
        if isinstance(lesson.nlu, BackgroundNLU):
            lesson.nlu.start()
        while (line := terminal.ask()) is not None:
            turn = self._show_by_hand() if line.strip().lower() == "/show" else lesson.hear(line)
            self.save()
            self.on_reply(line)
            if lesson.finished and not plays:
                show_remarks(turn.remarks, lesson.equipment, terminal)
                return
            if turn.action == "play" and plays:
                turn = self._break_for_a_game(turn)
            show_turn(turn, lesson.equipment, terminal)
            if turn.action == "leave":
                return

    def play(self, level: str = "medium", seed: int = 0, first: bool = True) -> None:
        """Play by what was learned. Corrections go into the lesson."""
        from dialogue.table import game

        if isinstance(self.lesson.nlu, BackgroundNLU) and self.terminal.interactive:
            self.lesson.nlu.start()
        teacher = TableTeacher(self.lesson, self.terminal, self.save)
        rulebook = self.lesson.rulebook()
        game.play(rulebook, self.terminal, level=level, seed=seed, first=first, teacher=teacher)

    def _break_for_a_game(self, turn: Turn) -> Turn:
        lesson = self.lesson
        if not lesson.rulebook().wins:
            return Turn(turn.meaning, turn.question, ("I need one way to win before I can play.",))
        learned = len(lesson.notebook.steps)
        self._games += 1
        self.play(seed=lesson.seed + self._games)
        if lesson.finished:
            return Turn(turn.meaning, "Thanks for the game! Shall we play another?")
        self.terminal.say("Back to the lesson.")
        if len(lesson.notebook.steps) > learned:
            turn = lesson.proceed()
            self.save()
        boards = (remark for remark in turn.remarks if isinstance(remark, Panel))
        return Turn(turn.meaning, turn.question, tuple(boards))

    def _show_by_hand(self) -> Turn:
        lesson = self.lesson
        if not (placed := self.terminal.pick_board(lesson.equipment)):
            return lesson.hear("")
        name = lesson.equipment.grid.name
        pieces = tuple(Piece(name(cell), tuple(placed[cell].values())) for cell in sorted(placed))
        try:
            said = lesson.correct(Meaning.of(Claim("Win", Description(pieces=pieces))), "/show")
        except InputError as error:
            self.terminal.say(str(error))
            return lesson.hear("")
        show_remarks(said, lesson.equipment, self.terminal)
        return lesson.proceed()


@contextmanager
def open_chat(
    path: Path, equipment: Equipment | None, terminal: Terminal, parts: Parts, seed: int = 0
) -> Iterator[Chat]:
    """The chat for a file: the lesson in it goes on, or a new one on `equipment` begins."""
    with library.locked(path):
        options: dict[str, Any] = {
            "policy": parts.policy,
            "nlu": BackgroundNLU(parts.nlu, parts.nlg, terminal),
            "nlg": parts.nlg,
            "last_game": partial(library.last_game, besides=path),
        }
        if library.holds_a_lesson(path):
            lesson = Lesson.open(path, **options)
            _check_matches(lesson, path, equipment, parts.agent)
        else:
            agent = parts.agent or "default"
            lesson = Lesson(equipment or "quarto", seed, agent=agent, name=path.stem, **options)
        yield Chat(lesson, path, terminal)


def _check_matches(
    lesson: Lesson, path: Path, equipment: Equipment | None, agent: str | None
) -> None:
    if equipment and equipment != lesson.equipment:
        held = lesson.equipment.name
        other = f"another {held}" if held == equipment.name else f"{held}, not {equipment.name}"
        raise InputError(f"{path} holds a lesson on {other}. Save this one to another file.")
    if agent and agent != lesson.agent.name:
        raise InputError(f"{path} is a lesson of the {lesson.agent.name} agent, not of {agent}.")
