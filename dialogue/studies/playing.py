"""One game of a study: the agent plays by what it learned, and the true rules referee."""

from dataclasses import replace
from random import Random

from dialogue.studies.protocol import Step
from dialogue.studies.records import Log, Moved, Played
from dialogue.table import view
from dialogue.table.game import Table
from dialogue.table.levels import Opponent
from dialogue.terminal import Terminal
from games.notation import move_help, read_move, write_move
from games.referee import Referee
from games.rulebook import Rulebook, Win


class Match(Table):
    """The usual table without hints, taking back or a choice of level. Each move is logged."""

    def __init__(self, step: Step, learned: Rulebook, log: Log, terminal: Terminal) -> None:
        super().__init__(step.condition.truth, terminal, step.condition.level, Random(), None)
        self.step, self.log, self._learned = step, log, Referee(learned)
        self._refuted: frozenset[Win] | None = None
        allowed = (self._help, self._redraw, self._resign)
        self._commands = {
            words: command if command in allowed else self._refuse
            for words, command in self._commands.items()
        }

    def run(self) -> bool:
        """Whether the game came to its end, rather than being broken off."""
        number, equipment = self.step.number, self.position.equipment
        self.begin(seat=0 if self.step.first else 1)
        for moved in self.log.every(Moved):
            if moved.game == number:
                self._go_to(self.position.after(read_move(self.position, moved.move)))
        while not self.is_over:
            before = self.position
            self._prepare_agent()
            if not self.take_turn():
                return False
            if self.position is not before and (move := self.position.last):
                self.log.add(Moved(game=number, move=write_move(equipment, move)))
        self._conclude()
        return True

    def _prepare_agent(self) -> None:
        """It drops a learned rule that holds although the game goes on."""
        learned, refuted = self._learned.rulebook, self._learned.holding(self.position)
        if refuted != self._refuted:
            self._refuted = refuted
            self.opponent = Opponent(replace(learned, wins=learned.wins - refuted))
        self.rng = Random(f"{self.step.seed}/{len(self.position.history())}")

    def _conclude(self) -> None:
        verdict = self.referee.verdict(self.position)
        seat = verdict.winner if verdict else 1 - self.seat
        self.log.add(
            Played(
                game=self.step.number,
                winner="draw" if seat is None else "participant" if seat == self.seat else "agent",
                resigned=verdict is None,
            )
        )
        if verdict:
            self.terminal.show(view.picture(self.position, self.seat, verdict))
            self.terminal.say(view.explain(self.position, verdict, self.seat), "bold")

    def _help(self) -> None:
        self.terminal.say(move_help(self.position))
        self.terminal.say("Commands: board, resign, and quit to take a break.")

    def _refuse(self) -> None:
        self.terminal.say("That is switched off in this study. Make a move, or resign.")
