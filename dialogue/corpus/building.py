"""Builds the corpus: simulated dialogues, put into the phrasebook's English."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from dialogue.corpus.simulation import Dialogue
from dialogue.rl.files import write_atomically
from dialogue.rl.seeds import derive_seed
from nlu_nlg.generation.phrasebook import SPLITS, Phrasebook, Split, Utterance
from nlu_nlg.generation.scenes import scene_fields

_phrasebook = cache(Phrasebook)


def split_of(number: int) -> Split:
    """Of every ten rounds of six dialogues, one is for dev and one for test."""
    return SPLITS[max(number // 6 % 10 - 7, 0)]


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
                "speaker": speaker,
                "question": before,
                "say": utterance.text,
                "mrl": str(utterance.meaning),
                "phrasing": " ".join(utterance.phrasings),
                **scene_fields(exchange.scene),
            }
            before = utterance.text


def write_corpus(rows: Iterable[dict[str, Any]], folder: Path) -> dict[Split, int]:
    """Write `train.jsonl`, `dev.jsonl` and `test.jsonl`. Returns how many rows each has."""
    lines: dict[Split, list[str]] = {split: [] for split in SPLITS}
    for row in rows:
        lines[row["split"]].append(json.dumps(row) + "\n")
    for split, some in lines.items():
        write_atomically(folder / f"{split}.jsonl", "".join(some))
    return {split: len(some) for split, some in lines.items()}
