"""Expands the fragments in `data/corpus/fragments`, and words the parts of a rule."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random
from string import ascii_lowercase
from typing import TypeVar

from nlu_nlg.corpus import shipped
from nlu_nlg.mrl.descriptions import MIDDLE, Place
from nlu_nlg.understanding.renaming import KNOWN

NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight")
ORDINALS = ("", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
DIRECTIONS = ("row", "column", "diagonal")
SHAPES = {"block": 10, "corners": 7, "centre": 2, "diamond": 2}
SHAPES |= dict.fromkeys(("plus", "ell", "tee", "zigzag", "rectangle"), 1)

_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_NAME = re.compile(r"<(\w+)>")

Item = TypeVar("Item")
# A phrase, or a way to word one that is used only if a fragment asks for it.
Given = Mapping[str, str | Callable[[], str]]


@cache
def fragments() -> dict[str, list[str]]:
    files = sorted(shipped("corpus", "fragments").glob("*.toml"))
    return {k: v for file in files for k, v in tomllib.loads(file.read_text("utf-8")).items()}


class Phrases:
    """Random wordings, all drawn from one generator."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def weighted(self, weights: Mapping[Item, float]) -> Item:
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def some(self, items: Sequence[Item], *weights: float) -> list[Item]:
        """One of the items with the first weight, two with the second, and so on."""
        count = self.weighted(dict(enumerate(weights[: len(items)], start=1)))
        chosen = self.rng.sample(list(items), count)
        return sorted(chosen, key=items.index) if self.chance(0.6) else chosen

    def say(self, text: str, given: Given | None = None, /, **more: str) -> str:
        """Expand a fragment."""
        known = {**(given or {}), **more}

        def named(found: re.Match[str]) -> str:
            if found[1] not in known:
                return self.say(self.rng.choice(fragments()[found[1]]), known)
            phrase = known[found[1]]
            return phrase if isinstance(phrase, str) else phrase()

        while "[" in text:
            text = _CHOICE.sub(lambda found: self.rng.choice(found[1].split("|")), text)
        return _NAME.sub(named, text)

    def listed(self, items: Sequence[str], word: str = "or") -> str:
        if len(items) == 1:
            return items[0]
        style = self.weighted({"prose": 12, "oxford": 2, f" {word} ": 3, ", ": 2, " ": 1, "/": 0.5})
        if style in ("prose", "oxford"):
            return f"{', '.join(items[:-1])}{',' * (style == 'oxford')} {word} {items[-1]}"
        return style.join(items)

    def number(self, number: int) -> str:
        return NUMBERS[number] if self.chance(0.7) else str(number)

    def directions(self, kinds: Sequence[str]) -> Given:
        """The ways to name some directions."""

        def form(name: str, word: str = "or", article: str = "") -> Callable[[], str]:
            if {*kinds} == {"row", "column"} and self.chance(0.06):
                return lambda: self.say(f"{article}<orthogonal_{name}>")
            return lambda: self.listed([self.say(f"{article}<{k}_{name}>") for k in kinds], word)

        def nouns() -> str:
            every = self.chance(0.6)
            return form("noun", article="a ")() if every else self.say("<a> ") + form("noun")()

        return {
            "adverbs": form("adverb", self.weighted({"or": 6, "and": 1})),
            "nouns": nouns,
            "nouns_bare": form("noun"),
            "plurals": form("plural", self.weighted({"and": 3, "or": 1})),
            "adjectives": form("adjective", self.weighted({"or": 4, "and": 1})),
        }

    def values(self, name: str) -> str:
        """ "All tall or all short"."""
        if name == "fill" and self.chance(0.25):
            return self.say("<holes>")
        one, other = (self.say(f"<{value}>") for value in KNOWN[name])
        return self.say("<all_values>", one=one, other=other)

    def properties(self, names: Sequence[str]) -> Given:
        """The ways to name some properties, any of which will do."""

        def each(form: Callable[[str], str]) -> Callable[[], str]:
            return lambda: self.listed([form(name) for name in names])

        def same(name: str) -> str:
            return self.say(f"[the |]same <{name}>")

        return {
            "names": each(lambda name: self.say(f"<{name}>")),
            "sames": each(same),
            "alls": each(self.values),
            "mixed": each(lambda name: self.values(name) if self.chance(0.4) else same(name)),
        }

    def shapes(self, count: int = 1) -> tuple[list[Place], str]:
        kinds = dict.fromkeys(self.weighted(SHAPES) for _ in range(count))
        width, height = self.rng.choice([(2, 3), (2, 3), (3, 2), (3, 3), (2, 4)])
        places = [Place("block", (width, height)) if k == "rectangle" else Place(k) for k in kinds]
        sides = {"w": str(width), "h": str(height)}
        sides |= {"w_word": NUMBERS[width], "h_word": NUMBERS[height]}
        return places, self.listed([self.say(f"<{kind}>", sides) for kind in kinds])

    def _numbered(self, name: str, number: int) -> str:
        suffix = {1: "st", 2: "nd", 3: "rd"}.get(number, "th")
        forms = {"word": NUMBERS[number], "nth": ORDINALS[number], "digit_th": f"{number}{suffix}"}
        return self.say(f"<{name}>", forms, digit=str(number), letter=ascii_lowercase[number - 1])

    def lane(self, kind: str, index: int | str) -> str:
        """A row or a column."""
        if index in (-1, MIDDLE) or (index == 1 and self.chance(0.65)):
            return self.say(f"<{kind}_{ {1: 'first', -1: 'last'}.get(index, MIDDLE) }>")  # type: ignore[arg-type]
        assert isinstance(index, int)
        if index == -2 and self.chance(0.3):
            return self.say(f"<{kind}_penultimate>")
        return self._numbered(f"{kind}_{'numbered' if index > 0 else 'back'}", abs(index))

    def index(self) -> int | str:
        weights: dict[int | str, float] = {1: 6, -1: 6, 2: 3, 3: 3, 4: 2.5, MIDDLE: 2.5, -2: 1.2}
        return self.weighted(weights | {5: 1.2, 6: 1.2, 7: 1, 8: 0.4, -3: 0.3})

    def numbered_lanes(self, kind: str, numbers: Sequence[int]) -> str:
        """ "Rows 1 and 3"."""
        if len(numbers) == 1:
            return self.lane(kind, numbers[0])
        if self.chance(0.2):
            form = self.rng.choice(["nth", "digit_th"])
            ranks = [self._numbered(form, number) for number in numbers]
            return f"the {self.listed(ranks, 'and')} {kind}s"
        lettered = kind == "column" and self.chance(0.75)
        names = [ascii_lowercase[n - 1] if lettered else str(n) for n in numbers]
        return f"{kind}s {self.listed(names, self.weighted({'and': 3, 'or': 1}))}"

    def lanes(self, kind: str | None = None) -> tuple[list[Place], str]:
        """One or more rows or columns."""
        mixed = kind is None and self.chance(0.22)
        kind = kind or self.rng.choice(DIRECTIONS[:2])
        style = self.weighted(
            {"one": 12, "numbers": 4, "range": 1.2, "outer": 1.5, "low": 1, "high": 1, "two": 1}
        )
        indices: Sequence[int | str]
        if mixed or style in ("one", "two"):
            kinds = self.rng.sample(DIRECTIONS[:2], 2) if mixed else [kind] * (1 + (style == "two"))
            places = dict.fromkeys(Place(one, (self.index(),)) for one in kinds)
            words = [self.lane(place.kind, place.arguments[0]) for place in places]
            return list(places), self.listed(words, self.rng.choice(["and", "or"]))
        if style == "numbers":
            indices = numbers = self.some(range(1, self.rng.choice([5, 5, 7, 9])), 0, 4, 2, 0.5)
            text = self.numbered_lanes(kind, numbers)
        elif style == "range":
            first = self.rng.randint(2, 6)
            indices = range(first, min(first + self.rng.randint(2, 3), 8) + 1)
            names = " 12345678" if kind == "row" else " abcdefgh"
            text = self.say(f"<{kind}_range>", first=names[first], last=names[int(indices[-1])])
        elif style == "outer":
            indices, text = [1, -1], self.say(f"<{kind}_outer>")
        else:
            count = self.rng.choice([2, 2, 3])
            indices = [n if style == "low" else -n for n in range(1, count + 1)]
            text = self._numbered(f"{kind}_{style}", count)
        return [Place(kind, (index,)) for index in indices], text

    def cell(self) -> str:
        size = self.rng.choice([4, 4, 4, 7, 8])
        return f"{ascii_lowercase[self.rng.randrange(size)]}{self.rng.randint(1, size)}"

    def region(self, relation: str) -> tuple[list[Place], str]:
        """Part of the board for a win to be `within`, or to be `touching`."""
        weights = {"lanes": 3, "half": 6, "border": 1.5, "interior": 1.5}
        if relation == "touching":
            weights = {
                "lanes": 6,
                "cells": 4,
                "corners": 3,
                "centre": 2,
                "border": 2,
                "corner": 1.5,
            }
        kind = self.weighted(weights)
        if kind == "lanes":
            return self.lanes()
        if kind == "cells":
            cells = tuple(dict.fromkeys(self.cell() for _ in range(self.rng.choice([1, 1, 1, 2]))))
            return [Place(kind, cells)], self.say("[||cell |square ]") + " or ".join(cells)
        if kind == "half":
            side = self.rng.choice(["top", "bottom", "left", "right"])
            return [Place(kind, (side,))], self.say("<half>", side=self.say(f"<{side}>"))
        if kind == "corner":
            high, side = self.rng.choice(["top", "bottom"]), self.rng.choice(["left", "right"])
            text = self.say("<corner_region>", high=self.say(f"<{high}>"), side=side)
            return [Place(kind, (high, side))], text
        return [Place(kind)], self.say(f"<{kind}{'_region' * (kind in SHAPES)}>")


def polished(text: str) -> str:
    """Without the stray spaces and doubled marks that joining fragments leaves."""
    text = re.sub(r"\s+([,.;:?])", r"\1", " ".join(text.split()))
    return re.sub(r"([.?!:])[.,](?!\.)(?<!\.\.\.)", r"\1", text).lstrip(",.;- ")
