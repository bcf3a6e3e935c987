"""Builds the meaning of a reply from plain answers, with no model and no MRL to remember."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from dialogue.collecting.pager import Ask
from dialogue.terminal import Terminal
from games.equipment import Equipment, spelled
from games.errors import InputError
from games.files import nearest, quoted
from nlu_nlg.mrl import Meaning, MRLError, parse

Value = TypeVar("Value")

_OPENINGS = {"yes": "Affirm()", "no": "Negate()", "": ""}
_VERBS = {"wins": "Win", "does not win": "NoWin", "loses": "Lose", "asks": "Ask", "": ""}
_CLOSINGS = {"yes": "Only()", "no": "", "": ""}
_CELL = r"[a-z]\d{1,2}"
_PATTERNS = (
    "Name cells (a1 b1 b2), a line (a1-d1) or a pattern, with commas between alternatives: "
    "row, column, diagonal, line, row 2, row top, column a, block, corners, centre, diamond, "
    "plus, ell, tee, zigzag, this. You may add: anywhere, turned."
)


def _chosen(options: Mapping[str, str], answer: str) -> str:
    """The option that an answer begins."""
    if not answer:
        return ""
    if fitting := [value for word, value in options.items() if word.startswith(answer)]:
        return fitting[0]
    raise InputError(f"Type {', '.join(filter(None, options))}, or just press Enter.")


def _patterns(equipment: Equipment, answer: str) -> list[str]:
    terms = []
    for part in filter(None, map(str.strip, answer.split(","))):
        cells = re.findall(_CELL, part)
        if re.fullmatch(rf"{_CELL} ?(-|to) ?{_CELL}", part):
            term = f"span({','.join(cells)})"
        elif cells == part.split():
            term = f"cells({','.join(cells)})"
        else:
            term = re.sub(r"^(row|column) (.+)", r"\1(\2)", part)
        equipment.grid.mask(cells)
        try:
            parse(f"Win({term})")
        except MRLError:
            raise InputError(f"I can't read {quoted(part)}. {_PATTERNS}") from None
        terms.append(term)
    # "a1, b1, c1" is one group of cells, not three wins of one piece.
    if len(terms) > 1 and all(re.fullmatch(rf"cells\({_CELL}\)", term) for term in terms):
        return _patterns(equipment, answer.replace(",", " "))
    return terms


def _length(answer: str) -> list[str]:
    if not re.fullmatch(r"([1-9]\d?)?", answer):
        raise InputError("Type a number, or just press Enter.")
    return [f"length({answer})"] if answer else []


def _sharing(equipment: Equipment, answer: str) -> list[str]:
    terms = []
    for only, word in re.findall(r"(only )?([\w-]+)", answer):
        if spelled(word) in (*equipment.properties, "any"):
            terms.append(f"same({word})")
        elif equipment.property_of(word):
            terms.append(f"{'only' if only else 'all'}({word})")
        elif word not in ("all", "and", "or", "same"):
            words = [
                *equipment.properties,
                *(v for vs in equipment.properties.values() for v in vs),
            ]
            hint = nearest(word, words) or f" Choose from {', '.join(words)}."
            raise InputError(f"The pieces have no {quoted(word)}.{hint}")
    return terms


def fill_in(equipment: Equipment, ask: Ask, terminal: Terminal) -> Meaning | None:
    """The meaning that the answers add up to; None if all were left blank."""

    def field(prompt: str, read: Callable[[str], Value]) -> Value:
        while True:
            try:
                return read(ask(prompt).lower())
            except InputError as error:
                terminal.say(str(error))

    name, (value, *_) = next(iter(equipment.properties.items()))
    terminal.say("Give only what the reply says. Press Enter where it says nothing.")
    acts = [field("Does it answer yes or no? ", partial(_chosen, _OPENINGS))]
    prompt = "Does it say what wins, does not win or loses, or does it ask? "
    while verb := field(prompt, partial(_chosen, _VERBS)):
        terminal.say(_PATTERNS, "dim")
        terms = field("Where? ", partial(_patterns, equipment))
        terms += field("How many pieces in a line? ", _length)
        shared = f"What do they share ({name}, any, {value}, only {value}, ...)? "
        terms += field(shared, partial(_sharing, equipment))
        acts.append(f"{verb}({', '.join(terms)})")
        prompt = "Anything more (wins, does not win, loses, asks)? "
    acts.append(field("Does it say that nothing else wins? ", partial(_chosen, _CLOSINGS)))
    return parse(", ".join(filter(None, acts))) if any(acts) else None
