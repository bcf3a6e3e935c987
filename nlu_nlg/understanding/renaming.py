"""Lets the model read about pieces that it has never heard of.

It knows Quarto's properties and values. A user's own are swapped for those before it reads, and
swapped back in what it writes, so that new equipment needs no training.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from games.equipment import Equipment
from nlu_nlg.mrl import Meaning
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.mrl.descriptions import Description

KNOWN = {
    "color": ("light", "dark"),
    "height": ("tall", "short"),
    "shape": ("round", "square"),
    "fill": ("solid", "hollow"),
}
_WORD = re.compile(r"[a-z]+")


def rewritten(meaning: Meaning, change: Callable[[Description], Description]) -> Meaning:
    """The meaning with every claim's description changed."""
    acts = (replace(a, about=change(a.about)) if isinstance(a, Claim) else a for a in meaning.acts)
    return Meaning(tuple(acts))


def renamed(meaning: Meaning, names: Mapping[str, str]) -> Meaning:
    """The meaning with other words for some properties and values."""

    def swap(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(names.get(word, word) for word in words)

    def change(about: Description) -> Description:
        pieces = tuple(replace(piece, values=swap(piece.values)) for piece in about.pieces)
        return replace(
            about,
            pieces=pieces,
            same=swap(about.same),
            alike=swap(about.alike),
            only=swap(about.only),
        )

    return rewritten(meaning, change) if names else meaning


def _stand_ins(properties: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    """A known property for each of the user's: the most alike of those that are free."""
    chosen = {name: name for name in properties if name in KNOWN}
    for name in sorted(properties.keys() - chosen, key=lambda name: (name != "size", name)):
        free = [known for known in reversed(KNOWN) if known not in chosen.values()]
        own = {*properties[name], "tall" if name == "size" else ""}
        chosen[name] = max(free, key=lambda known: len(own.intersection(KNOWN[known])))
    return chosen


@dataclass(frozen=True)
class Renaming:
    """The swaps for one reply: the user's words to the model's, and back."""

    there: Mapping[str, str]
    back: Mapping[str, str]

    @classmethod
    def of(cls, equipment: Equipment | None, text: str) -> "Renaming":
        """Two values of a property can be told apart: the first two that the tidy `text` names."""
        there: dict[str, str] = {}
        back: dict[str, str] = {}
        properties = equipment.properties if equipment else {}
        words = [word.removesuffix("s") for word in _WORD.findall(text)]
        for name, stand_in in _stand_ins(properties).items():
            order = [*words, *(value.removesuffix("s") for value in properties[name])]
            values = sorted(properties[name], key=lambda v: order.index(v.removesuffix("s")))
            free = [known for known in KNOWN[stand_in] if known not in values[:2]]
            pairs = {v: v if v in KNOWN[stand_in] else free.pop(0) for v in values[:2]}
            back |= {known: own for own, known in pairs.items()} | {stand_in: name}
            there |= pairs | dict.fromkeys(values[2:], pairs[values[1]]) | {name: stand_in}
        return cls(*({a: b for a, b in swaps.items() if a != b} for swaps in (there, back)))

    def text(self, tidied: str) -> str:
        def swap(found: re.Match[str]) -> str:
            return self.there.get(found[0]) or self.there.get(found[0].removesuffix("s"), found[0])

        return _WORD.sub(swap, tidied) if self.there else tidied
