"""A game between the person and the agent, during which the person may correct the rules."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from random import Random
from typing import Protocol

from dialogue.accounts import rules_account
from dialogue.knowledge import given
from dialogue.screen import show_remarks
from dialogue.table import view
from dialogue.table.levels import LEVELS, Opponent, checked_level
from dialogue.table.pointers import CellPointer, ListPointer
from dialogue.terminal import MAX_LINE, Pointer, Terminal
from games.errors import AmbiguousMoveError, IllegalMoveError, InputError, UnreadableMoveError
from games.grid import cells_of
from games.notation import fitting_moves, move_help, read_move, write_move
from games.position import Move, Position
from games.referee import Referee
from games.rulebook import Rulebook, Win
from games.search.warmup import warm_up
from nlu_nlg.mrl import Signal
from nlu_nlg.summary.wording import listed

_COURTESY = re.compile(r"^((ok|okay|please|let's|lets|can i|can we|can you|could you) )+| please$")
_QUIT = re.compile(
    r"q|quit|exit|stop( playing)?|done|(good)?bye|leave|enough"
    r"|(go )?back to (the )?(lesson|teaching)"
)
_DECLINE = re.compile(r"no( thanks)?|n")
_CLAIM = re.compile(
    r"\b(i|you)(?:['’]ve)?(?: (?:have|just|already|actually))* (?:won|win|lost|lose)\b"
)
_OUTLOOKS = {
    "win": " That wins, if you go on correctly.",
    "draw": " With the best play on both sides it is a draw.",
    "loss": " With my best play you lose anyway.",
}


class Teacher(Protocol):
    """Learns from what the person says at the table, and does the replying itself."""

    def hear(
        self,
        text: str,
        board: Mapping[int, Mapping[str, str]],
        last_cell: int | None,
        claimed: Win | None,
    ) -> Rulebook | Signal | None:
        """The corrected rulebook, a request for the table, or None if the line was neither.

        Args:
            text: A line that is neither a move nor a command of the table.
            board: The visible pieces just after the move that the line is about: the agent's
                last for "you won", the person's for "I won", and otherwise the move that ended
                the game or, while it goes on, the person's last.
            last_cell: Where that move put a piece; None if there was no such move.
            claimed: The rule by which that move ended the game, if it did.
        """

    def retract(self, text: str) -> Rulebook | None:
        """The rulebook without what the last line taught, or None if it taught nothing."""


def play(
    rulebook: Rulebook,
    terminal: Terminal,
    *,
    level: str = "medium",
    seed: int = 0,
    first: bool = True,
    teacher: Teacher | None = None,
) -> Rulebook:
    """Play until the person leaves, and return the rulebook with their corrections.

    `first` says whether the person begins. Each further game swaps the sides.
    """
    table = Table(rulebook, terminal, checked_level(level), Random(seed), teacher)
    warm_up()
    try:
        table.begin(seat=0 if first else 1)
        while table.take_turn():
            pass
    except KeyboardInterrupt:
        terminal.say("")
    return table.referee.rulebook


class Table:
    """A game in progress, and the commands that the person may give during it."""

    def __init__(
        self,
        rulebook: Rulebook,
        terminal: Terminal,
        level: str,
        rng: Random,
        teacher: Teacher | None,
    ) -> None:
        self.terminal, self.level, self.rng, self.teacher = terminal, level, rng, teacher
        self.referee, self.opponent = Referee(rulebook), Opponent(rulebook)
        self.position, self.seat = Position.start(rulebook.equipment), 0
        self._resigned = self._leaving = False
        # Whether the person has spoken to the teacher since they last moved.
        self._spoke = False
        self._options: list[Move] = []
        self._shown: Position | None = None
        levels = "|".join(LEVELS)
        self._commands: dict[str, Callable[[], None]] = {
            r"u|undo( that| my (last )?move)?|(go )?back|take[ -]?(it |that )?back": self._undo,
            r"((give me|have|get) )?(an? )?hint|what should i (do|play)": self._hint,
            r"help|\?|commands": self._help,
            r"(show )?(me )?(the )?board": self._redraw,
            r"(show )?(me )?(the )?rules": self._tell_rules,
            r"(i )?(resign|give up)": self._resign,
            r"(play )?again|new( game)?|rematch|restart|another( game)?": self._again,
            rf"level(?! ({levels})$)( \w+)?": self._tell_level,
        } | {rf"(level )?{name}": partial(self._set_level, name) for name in LEVELS}

    @property
    def is_over(self) -> bool:
        return self._resigned or self.referee.verdict(self.position) is not None

    def begin(self, seat: int) -> None:
        rulebook = self.referee.rulebook
        self.seat, self._spoke = seat, False
        self._go_to(Position.start(rulebook.equipment))
        self.terminal.say(
            f"Let's play {rulebook.name}, at the {self.level} level. "
            f"{view.introduction(rulebook.equipment, seat)}"
        )
        if not rulebook.wins:
            self.terminal.say("I know no way to win yet, so I will be playing blind.")
        self.terminal.say("Type help for the moves and commands, or quit to stop.", "dim")

    def take_turn(self) -> bool:
        """One action by whoever is to act. False once the person leaves."""
        if not self.is_over and self.position.player != self.seat:
            with self.terminal.busy("Thinking"):
                move = self.opponent.choose(self.position, self.level, self.rng)
            self.terminal.say(f"I {view.describe_move(self.position.equipment, move, 'you')}.")
            self._go_to(self.position.after(move))
            return True
        line = self._ask()
        if line is None:
            return False
        if len(line) > MAX_LINE:
            self.terminal.say(f"That line is over the limit of {MAX_LINE:,} characters.")
            return True
        # The chat's commands begin with a slash, and people keep the habit.
        words = " ".join(line.lower().replace("’", "'").split()).removeprefix("/")
        words = _COURTESY.sub("", words.rstrip(".!?")) or words
        if _QUIT.fullmatch(words) or (self.is_over and _DECLINE.fullmatch(words)):
            return False
        if self.is_over and words in ("y", "yes", "sure", "ok"):
            words = "again"
        for pattern, command in self._commands.items():
            if re.fullmatch(pattern, words):
                command()
                return True
        if words:
            self._hear(line)
        return not self._leaving

    def _ask(self) -> str | None:
        position, is_new = self.position, self._shown is not self.position
        self._shown = position
        if self.is_over:
            if is_new and (verdict := self.referee.verdict(position)):
                self.terminal.show(view.picture(position, self.seat, verdict))
                self.terminal.say(view.explain(position, verdict, self.seat), "bold")
            return self.terminal.ask("again, undo or quit> ")
        prompt = "pick a piece for me> " if position.picking else "your move> "
        # A screen needs the board at each prompt for the cursor; a pipe only when it changes.
        return self.terminal.ask(
            prompt, self._pointer() if is_new or self.terminal.interactive else None
        )

    def _pointer(self) -> Pointer:
        position, equipment = self.position, self.position.equipment
        if options := self._options or (position.moves() if position.picking else []):
            texts = [write_move(equipment, move) for move in options]
            return ListPointer(view.picture(position, self.seat), texts)
        grid, placed = equipment.grid, view.last_placement(position, self.seat)
        centre = grid.index(grid.columns // 2, grid.rows // 2)
        return CellPointer(
            grid,
            partial(view.picture, position, self.seat, None),
            start=(placed.last.cell or 0) if placed and placed.last else centre,
            landings=cells_of(position.landings()) if equipment.gravity else (),
        )

    def _hear(self, line: str) -> None:
        self._options = []
        if self.is_over:
            if not self._teach(line):
                self.terminal.say("The game is over. Type again, undo or quit.")
            return
        try:
            self._go_to(self.position.after(read_move(self.position, line)))
            self._spoke = False
        except AmbiguousMoveError as error:
            self._options = fitting_moves(self.position, line)
            keys = ", or pick it with the arrow keys" if self.terminal.interactive else ""
            self.terminal.say(f"{error} Type the one you mean{keys}.")
        except IllegalMoveError as error:
            self.terminal.say(str(error))
        except UnreadableMoveError as error:
            if not self._teach(line):
                self.terminal.say(str(error))

    def _teach(self, line: str) -> bool:
        """Pass a line to the teacher, and say whether that dealt with it."""
        if self.teacher is None:
            return False
        player = None if self.referee.verdict(self.position) else self.seat
        if claim := _CLAIM.search(line.lower()):
            player = self.seat if claim[1] == "i" else 1 - self.seat
        moment = view.last_placement(self.position, player) or self.position
        verdict = self.referee.verdict(moment)
        mine = moment.last and moment.previous and player in (None, moment.previous.player)
        last_cell = moment.last.cell if moment.last and mine else None
        try:
            heard = self.teacher.hear(line, moment.pieces(), last_cell, verdict and verdict.rule)
        except InputError as error:
            self.terminal.say(str(error))
            return True
        match heard:
            case Rulebook():
                self._spoke = True
                self._play_by(heard)
            case Signal.FINISH:
                self._leaving = True
            case Signal.UNDO:
                self._undo()
            case Signal.HELP:
                self._help()
            case Signal.PLAY if self.is_over:
                self._again()
            case _:
                return False
        return True

    def _play_by(self, rulebook: Rulebook) -> None:
        was_over = self.referee.verdict(self.position)
        self.referee, self.opponent = Referee(rulebook), Opponent(rulebook)
        self._go_to(self.referee.judged_again(self.position))
        if was_over and not self.is_over:
            self.terminal.say("Then the game goes on.")

    def _go_to(self, position: Position) -> None:
        self.position, self._resigned, self._options, self._shown = position, False, [], None

    def _undo(self) -> None:
        turns = [moment for moment in self.position.history()[:-1] if moment.player == self.seat]
        if self._resigned:
            self._go_to(self.position)
        elif self._spoke and self.teacher and (rulebook := self.teacher.retract("undo")):
            self._play_by(rulebook)
        elif turns:
            self.terminal.say("Taken back.")
            self._go_to(turns[-1])
        else:
            self.terminal.say("There is no move of yours to take back.")

    def _hint(self) -> None:
        if self.is_over:
            self.terminal.say("The game is over. Type undo to go back into it.")
            return
        with self.terminal.busy("Thinking"):
            analysis = self.opponent.hint(self.position)
        advice = view.describe_move(self.position.equipment, analysis.best, "me")
        self.terminal.say(f"You could {advice}.{_OUTLOOKS.get(analysis.value, '')}")

    def _help(self) -> None:
        if not self.is_over:
            keys = " Or use the arrow keys, then Enter." if self.terminal.interactive else ""
            self.terminal.say(move_help(self.position) + keys)
        commands = ("hint", "undo", "board", "rules", *LEVELS, "resign", "again", "quit")
        self.terminal.say(f"Commands: {', '.join(commands)}.")
        if self.teacher:
            self.terminal.say('If I get a rule wrong, say "I just won" or "that\'s not a win".')

    def _tell_rules(self) -> None:
        rulebook = self.referee.rulebook
        show_remarks(rules_account(given(rulebook)), rulebook.equipment, self.terminal)

    def _redraw(self) -> None:
        self._shown = None

    def _resign(self) -> None:
        self.terminal.say("The game is over." if self.is_over else "I win: you resigned.", "bold")
        self._resigned = not self.referee.verdict(self.position)

    def _again(self) -> None:
        self.begin(1 - self.seat)

    def _tell_level(self) -> None:
        self.terminal.say(f"I am playing {self.level}. Type {listed(LEVELS, 'or')}.")

    def _set_level(self, level: str) -> None:
        self.level = level
        self.terminal.say(f"I will play at the {level} level.")
