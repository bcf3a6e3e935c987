"""Has a person confirm or correct the NLU's reading of each logged reply."""

import re
from typing import Any

from lark import UnexpectedInput

from dialogue import language
from dialogue.collecting import forms, views
from dialogue.collecting.pager import Ask, Item
from dialogue.collecting.sheets import Entry, as_row
from dialogue.terminal import Terminal
from games.errors import InputError
from nlu_nlg.corpus import Row
from nlu_nlg.mrl import Meaning, Signal, parse
from nlu_nlg.mrl.parser import grammar

_MENU = {
    "yes": Signal.AFFIRM,
    "no": Signal.NEGATE,
    "don't know": Signal.UNKNOWN,
    "off-topic": Signal.OTHER,
    "no more wins": Signal.ONLY,
    "undo": Signal.UNDO,
    "repeat": Signal.REPEAT,
    "help": Signal.HELP,
    "show rules": Signal.SHOW_RULES,
    "why": Signal.WHY,
    "play": Signal.PLAY,
    "stop": Signal.FINISH,
    "hello": Signal.START,
    "how to move": Signal.MOVES,
}
_NUMBERED = {str(number): word for number, word in enumerate(_MENU, start=1)}
# Hard spaces keep a number beside its words when the line wraps.
_CHOICES = "  ".join(f"{n} {word}".replace(" ", "\xa0") for n, word in _NUMBERED.items())


def certainty(reply: Item) -> float:
    """The probability that the NLU gave to its whole reading: the act, and the rest."""
    return float(reply["confidence"] * reply["detail"])


class Labelling:
    """The task of `tutee corpus label`. The model `nlu` loads only if a paraphrase needs it."""

    instructions = (
        "Say what each reply means, whether or not it is true. Press Enter if the reading is "
        "right. If not, pick a number, type f to fill in a rule step by step, say it again in "
        "plainer English, or type its MRL."
    )

    def __init__(self, nlu: str, terminal: Terminal) -> None:
        self.nlu, self.terminal = nlu, terminal

    def enter(self, item: Item, old: Entry | None, ask: Ask) -> dict[str, Any] | None:
        row, terminal = as_row(item), self.terminal
        views.show_context(row, terminal, with_reply=False)
        views.show_line("Reply:", row.text, terminal, "bold")
        meaning = parse(old.mrl if old else row.mrl)
        views.show_meaning("Yours:" if old else "Read as:", meaning, row, terminal)
        views.show_line(
            "", f"The NLU was {certainty(item):.0%} sure of its reading.", terminal, "dim"
        )
        terminal.say(f"{_CHOICES}  f\xa0rule", "dim")
        while answer := ask("Enter if right, or what it means> "):
            if answer in _NUMBERED:
                meaning = Meaning.of(_MENU[_NUMBERED[answer]])
                views.show_meaning("Saved:", meaning, row, terminal)
                break
            try:
                meaning = self._proposed(answer, row, ask) or meaning
            except InputError as error:
                terminal.say(str(error))
            views.show_meaning("Now:", meaning, row, terminal)
        return None if old and old.mrl == str(meaning) else {"mrl": str(meaning)}

    def _proposed(self, answer: str, row: Row, ask: Ask) -> Meaning | None:
        # A word is shown before it is saved, since "yes" may have meant "that is right".
        if answer.lower() in _MENU:
            return Meaning.of(_MENU[answer.lower()])
        if answer.lower() == "f" and row.equipment:
            return forms.fill_in(row.equipment, ask, self.terminal)
        if answer.isdigit():
            raise InputError(f"The numbers run from 1 to {len(_MENU)}.")
        if re.match(r"\w+\(", answer):
            return _reply(answer)
        with self.terminal.busy("Reading"):
            nlu = language.find_nlu(self.nlu)
            return nlu.understand(answer, row.question, row.equipment)[0].meaning


def _reply(mrl: str) -> Meaning:
    meaning = parse(mrl)
    try:
        grammar().parse(mrl.lower(), start="reply")
    except UnexpectedInput:
        raise InputError(f"Only the agent says {meaning}.") from None
    return meaning
