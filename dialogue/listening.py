"""Decides what to do with a reply: learn from it, carry out a request, or ask what was meant."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from dialogue import accounts, amendments, conflicts, explanations, phrases
from dialogue.evidence import Listed, Observation, Shown
from dialogue.notebook import Notebook, Step
from dialogue.transcript import Entry, Stance
from dialogue.turns import Echo, Panel, Remark, demonstration_figure
from games.equipment import Equipment
from games.errors import InputError
from games.files import quoted
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import Meaning, Signal
from nlu_nlg.mrl.acts import Act, Ambiguous, Claim, Clarify, Conflict, ReadBack, Unsupported
from nlu_nlg.mrl.descriptions import Description
from nlu_nlg.mrl.grounding import Incomplete
from nlu_nlg.protocols import Reading
from nlu_nlg.summary import wording

# Under this, what follows the act is more likely garbled than not worth reading back.
DETAIL_FLOOR = 0.2

_YES_OR_NO = (Signal.AFFIRM, Signal.NEGATE)
# A wrong guess at one of these teaches nothing and loses nothing.
_HARMLESS = {"Other", "Help", "Repeat", "ShowRules", "Why", "Moves", "Start", "Ask"}


def _is_harmless(meaning: Meaning) -> bool:
    return meaning.act in _HARMLESS and not meaning.statements


@dataclass
class Response:
    """What the agent does next.

    Attributes:
        follow_up: A question about the reply itself, or the one that the reply calls for.
        moves_on: The question is answered, so the policy picks the next.
    """

    remarks: list[Remark] = field(default_factory=list)
    follow_up: Act | None = None
    moves_on: bool = False
    action: Literal["play", "leave"] | None = None


@dataclass(frozen=True)
class _Held:
    """A reply that is set aside until the agent's follow-up is answered."""

    follow_up: Act
    reading: Reading


class Listener:
    """Writes the teacher's side of a notebook.

    Args:
        last_game: Gives the rules that "like my last game" means.
    """

    def __init__(
        self, notebook: Notebook, last_game: Callable[[Equipment], Rulebook | None]
    ) -> None:
        self.notebook, self.last_game = notebook, last_game
        self._held: _Held | None = None
        self._heard: Entry | None = None
        self._response = Response()
        # The grounds of the last verdict, for as long as a "why?" would be about it.
        self._grounds: str | None = None

    def hear(self, text: str, reading: Reading, ask_below: float | None) -> Response:
        """Deal with one reply. With `ask_below` None it is taken as it stands, never queried."""
        meaning, confidence = reading.meaning, min(max(float(reading.confidence), 0.0), 1.0)
        self._heard = Entry(speaker="teacher", text=text, mrl=str(meaning), confidence=confidence)
        self._response, held, self._held = Response(), self._held, None
        reading = reading._replace(confidence=confidence)
        self._grounds = self._grounds if meaning.acts == (Signal.WHY,) else None
        if ask_below is None:
            self._act_on(reading, careful=False)
        elif held and held.follow_up is Signal.WHERE and text.isdecimal() and len(text) < 3:
            length = Meaning.of(Claim("Win", Description(lengths=(int(text),))))
            self._follow(held, Reading(length, 1.0), ask_below)
        elif held:
            self._follow(held, reading, ask_below)
        else:
            self._weigh(reading, ask_below)
        self._note()
        return self._response

    def set_aside(self, text: str, meaning: Meaning) -> list[Remark]:
        """Learn from something that answers no question, and say what was understood."""
        self._heard = Entry(speaker="teacher", text=text, mrl=str(meaning))
        self._response, self._held = Response(), None
        self._grounds = self._grounds if meaning.acts == (Signal.WHY,) else None
        if meaning.statements:
            self._learn(self._in_context(meaning, None), 1.0, "overrules", aside=True)
        elif Signal.UNDO in meaning:
            self._undo()
        for act in meaning.acts:
            self._serve(act, None)
        return self._response.remarks

    def _in_context(self, meaning: Meaning, asked: Act | None) -> Meaning:
        if not meaning.first(Claim):
            return meaning
        is_review = isinstance(asked, ReadBack)
        if is_review and Signal.AFFIRM in meaning:
            # "Yes, and the corners, that's it" adds to what was just agreed.
            meaning = Meaning(tuple(act for act in meaning.acts if act is not Signal.ONLY))
        corrects = asked is Signal.CORRECTION or Signal.ONLY in meaning
        corrects |= Signal.NEGATE in meaning and (is_review or asked is None)
        earlier = [step.meaning for step in self.notebook.steps]
        return amendments.in_context(meaning, self.notebook.manager.rulebook(), earlier, corrects)

    def _note(self, **learned: object) -> None:
        """Write the reply into the transcript, once."""
        if self._heard:
            self.notebook.note(self._heard.model_copy(update=learned))
            self._heard = None

    def _say(self, *remarks: Remark) -> None:
        self._response.remarks += remarks

    def _hold(self, follow_up: Act, reading: Reading) -> None:
        self._held, self._response.follow_up = _Held(follow_up, reading), follow_up

    def _weigh(self, reading: Reading, ask_below: float) -> None:
        meaning = reading.meaning
        garbled = reading.detail < DETAIL_FLOOR and len(meaning.every(Claim)) > 0
        if garbled and meaning.acts[0] in _YES_OR_NO:
            self._say("I didn't follow the rest of that, so tell me again if it was a rule.")
            reading, garbled = reading._replace(meaning=Meaning(meaning.acts[:1])), False
        unsure = reading.confidence < ask_below or garbled
        if meaning.first(Ambiguous) or (unsure and not _is_harmless(meaning)):
            guess = amendments.disambiguated(reading.meaning)
            self._hold(Clarify(guess), Reading(guess, 1.0))
        elif unsure:
            self._act_on(reading._replace(meaning=Meaning(meaning.acts[:1])))
        else:
            self._act_on(reading)

    def _follow(self, held: _Held, reading: Reading, ask_below: float) -> None:
        """Take the answer to a follow-up. Anything else is a fresh reply to the open question."""
        meaning, first = reading.meaning, reading.meaning.acts[0]
        whole = held.reading._replace(meaning=Meaning(held.reading.meaning.acts + meaning.acts[1:]))
        if _is_harmless(meaning):
            self._act_on(reading._replace(meaning=Meaning.of(first)), held=held)
            self._hold(held.follow_up, held.reading)
        elif first is Signal.UNDO and (fix := meaning.every(Claim)):
            mended = amendments.reworded(held.reading.meaning, fix)
            self._weigh(reading._replace(meaning=mended), ask_below)
        elif first is Signal.UNDO:
            self._say(phrases.UNDONE)
        elif held.follow_up is Signal.WHERE and meaning.first(Claim) is not None:
            completed = amendments.completed(held.reading.meaning, meaning)
            self._weigh(reading._replace(meaning=completed), ask_below)
            if not (self._response.moves_on or self._held):
                self._hold(held.follow_up, held.reading)
        elif first not in (*_YES_OR_NO, Signal.UNKNOWN):
            self._weigh(reading, ask_below)
        elif reading.confidence < ask_below or held.follow_up is Signal.WHERE:
            self._say("Sorry, I didn't follow. Let's try that again.")
        elif isinstance(held.follow_up, Conflict):
            stance: Stance = "overrules" if first is Signal.AFFIRM else "yields"
            self._act_on(whole, stance=stance)
        elif first is Signal.AFFIRM:
            self._act_on(whole)
        elif claims := meaning.every(Claim):
            self._weigh(reading._replace(meaning=Meaning(tuple(claims))), ask_below)
        else:
            self._say("Sorry, I misread you. Could you put it another way?")

    def _act_on(
        self,
        reading: Reading,
        careful: bool = True,
        stance: Stance | None = None,
        held: _Held | None = None,
    ) -> None:
        meaning = reading.meaning
        if Signal.UNDO in meaning and meaning.statements:
            meaning = self._mended(meaning)
            reading = reading._replace(meaning=meaning)
        try:
            if Signal.UNDO in meaning:
                self._undo()
            elif Signal.LIKE not in meaning or not self._copy_last_game(meaning):
                self._take(reading, careful, stance)
        except Incomplete as error:
            self._say(str(error))
            self._hold(Signal.WHERE, reading)
        except InputError as error:
            self._say(str(error))
        # Both would ask for a win, which this message has just given.
        needless = (Signal.MOVES, Signal.START) if meaning.statements else ()
        for act in meaning.acts:
            if act not in needless:
                self._serve(act, held)

    def _undo(self) -> None:
        self._say(phrases.UNDONE if self.notebook.steps else phrases.NOTHING_TO_UNDO)
        self._note(taken=str(Signal.UNDO))

    def _mended(self, meaning: Meaning) -> Meaning:
        """The last message as it was meant. It is taken back first, if it taught anything."""
        said, was_learned = self.notebook.last_message()
        if was_learned:
            heard = self._heard
            self._undo()
            self._heard = heard and heard.model_copy(update={"text": ""})
        rest = (act for act in meaning.acts if act not in (Signal.UNDO, *meaning.statements))
        return Meaning((*amendments.reworded(said, meaning.statements).acts, *rest))

    def _take(self, reading: Reading, careful: bool, stance: Stance | None) -> None:
        meaning, question = reading.meaning, self.notebook.question
        asked = question.act if question else None
        if question is None and len(meaning.acts) == 1 and meaning.acts[0] in _YES_OR_NO:
            # The lesson is over, and the agent has offered a game.
            self._response.action = "play" if Signal.AFFIRM in meaning else "leave"
            return
        # A bare "only" may be meant to close the list, so it is never taken for a correction.
        is_correction = asked is Signal.CORRECTION or (
            (asked is None or isinstance(asked, ReadBack))
            and (Signal.ONLY not in meaning or Signal.NEGATE in meaning)
        )
        meaning = self._in_context(meaning, asked) if careful else meaning
        observation = self.notebook.read(meaning, reading.confidence)
        if not (observation.facts or (observation.declined and question)):
            if question and meaning.acts[-1] in (*_YES_OR_NO, Signal.ONLY):
                self._nothing_new(meaning)
            return
        clashes = self.notebook.clashes(observation) if careful and not stance else []
        equipment = self.notebook.equipment
        disputed = [
            s for s, at in clashes if not conflicts.settles_a_doubt(s.observation, at, equipment)
        ]
        if disputed and not is_correction:
            self._query(disputed[0], reading)
            return
        rejects = isinstance(asked, ReadBack) and Signal.NEGATE in meaning
        amends = careful and (rejects or asked is Signal.CORRECTION)
        before = self.notebook.manager.rulebook() if amends else None
        rejected = question.wins if question and rejects else self.notebook.just_rejected
        self._learn(meaning, reading.confidence, stance or ("overrules" if clashes else None))
        if rejects and meaning.acts == (Signal.NEGATE,):
            self._response.follow_up = Signal.CORRECTION
        elif before:
            self._check_correction(meaning, before, rejected)

    def _check_correction(
        self, meaning: Meaning, before: Rulebook, rejected: frozenset[Win] | None
    ) -> None:
        if meaning.statements and self.notebook.manager.rulebook().wins == rejected:
            self._say("That leaves my rules as they were.")
            self._response.follow_up = Signal.CORRECTION
        elif name := amendments.displaced(meaning, before):
            self._say(f"I have kept {wording.property_word(name)} too: tell me if that should go.")

    def _nothing_new(self, meaning: Meaning) -> None:
        question = self.notebook.question
        if question and question.act is Signal.CORRECTION and Signal.AFFIRM not in meaning:
            self._response.moves_on = True
        else:
            self._say(phrases.needs(question, self.notebook.equipment))

    def _query(self, step: Step, reading: Reading) -> None:
        entries = self.notebook.entries[: step.entry + 1]
        self._say(f"Earlier, {self.notebook.quote(step)}.")
        if self._heard and self._heard.mrl == str(reading.meaning):
            self._say(f"Now you say {quoted(self._heard.text, 200)}.")
        self._hold(Conflict(sum(entry.speaker == "teacher" for entry in entries)), reading)

    def _learn(
        self, meaning: Meaning, weight: float, stance: Stance | None, aside: bool = False
    ) -> None:
        self._note(taken=str(meaning), weight=weight, stance=stance, aside=aside)
        self._response.moves_on = True
        if stance == "yields":
            self._say("I'll keep what you said before.")
        else:
            self._acknowledge(meaning, self.notebook.steps[-1].observation)

    def _acknowledge(self, meaning: Meaning, observation: Observation) -> None:
        """Say and draw what was understood, so that a misreading is seen at once."""
        equipment = self.notebook.equipment
        claims = [c for c in meaning.every(Claim) if c.verb not in ("Ask", "Show")]
        shown = [fact.demonstration for fact in observation.facts if isinstance(fact, Shown)]
        is_list = any(isinstance(fact, Listed) for fact in observation.facts)
        if len(claims) == 1 and claims[0].verb == "Win" and (shown or is_list):
            self._say(f"Got it: {wording.phrase(claims[0].about, equipment)}.")
        elif claims:
            self._say(Echo(f"Got it. {wording.describe(claims, equipment)}"))
        if shown:
            self._say(Panel([demonstration_figure(one) for one in shown]))

    def _copy_last_game(self, meaning: Meaning) -> bool:
        """Whether the message is dealt with. With no last game, whole rules in it still count."""
        if (base := self.last_game(self.notebook.equipment)) is None:
            self._say(phrases.NO_LAST_GAME)
            return not any(c.verb == "Win" and c.about.patterns for c in meaning.every(Claim))
        heard = self._heard
        old, changes = amendments.variant(base, meaning)
        self._say(f"I'll start from {base.name}.")
        self._learn(old, 1.0, "overrules", aside=True)
        if changes and changes.first(Claim):
            self._heard = heard and heard.model_copy(update={"text": ""})
            self._learn(changes, 1.0, "overrules", aside=True)
        elif meaning.acts[-1] is Signal.LIKE:
            self._response.follow_up = Signal.CORRECTION
        return True

    def _serve(self, act: Act, held: _Held | None) -> None:
        """Carry out a request, or answer a question."""
        notebook, question = self.notebook, self.notebook.question
        equipment = notebook.equipment
        match act:
            case Signal.OTHER if held:
                self._say("I didn't follow that.")
            case Signal.OTHER:
                self._say(f"I didn't follow that. {phrases.needs(question, equipment)}")
            case Signal.START:
                self._say(phrases.needs(question, equipment))
            case Signal.HELP:
                self._say(phrases.help_text(question, equipment))
            case Signal.MOVES:
                self._say(phrases.KNOWS_MOVES)
            case Unsupported(kind):
                self._say(phrases.NOT_LEARNED[kind])
            case Signal.SHOW_RULES:
                self._say(*accounts.rules_account(notebook.knowledge("")))
            case Signal.WHY:
                self._say(self._grounds or explanations.reasons(notebook))
            case Claim("Ask"):
                self._grounds = explanations.grounds(act, notebook)
                self._say(explanations.verdict(act, notebook))
            case Signal.PLAY:
                self._response.action = "play"
            case Signal.FINISH:
                self._response.action = "leave"
