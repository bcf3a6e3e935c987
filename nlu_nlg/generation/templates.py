"""Sets of phrasings. `{slot}` takes a clause's words, and `<phrase>` one of a list of phrases."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from nlu_nlg.generation.clauses import Clause, capitalised, fill, slots_in

_PHRASE = re.compile(r"<(\w+)>")

Lists = Mapping[str, Sequence[str]]


@cache
def read_phrasings(name: str) -> dict[str, Any]:
    """One of the TOML files in `data/corpus/phrasings`."""
    path = files("tutee_data").joinpath("corpus", "phrasings", f"{name}.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))


class Templates:
    """Finds the ways in which a phrasing can say a clause."""

    def __init__(self, phrases: Lists) -> None:
        self._phrases = phrases
        self._expanded: dict[str, dict[frozenset[str], list[str]]] = {}

    def _expand(self, phrasing: str) -> list[str]:
        if (match := _PHRASE.search(phrasing)) is None:
            return [phrasing]
        before, after = phrasing[: match.start()], phrasing[match.end() :]
        opens = not before or before.endswith((". ", "? ", "! "))
        return [
            template
            for phrase in self._phrases[match[1]]
            for template in self._expand(
                before + (capitalised(phrase) if opens else phrase) + after
            )
        ]

    def fitting(self, phrasing: str, clause: Clause) -> dict[frozenset[str], list[str]]:
        """The templates of a phrasing that say all that `clause` needs, by their slots."""
        if phrasing not in self._expanded:
            by_slots: dict[frozenset[str], list[str]] = {}
            for template in self._expand(phrasing):
                by_slots.setdefault(slots_in(template), []).append(template)
            self._expanded[phrasing] = by_slots
        return {used: some for used, some in self._expanded[phrasing].items() if clause.fits(used)}


@cache
def _plain_templates() -> Templates:
    return Templates(read_phrasings("plain")["phrases"])


def plain_sentence(clause: Clause) -> str:
    """The first of the frame's fixed sentences that fits."""
    for phrasing in read_phrasings("plain")["frames"][clause.frame]:
        if fitting := _plain_templates().fitting(phrasing, clause):
            return fill(next(iter(fitting.values()))[0], clause.slots)
    raise LookupError(f"No fixed sentence says {clause}.")
