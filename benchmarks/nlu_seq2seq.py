"""The other way to build the NLU: a small pretrained seq2seq, fine-tuned whole to write MRL.

It learns from the shipped curriculum for a fixed time, and is scored on the dev batches beside any
of our own models.

Run: python benchmarks/nlu_seq2seq.py --outside DATA --minutes 10 --beside FOLDER
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from nlu_nlg.corpus import Row
from nlu_nlg.mrl import MRLError, parse
from nlu_nlg.seq2seq.batches import by_length
from nlu_nlg.understanding.curriculum import Curriculum, written
from nlu_nlg.understanding.loading import load_interpreter
from nlu_nlg.understanding.outside import Outside
from nlu_nlg.understanding.training import hear

MODEL = "google/flan-t5-small"
BATCH_CHARACTERS = 3000
LEARNING_RATE = 1e-3


def prompt(row: Row) -> str:
    heard = hear(row)
    return f"question: {heard.question} reply: {heard.say}"


def batches(rows: Sequence[Row], characters: int) -> list[list[int]]:
    return by_length([len(row.question + row.text + row.mrl) for row in rows], characters)


def stream(curriculum: Curriculum) -> Iterator[list[Row]]:
    for epoch in count():
        rows = [row for row in curriculum.epoch(epoch) if not row.fields.get("act_only")]
        order = batches(rows, BATCH_CHARACTERS)
        Random(epoch).shuffle(order)
        yield from ([rows[at] for at in batch] for batch in order)


def fine_tune(model: Any, tokenizer: Any, curriculum: Curriculum, minutes: float) -> int:
    """Returns the number of rows seen."""
    optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE, fused=True)
    start, seen = time.monotonic(), 0
    for step, rows in enumerate(stream(curriculum), start=1):
        if (done := (time.monotonic() - start) / (60 * minutes)) >= 1:
            break
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(step / 30, 1, (1 - done) / 0.4)
        inputs = tokenizer(
            [*map(prompt, rows)],
            text_target=[row.mrl for row in rows],
            padding=True,
            return_tensors="pt",
        )
        inputs["labels"][inputs["labels"] == tokenizer.pad_token_id] = -100
        with torch.autocast("cpu", torch.bfloat16):
            model(**inputs).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        seen += len(rows)
    return seen


@torch.inference_mode()
def read(model: Any, tokenizer: Any, rows: Sequence[Row]) -> list[str]:
    mrls = [""] * len(rows)
    for batch in batches(rows, 4 * BATCH_CHARACTERS):
        inputs = tokenizer([prompt(rows[at]) for at in batch], padding=True, return_tensors="pt")
        outputs = model.generate(**inputs, max_new_tokens=100)
        for at, output in zip(batch, outputs, strict=True):
            mrls[at] = tokenizer.decode(output, skip_special_tokens=True)
    return mrls


def report(name: str, rows: Sequence[Row], mrls: Sequence[str]) -> None:
    acts = exact = 0
    for row, mrl in zip(rows, mrls, strict=True):
        try:
            meaning, truth = parse(mrl), parse(row.mrl)
        except MRLError:
            continue
        acts += meaning.act == truth.act
        exact += meaning == truth
    print(f"{name}: act {acts / len(rows):.1%}, exact MRL {exact / len(rows):.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outside", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--beside", nargs="*", default=["default"], help="Our models to score.")
    options = parser.parse_args()
    torch.manual_seed(0)
    # The model stays in eval mode: dropout is slow on a CPU, and no row is seen twice.
    model, tokenizer = (
        kind.from_pretrained(MODEL) for kind in (AutoModelForSeq2SeqLM, AutoTokenizer)
    )
    seen = fine_tune(model, tokenizer, Curriculum(Outside(options.outside)), options.minutes)
    dev = written("dev")[::2]
    report(f"{MODEL}, after {seen:,} rows", dev, read(model, tokenizer, dev))
    for name in options.beside:
        guesses = load_interpreter(name).guess([*map(hear, dev)])
        report(name, dev, [found[0].mrl for found in guesses])


if __name__ == "__main__":
    main()
