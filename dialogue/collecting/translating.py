"""Takes English for each MRL of simulated dialogues."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any

from dialogue.collecting import views
from dialogue.collecting.pager import Ask, Item
from dialogue.collecting.sheets import Entry, Sheet, as_row, digest
from dialogue.corpus.building import rows_of, simulate_all
from dialogue.corpus.simulation import AGENTS, GAMES
from dialogue.terminal import Terminal
from games.equipment import builtin_name
from games.errors import InputError
from games.files import nearest, quoted
from nlu_nlg.mrl import parse

# These come from the phrasebook, whose English the translators replace.
_MODEL_WRITTEN = ("say", "question", "phrasing", "split")


def dialogue_numbers(first: int, dialogues: int, game: str | None) -> list[int]:
    """The numbers of some dialogues, counting from 1 among those of a game, or among all."""
    name = game and builtin_name(game)
    if game and name not in GAMES:
        hint = nearest(game, GAMES) or f" Choose {', '.join(GAMES)}."
        raise InputError(f"There are no simulated dialogues about {quoted(game)}.{hint}")
    numbers = (n for n in count() if not game or GAMES[n // len(AGENTS) % len(GAMES)] == name)
    return list(islice(numbers, first - 1, first - 1 + dialogues))


def utterances(numbers: Sequence[int], seed: int) -> Iterator[Item]:
    """Every utterance, with the `id` and the MRL of the one that it follows."""
    for dialogue in simulate_all(numbers, seed):
        before: dict[str, str] = {}
        for row in rows_of(dialogue, seed):
            item = {key: value for key, value in row.items() if key not in _MODEL_WRITTEN}
            item |= {"seed": seed, **before}
            item["id"] = digest(item)
            before = {"follows": item["id"], "asked": item["mrl"]}
            yield item


class Translating:
    """The task of `tutee corpus translate`."""

    instructions = (
        "Say each meaning in your own everyday English, as you would type it in a chat. Keep all "
        "that it says and add nothing. Cells are named as in chess, with a1 at the bottom left."
    )

    def __init__(self, sheet: Sheet, by: str, terminal: Terminal) -> None:
        self.sheet, self.by, self.terminal = sheet, by, terminal

    def enter(self, item: Item, old: Entry | None, ask: Ask) -> dict[str, Any] | None:
        question = self._turn_before(item)
        row, terminal = as_row({**item, "question": question}), self.terminal
        terminal.say(f"Turn {item['turn']} of a dialogue about {item['equipment']}", "dim")
        views.show_context(row, terminal)
        views.show_meaning("Meaning:", parse(row.mrl), row, terminal)
        if old:
            views.show_line("Yours:", old.say, terminal)
            terminal.say("Press Enter to keep it.", "dim")
        while not (text := ask(f"as the {item['speaker']}> ")):
            if old:
                return None
            terminal.say("Type the English, or /skip.")
        return {"author": self.by, "question": question, "say": text}

    def _turn_before(self, item: Item) -> str:
        """In the translator's words if they gave any, and otherwise in the fixed ones."""
        if "follows" not in item:
            return ""
        if entry := self.sheet.get(item["follows"], self.by):
            return entry.say
        if item["speaker"] == "agent":
            return ""
        return views.gloss(parse(item["asked"]), as_row({**item, "speaker": "agent"}))
