"""Sentences as tokens, with slots in place of the values that can be copied into them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from nlu_nlg.generation.clauses import SLOT

# A token keeps the space before it, so that joining tokens gives the sentence back.
_TOKEN = re.compile(rf" ?(?:{SLOT.pattern.replace('(', '(?:')}|\w+(?:['’]\w+)?|\S)")
_GAP = re.compile(r",? and |, | ")

Tokens = tuple[str, ...]


class Pair(NamedTuple):
    """What the model reads, and what it should write."""

    source: Tokens
    target: Tokens


class Delexicalised(NamedTuple):
    """A sentence with slots. It is `doubtful` if some words could stand for either of two."""

    template: str
    slots: Tokens
    doubtful: bool


def tokenise(template: str) -> Tokens:
    return tuple(_TOKEN.findall(" " + " ".join(template.split())))


def join(tokens: Iterable[str]) -> str:
    return "".join(tokens).strip()


def slot_of(token: str) -> str | None:
    match = SLOT.fullmatch(token.strip())
    return match[1] if match else None


@lru_cache(1 << 14)
def _pattern(form: str) -> re.Pattern[str]:
    """A value as people write it: in any letter case, spelling of colour, or style of list."""
    words = (re.escape(word).replace("colour", "colou?r") for word in _GAP.split(form))
    return re.compile(rf"(?<!\w){'(?:,? and |,? |,)'.join(words)}(?!\w)", re.IGNORECASE)


def delexicalise(text: str, slots: Mapping[str, Sequence[str]]) -> Delexicalised:
    """Put `{slot}` wherever one of a slot's forms stands in `text`, the longest first."""
    text = " ".join(text.split())
    found = {
        (match.start(), match.end(), name)
        for name, forms in slots.items()
        for form in filter(None, forms)
        for match in _pattern(form).finditer(text)
    }
    taken: list[tuple[int, int, str]] = []
    doubtful = False
    for start, end, name in sorted(found, key=lambda one: (one[0] - one[1], one)):
        overlaps = [other for other in taken if start < other[1] and other[0] < end]
        doubtful |= any(other[:2] == (start, end) for other in overlaps)
        if not overlaps:
            taken.append((start, end, name))
    # Braces of the writer's own must not read as slots.
    text = text.replace("{", "(").replace("}", ")")
    for start, end, name in sorted(taken, reverse=True):
        text = f"{text[:start]}{{{name}}}{text[end:]}"
    return Delexicalised(text, tuple(sorted(name for _, _, name in taken)), doubtful)
