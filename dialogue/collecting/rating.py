"""Takes five-point ratings of how correct and how natural some English is."""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from dialogue.collecting import views
from dialogue.collecting.pager import Ask, Item
from dialogue.collecting.results import grouped
from dialogue.collecting.sheets import SCALES, Entry, as_row, digest
from dialogue.terminal import Terminal
from nlu_nlg.corpus import Row
from nlu_nlg.mrl import parse

POINTS = ("1", "2", "3", "4", "5")
_CONTEXT = ("speaker", "asked", "equipment", "board", "shown")


def rated_id(row: Row) -> str:
    """Names the very words, so that a changed translation needs a new rating."""
    return digest(row.author, row.question, row.text, row.mrl)


def to_rate(rows: Iterable[Row], by: str) -> list[Item]:
    """Each row once. Nobody rates their own."""
    items = {
        rated_id(row): {
            **{"author": row.author, "question": row.question, "say": row.text, "mrl": row.mrl},
            **{name: row.fields[name] for name in _CONTEXT if row.fields.get(name) is not None},
        }
        for row in rows
        if row.author.casefold() != by.casefold()
    }
    return [{"id": name, **item} for name, item in items.items()]


def passes(ratings: Iterable[Entry], least: float) -> Callable[[Entry], bool]:
    """A test that fails English whose mean correctness is under `least`. Unrated English passes."""
    by_item = grouped(ratings, lambda rating: rating.id).items()
    failed = {item for item, some in by_item if fmean(r.correctness or 0 for r in some) < least}
    return lambda entry: rated_id(as_row(entry.model_dump())) not in failed


class Rating:
    """The task of `tutee corpus rate`. It does not show who wrote what."""

    instructions = (
        "Rate the English from 1 (worst) to 5 (best). Correctness: it says the meaning, all of it "
        "and nothing else. Naturalness: a person would put it that way."
    )

    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal

    def enter(self, item: Item, old: Entry | None, ask: Ask) -> dict[str, Any] | None:
        row = as_row(item)
        views.show_context(row, self.terminal)
        views.show_meaning("Meaning:", parse(row.mrl), row, self.terminal)
        views.show_line("English:", row.text, self.terminal, "bold")
        before = {scale: getattr(old, scale, None) for scale in SCALES}
        given = {scale: self._point(scale, before[scale], ask) for scale in SCALES}
        return None if given == before else given

    def _point(self, scale: str, old: int | None, ask: Ask) -> int:
        prompt = f"{scale} (1-5{f', Enter keeps {old}' * bool(old)})> "
        while (answer := ask(prompt) or str(old)) not in POINTS:
            self.terminal.say("Type a whole number from 1 to 5.")
        return int(answer)
