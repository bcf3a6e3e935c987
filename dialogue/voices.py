"""Gives a simulated partner English, in phrasings that no shipped model was trained on."""

from dialogue.evidence import Question
from dialogue.lesson import Lesson
from dialogue.partners import NO, UNKNOWN, YES
from dialogue.protocols import Partner
from games.errors import InputError
from nlu_nlg.generation.phrasebook import Phrasebook, Split
from nlu_nlg.mrl import Meaning, Signal
from nlu_nlg.mrl.acts import Clarify, Conflict, Inform


class Voice:
    """Says a partner's answers, and clears up the agent's doubts about them as a person would."""

    def __init__(self, partner: Partner, tells_all: bool, split: Split = "test") -> None:
        self._tells_all = tells_all
        self._partner, self._phrasebook = partner, Phrasebook(split)
        self._question: Question | None = None
        self._meant: Meaning | None = None
        self._steps = -1

    def reply(self, lesson: Lesson) -> str:
        """The reply to the lesson's latest turn."""
        notebook, asked = lesson.notebook, lesson.turn.meaning
        act, question = asked.acts[-1], notebook.question
        assert question
        if self._meant and isinstance(act, Clarify):
            return self._say(YES if self._teaches_the_same(act.guess, lesson) else NO, lesson)[0]
        if isinstance(act, Conflict):
            return self._say(YES, lesson)[0]
        # A reply that was not understood is put in other words, and not drawn afresh.
        is_open = question == self._question and len(notebook.steps) == self._steps
        if not (self._meant and (is_open or act is Signal.CORRECTION)):
            self._meant = self._partner.answer(question)
            if self._meant == Meaning.of(Inform()) and not self._tells_all:
                # To say "nowhere" would be a lie from one who leaves things out.
                self._meant = UNKNOWN
        self._question, self._steps = question, len(notebook.steps)
        text, self._meant = self._say(self._meant, lesson)
        return text

    def _say(self, meaning: Meaning, lesson: Lesson) -> tuple[str, Meaning]:
        scene = lesson.notebook.scene(lesson.notebook.question)
        variant = lesson.seed + lesson.turns
        said = self._phrasebook.reply(meaning, scene, lesson.turn.meaning, variant)
        return said.text, said.meaning

    def _teaches_the_same(self, guess: Meaning, lesson: Lesson) -> bool:
        assert self._meant
        try:
            return lesson.notebook.read(guess) == lesson.notebook.read(self._meant)
        except InputError:
            return False
