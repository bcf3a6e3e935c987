"""Builds the corpus: simulated dialogues, put into the phrasebook's English."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from dialogue.corpus.simulation import Dialogue, Exchange, simulate
from dialogue.rl.files import write_atomically
from dialogue.rl.seeds import derive_seed
from dialogue.rl.workers import on_processes
from nlu_nlg.corpus import Row
from nlu_nlg.generation.phrasebook import SPLITS, Phrasebook, Split, Utterance
from nlu_nlg.generation.scenes import scene_fields

# Dialogues from this number on are for measuring, and in no corpus.
UNSEEN = 1_000_000
_REFERENCES = 8

_phrasebook = cache(Phrasebook)


def split_of(number: int) -> Split:
    """Of every ten rounds of six dialogues, one is for dev and one for test."""
    return SPLITS[max(number // 6 % 10 - 7, 0)]


def simulate_all(numbers: Sequence[int], seed: int = 0, jobs: int = 1) -> list[Dialogue]:
    """The dialogues with these numbers, the same for any number of `jobs`."""
    done = on_processes(partial(simulate, seed=seed), numbers, jobs, in_order=True)
    console = Console(stderr=True)
    hidden = not console.is_terminal
    return list(
        track(done, "Dialogues", len(numbers), console=console, transient=True, disable=hidden)
    )


def rows_of(dialogue: Dialogue, seed: int = 0) -> Iterator[dict[str, Any]]:
    """A row for each utterance, all in the phrasings of the dialogue's split."""
    split = split_of(dialogue.number)
    phrasebook, before = _phrasebook(split), ""
    for turn, exchange in enumerate(dialogue.exchanges, start=1):
        variant = derive_seed(seed, "words", dialogue.number, turn)
        said: dict[str, Utterance] = {
            "agent": phrasebook.ask(exchange.turn, exchange.scene, variant),
            "teacher": phrasebook.reply(exchange.reply, exchange.scene, exchange.turn, variant),
        }
        for speaker, utterance in said.items():
            yield {
                "dialogue": dialogue.number,
                "turn": turn,
                "split": split,
                "agent": dialogue.agent,
                "informativeness": dialogue.informativeness,
                "speaker": speaker,
                "question": before,
                "say": utterance.text,
                "mrl": str(utterance.meaning),
                "phrasing": " ".join(utterance.phrasings),
                **scene_fields(exchange.scene),
            }
            before = utterance.text


def training_rows(dialogues: int, seed: int = 0, jobs: int = 1) -> list[Row]:
    """The agent's rows in the train split of a corpus of that many dialogues."""
    numbers = [number for number in range(dialogues) if split_of(number) == "train"]
    return [
        Row(row["say"], row["mrl"], row["question"], fields=row)
        for dialogue in simulate_all(numbers, seed, jobs)
        for row in rows_of(dialogue, seed)
        if row["speaker"] == "agent"
    ]


def reference_rows(exchanges: Iterable[Exchange], split: Split) -> list[Row]:
    """Several wordings of each of the agent's turns, in the phrasings of one split."""
    say = _phrasebook(split).say
    return [
        Row(text, str(one.turn), fields=scene_fields(one.scene))
        for one in exchanges
        for text in dict.fromkeys(say(one.turn, one.scene, n) for n in range(_REFERENCES))
    ]


def write_corpus(rows: Iterable[dict[str, Any]], folder: Path) -> dict[Split, int]:
    """Write `train.jsonl`, `dev.jsonl` and `test.jsonl`. Returns how many rows each has."""
    lines: dict[Split, list[str]] = {split: [] for split in SPLITS}
    for row in rows:
        lines[row["split"]].append(json.dumps(row) + "\n")
    for split, some in lines.items():
        write_atomically(folder / f"{split}.jsonl", "".join(some))
    return {split: len(some) for split, some in lines.items()}
