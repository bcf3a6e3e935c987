"""One dialogue of a study: the usual chat, with each turn logged."""

from time import monotonic
from typing import Any

from dialogue.chat import Chat
from dialogue.language import ask_below, best_reading
from dialogue.lesson import Lesson
from dialogue.studies.protocol import Step
from dialogue.studies.records import Exchange, Learned, Log
from dialogue.terminal import Terminal
from games.equipment import Equipment
from games.errors import InputError
from nlu_nlg.generation.scenes import scene_fields
from nlu_nlg.mrl import parse
from nlu_nlg.protocols import NLU, Reading


class _Witness:
    """Passes replies to an NLU, and remembers the last reading. `logged` stands in for the next."""

    def __init__(self, nlu: NLU) -> None:
        self._nlu = nlu
        self.ask_below = ask_below(nlu)
        self.logged: Reading | None = None
        self.last: tuple[Reading, float] | None = None

    def understand(
        self, say: str, question: str, equipment: Equipment | None = None
    ) -> list[Reading]:
        if self.logged:
            return [self.logged]
        heard = monotonic()
        self.last = best_reading(self._nlu, say, question, equipment), heard
        return [self.last[0]]


class Teaching:
    """Takes a dialogue up where its log stops. `parts` are the `Lesson`'s agent, NLU and NLG."""

    def __init__(self, step: Step, log: Log, terminal: Terminal, parts: dict[str, Any]) -> None:
        self.step, self.log, self.terminal = step, log, terminal
        self._witness = _Witness(parts["nlu"])
        options: dict[str, Any] = parts | {"nlu": self._witness, "turns": step.condition.turns}
        self.lesson = Lesson(step.condition.truth.equipment, step.seed, **options)
        for exchange in log.every(Exchange):
            if exchange.dialogue == step.number:
                self._replay(exchange)
        self._await_reply()

    def run(self) -> bool:
        """Whether the dialogue came to its end, rather than being broken off."""
        lesson = self.lesson
        chat = Chat(lesson, self.log.lesson_path(self.step.number), self.terminal, self._note)
        if not lesson.finished:
            chat.run(plays=False)
        if lesson.finished:
            self.log.add(Learned(dialogue=self.step.number, rulebook=lesson.rulebook().as_dict()))
        return lesson.finished

    def _replay(self, exchange: Exchange) -> None:
        """The lesson file would lose an open clarification."""
        lesson, meaning = self.lesson, parse(exchange.mrl)
        if lesson.turn.mrl != exchange.asked:
            raise InputError(
                f"{self.log.path}: this agent does not ask what was asked in turn "
                f"{exchange.turn}. Go on with the Tutee that the study began with."
            )
        if exchange.source == "board":
            lesson.correct(meaning, exchange.say)
            lesson.proceed()
        else:
            self._witness.logged = Reading(meaning, exchange.confidence, exchange.detail)
            lesson.hear(exchange.say)
            self._witness.logged = None

    def _await_reply(self) -> None:
        notebook = self.lesson.notebook
        self._turn, self._scene = self.lesson.turn, notebook.scene(notebook.question)
        self._entries, self._since, self._witness.last = len(notebook.entries), monotonic(), None

    def _note(self, line: str) -> None:
        entries = self.lesson.notebook.entries
        if len(entries) == self._entries:
            return  # An empty or refused line: the question stands.
        reply, read = entries[self._entries], self._witness.last
        reading, heard = read or (Reading(parse(reply.mrl), 1.0), monotonic())
        by_hand = line.strip().lower() == "/show"
        exchange = Exchange(
            dialogue=self.step.number,
            turn=len(self.log.every(Exchange)) + 1,
            entry=self._entries,
            seconds=round(heard - self._since, 2),
            question=self._turn.question,
            asked=self._turn.mrl,
            scene=scene_fields(self._scene),
            say=line.strip(),
            source="nlu" if read else "board" if by_hand else "command",
            mrl=str(reading.meaning),
            confidence=min(max(float(reading.confidence), 0.0), 1.0),
            detail=float(reading.detail),
        )
        self.log.add(exchange)
        if self.lesson.turn.action == "play" and not self.lesson.finished:
            self.terminal.say("Let's finish the lesson first.")
        self._await_reply()
