"""A clause is one thing to say: a frame of sentence, and the words that can fill its slots."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from random import Random

SLOT = re.compile(r"\{(\w+)\}")
_VARIED_SHARE = 0.6
_SENTENCE_START = re.compile(r"(?:^|[.?!] )(?=\{)")


@dataclass
class Clause:
    """What a sentence must say, and what it may.

    Attributes:
        slots: Each slot's forms. They mean the same, and the first is the clearest.
        needs: Each argument of the MRL, with the slots of which one must be said.
        wants: Groups of slots of which one should be said, for the sentence to stand alone.
    """

    frame: str
    slots: dict[str, tuple[str, ...]] = field(default_factory=dict)
    needs: dict[str, frozenset[str]] = field(default_factory=dict)
    wants: list[frozenset[str]] = field(default_factory=list)

    def offer(self, **slots: str | tuple[str, ...]) -> "Clause":
        """Add slots. Those without a form are left out."""
        for name, forms in slots.items():
            if forms:
                self.slots[name] = (forms,) if isinstance(forms, str) else forms
        return self

    def need(self, argument: str, **slots: str | tuple[str, ...]) -> "Clause":
        self.needs[argument] = self.needs.get(argument, frozenset()) | frozenset(slots)
        return self.offer(**slots)

    def want(self, **slots: str | tuple[str, ...]) -> "Clause":
        self.wants.append(frozenset(slots))
        return self.offer(**slots)

    def unsaid(self, used: Set[str]) -> list[str]:
        """The arguments that a sentence with these slots leaves out."""
        return [argument for argument, slots in self.needs.items() if not slots & used]

    def fits(self, used: Set[str]) -> bool:
        return used <= self.slots.keys() and not self.unsaid(used)

    def clarity(self, used: Set[str]) -> int:
        return sum(bool(group & used) for group in self.wants)


def slots_in(template: str) -> frozenset[str]:
    return frozenset(SLOT.findall(template))


def capitalised(text: str) -> str:
    """With a capital at the start, unless it starts with a cell."""
    return text if text[1:2].isdigit() else text[:1].upper() + text[1:]


def fill(template: str, slots: Mapping[str, tuple[str, ...]], rng: Random | None = None) -> str:
    """The template with a random form in each slot, or the first without `rng`."""
    starts = {match.end() for match in _SENTENCE_START.finditer(template)}

    def form(match: re.Match[str]) -> str:
        forms = slots[match[1]]
        text = rng.choice(forms) if rng and rng.random() < _VARIED_SHARE else forms[0]
        return capitalised(text) if match.start() in starts else text

    return SLOT.sub(form, template)
