"""Trains an NLG on a corpus, in Tutee's MRL or a `slot[value]` one."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from games.errors import InputError
from nlu_nlg.corpus import Row, fingerprint, is_our_mrl, split_by_author
from nlu_nlg.generation import slotted
from nlu_nlg.generation.coverage import Coverage
from nlu_nlg.generation.loading import TASK
from nlu_nlg.generation.planning import plan as plan_turn
from nlu_nlg.generation.repertoire import Repertoire, Sample, merged, sample_of
from nlu_nlg.generation.scenes import scene_of
from nlu_nlg.generation.speaker import Speaker
from nlu_nlg.generation.tokens import Pair
from nlu_nlg.mrl import parse
from nlu_nlg.seq2seq.batches import Example
from nlu_nlg.seq2seq.config import Architecture, Schedule
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.storage import refuse_to_overwrite, save_model
from nlu_nlg.seq2seq.training import Progress, Trainer, likelihood
from nlu_nlg.seq2seq.vocabulary import Vocabulary

ARCHITECTURE = Architecture(hidden=128, embedding=64, buckets=2048, heads=2, dropout=0.1)
MAX_TOKENS = 100
_BATCH_SENTENCES = 64
# A small corpus is repeated up to this many rows an epoch, so that an epoch is worth scoring.
_SMALLEST_EPOCH = 2000
_MOST_COPIES = 6
# In a corpus this large, a word seen once or twice is most likely a slip.
_LARGE = 10_000

Notify = Callable[[str], None]


@dataclass(frozen=True)
class Plan:
    """How to train.

    Attributes:
        minutes: Pause after this long.
    """

    out: Path
    epochs: int = 10
    patience: int = 3
    seed: int = 0
    minutes: float | None = None


@dataclass(frozen=True)
class _Material:
    train: list[Pair]
    dev: list[Pair]
    vocabulary: Vocabulary
    finish: Callable[[Seq2Seq], Speaker | slotted.SlotWriter]


def _short(pair: Pair) -> bool:
    return max(map(len, pair)) <= MAX_TOKENS


def _samples(rows: Sequence[Row]) -> list[Sample]:
    samples = []
    for row in rows:
        scene = scene_of(row)
        clause = merged(plan_turn(parse(row.mrl), scene))
        samples.append(sample_of(row.text, clause, scene.equipment) if clause else None)
    return [sample for sample in samples if sample and _short(sample.pair)]


def _report_left_out(rows: int, kept: int, notify: Notify) -> None:
    why = f"say things that cannot be matched to their MRL, or run past {MAX_TOKENS} words"
    if not kept:
        raise InputError(f"There is nothing to train on: all the sentences {why}.")
    if kept < rows:
        notify(f"Left out {rows - kept:,} of {rows:,} sentences, which {why}.")


def _in_our_mrl(rows: Sequence[Row], dev: Sequence[Row], notify: Notify) -> _Material:
    samples = _samples(rows)
    _report_left_out(len(rows), len(samples), notify)
    vocabulary = Vocabulary.of(sample.target for sample in samples)
    repertoire = Repertoire.of(samples, vocabulary)
    # Dialogues ask for a win far more often than they ask anything else.
    train = [s.pair for s, n in Counter(samples).items() for _ in range(min(n, _MOST_COPIES))]
    held = [sample.pair for sample in dict.fromkeys(_samples(dev))]
    return _Material(train, held, vocabulary, lambda model: Speaker(model, repertoire))


def _in_slots(rows: Sequence[Row], dev: Sequence[Row], notify: Notify) -> _Material:
    notify("This corpus is in a slot[value] MRL: the chat will not be able to use the model.")
    copied = slotted.copied_slots(rows)
    if copied:
        notify(f"The values of {', '.join(copied)} will be copied word for word.")

    def pairs(some: Sequence[Row]) -> list[tuple[Row, Pair]]:
        found = ((row, slotted.pair_of(row, copied)) for row in some)
        return [(row, pair) for row, pair in found if pair and _short(pair)]

    kept = pairs(rows)
    _report_left_out(len(rows), len(kept), notify)

    def finish(model: Seq2Seq) -> slotted.SlotWriter:
        facts = [(pair.target, slotted.content_of(row.mrl, copied).facts) for row, pair in kept]
        return slotted.SlotWriter(model, copied, Coverage.fit(facts))

    train = [pair for _, pair in kept]
    vocabulary = Vocabulary.of((pair.target for pair in train), 5 if len(train) > _LARGE else 1)
    return _Material(train, [pair for _, pair in pairs(dev)], vocabulary, finish)


def examples_of(model: Seq2Seq, pairs: Sequence[Pair]) -> list[Example]:
    sources = {source: slotted.source_of(model, source) for source in {p.source for p in pairs}}
    return [Example(sources[pair.source], model.vocabulary.encode(pair.target)) for pair in pairs]


def train(
    rows: Sequence[Row], dev: Sequence[Row], plan: Plan, notify: Notify = lambda _: None
) -> Progress:
    """Train, or go on training, and save the best model so far in `plan.out`.

    Without `dev` rows, a tenth of the rows is held out, by author.
    """
    refuse_to_overwrite(plan.out)
    ours = is_our_mrl([*rows, *dev])
    if not dev:
        rows, dev = split_by_author(rows, seed=plan.seed)
    material = (_in_our_mrl if ours else _in_slots)(rows, dev, notify)
    model = Seq2Seq(ARCHITECTURE, material.vocabulary, plan.seed)
    examples = examples_of(model, material.train)
    held = examples_of(model, material.dev) or examples
    repeats = max(_SMALLEST_EPOCH // len(examples), 1)
    width = sum(len(example.source) for example in examples) / len(examples)
    schedule = Schedule(
        epochs=plan.epochs,
        batch_tokens=round(width * _BATCH_SENTENCES / (1 if len(examples) > _LARGE else 2)),
        learning_rate=3e-3,
        patience=plan.patience,
        seed=plan.seed,
    )
    trainer = Trainer(model, schedule, plan.out, fingerprint([*rows, *dev]))
    notify(f"Training on {model.device.type}, with {len(dev):,} rows held out.")
    progress = trainer.run(
        lambda _: examples * repeats, lambda scored: likelihood(scored, held), plan.minutes
    )
    save_model(model, plan.out, TASK, material.finish(model).details())
    return progress
