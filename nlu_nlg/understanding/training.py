"""Trains an NLU: on the shipped corpus or a user's, from nothing or from a trained model."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np

from games.errors import InputError
from nlu_nlg.corpus import Row, fingerprint, is_our_mrl, load_corpus, own_dev_rows, split_by_author
from nlu_nlg.mrl.parser import grammar
from nlu_nlg.seq2seq.batches import Example
from nlu_nlg.seq2seq.config import Architecture, Schedule
from nlu_nlg.seq2seq.hub import takes_segments
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.storage import CHECKPOINT_FILE, refuse_to_overwrite
from nlu_nlg.seq2seq.training import Progress, Trainer, likelihood
from nlu_nlg.seq2seq.vocabulary import Vocabulary
from nlu_nlg.understanding import loading
from nlu_nlg.understanding.calibration import choose_threshold, fit_pooling
from nlu_nlg.understanding.curriculum import Curriculum
from nlu_nlg.understanding.dialects import Dialect, Heard, SlotDialect, TuteeDialect
from nlu_nlg.understanding.interpreter import Interpreter
from nlu_nlg.understanding.linear import base_tokens
from nlu_nlg.understanding.outside import Outside
from nlu_nlg.understanding.respelling import ESTABLISHED, word_counts
from nlu_nlg.understanding.statements import stated_wins

# A small corpus is repeated up to this many rows an epoch, so that an epoch is worth scoring.
_SMALLEST_EPOCH = 240
_MOST_REPEATS = 30
_REHEARSED = 1200
# With fewer rows than this, going on from a model holds none out: each is a correction.
_WORTH_SPLITTING = 300
_REHEARSED_DEV = 600
_WARM_UP_EPOCHS = 8

Rows = Callable[[int], Sequence[Row]]


@dataclass(frozen=True)
class Plan:
    """What to train. None leaves a choice to `train`.

    Attributes:
        corpus: A file, folder or hub name; None for the shipped corpus.
        dev: Held-out rows; without them, some of the corpus's authors are held out.
        encoder: A pretrained encoder's hub name or folder; None for the recurrent one.
        start_from: A trained model to go on from, in place of `encoder`.
        outside: A folder of public data to mix into the shipped corpus.
        dialogues: Simulated dialogues to mix in too, from `tutee corpus build`.
        minutes: Pause after this long.
    """

    out: Path
    corpus: str | None = None
    dev: str | None = None
    encoder: str | None = None
    start_from: str | None = None
    outside: Path | None = None
    dialogues: str | None = None
    epochs: int | None = None
    patience: int = 3
    seed: int = 0
    minutes: float | None = None


def hear(row: Row) -> Heard:
    equipment = row.equipment
    try:
        return Heard.of(row.text, row.question, equipment)
    except InputError as error:
        raise InputError(f"{row.where}: {error}") from None


def examples_of(interpreter: Interpreter, rows: Sequence[Row]) -> list[Example]:
    return [interpreter.example(hear(r), r.mrl, bool(r.fields.get("act_only"))) for r in rows]


def heard_with_act(dialect: Dialect, row: Row) -> tuple[Heard, str]:
    heard = hear(row)
    return heard, dialect.act(dialect.tokens(row.mrl, heard)[0])


def _is_reply(row: Row) -> bool:
    from lark import UnexpectedInput

    try:
        grammar().parse(row.mrl.lower(), start="reply")
    except UnexpectedInput:
        return False
    return str(row.fields.get("speaker")).lower() != "agent"


def replies_in(source: str, split: str = "train") -> tuple[list[Row], Dialect]:
    """A corpus without the agent's own turns, and the kind of MRL that it is in."""
    return _replies(load_corpus(source, split), source)


def _replies(rows: list[Row], source: str) -> tuple[list[Row], Dialect]:
    if not is_our_mrl(rows):
        return rows, SlotDialect()
    if not (replies := list(filter(_is_reply, rows))):
        raise InputError(f"{source} holds only the agent's turns, and the NLU reads the teacher's.")
    return replies, TuteeDialect()


@dataclass(frozen=True)
class Material:
    """The rows of each epoch, the held-out ones, and a name for them all."""

    dialect: Dialect
    epoch: Rows
    dev: list[Row]
    identity: str
    words: dict[str, int]
    warm_up: Rows | None = None


def _material(plan: Plan) -> Material:
    simulated = replies_in(plan.dialogues)[0] if plan.dialogues else []
    curriculum = Curriculum(Outside(plan.outside), simulated, plan.seed)
    if plan.corpus is None:
        dev = replies_in(plan.dev, "dev")[0] if plan.dev else curriculum.dev()
        identity = f"{fingerprint(curriculum.rows + simulated)}/{bool(plan.outside)}"
        return Material(
            TuteeDialect(), curriculum.epoch, dev, identity, curriculum.words(), curriculum.warm_up
        )
    rows, dialect = replies_in(plan.corpus)
    rehearsing = bool(plan.start_from) and isinstance(dialect, TuteeDialect)
    if held_out := load_corpus(plan.dev, "dev") if plan.dev else own_dev_rows(plan.corpus):
        dev, dev_dialect = _replies(held_out, plan.dev or plan.corpus)
        if dev_dialect.name != dialect.name:
            raise InputError(f"The dev rows are in another kind of MRL than {plan.corpus}.")
    elif rehearsing and len(rows) < _WORTH_SPLITTING:
        dev = []
    else:
        rows, dev = split_by_author(rows, seed=plan.seed)
    own = rows * min(max(_SMALLEST_EPOCH // len(rows), 1), _MOST_REPEATS)
    # Even a word that the user wrote once is theirs, and no typo.
    identity, words = fingerprint(rows + dev), word_counts(row.text for row in rows * ESTABLISHED)
    if not rehearsing:
        return Material(dialect, lambda _: own, dev, identity, words)
    # The user's label stands where the shipped corpus has the same words.
    taught = {row.text.lower() for row in rows}

    def epoch(number: int) -> list[Row]:
        known = curriculum.epoch(number, max(_REHEARSED, len(own)))
        return own + [row for row in known if row.text not in taught]

    kept = Random(plan.seed).sample(curriculum.dev(), _REHEARSED_DEV)
    return Material(dialect, epoch, dev + kept, identity, words)


def _new_interpreter(plan: Plan, material: Material) -> Interpreter:
    dialect = material.dialect
    ours = isinstance(dialect, TuteeDialect)
    rows = (material.warm_up or material.epoch)(0)
    rows = [*rows, *material.epoch(0)] if material.warm_up else rows
    seen = Vocabulary.of(dialect.tokens(row.mrl, hear(row)) for row in rows).tokens
    if plan.start_from is None:
        architecture = Architecture(plan.encoder, focused=ours, hints=0.3 * ours)
        if plan.encoder is None:
            architecture = replace(architecture, dropout=0.2)
        else:
            architecture = replace(architecture, segmented=takes_segments(plan.encoder))
        vocabulary = Vocabulary([*(base_tokens() if ours else ()), *seen])
        return Interpreter(Seq2Seq(architecture, vocabulary, plan.seed), dialect, material.words)
    old = loading.restore(loading.model_folder(plan.start_from))
    if old.dialect.name != dialect.name:
        raise InputError(f"{plan.start_from} writes another kind of MRL than this corpus has.")
    vocabulary = Vocabulary([*old.model.vocabulary.tokens, *seen])
    model = Seq2Seq(old.model.architecture, vocabulary, plan.seed)
    model.adopt(old.model.weights())
    words = Counter(old.respell.counts) + Counter(material.words)
    return Interpreter(model, dialect, words, old.temperature, old.ask_below, old.second_opinion)


def _schedule(plan: Plan) -> Schedule:
    schedule = Schedule(patience=plan.patience, seed=plan.seed)
    if plan.corpus:
        schedule = replace(schedule, batch_tokens=600)
    if plan.start_from:
        gently = {"learning_rate": 4e-4, "adapter_rate": 1.5e-4}
        return replace(schedule, epochs=plan.epochs or 3, average=0.9, **gently)  # type: ignore[arg-type]
    if plan.corpus:
        return replace(schedule, epochs=plan.epochs or 15)
    return replace(schedule, epochs=plan.epochs or 4, batch_tokens=1400, learning_rate=1.2e-3)


def _warm_up(model: Seq2Seq, plan: Plan, material: Material, rows: Rows) -> Progress:
    """Train the recurrent layers and the decoder alone, and hand them to `model`."""
    architecture = replace(model.architecture, pretrained=None, dropout=0.1, segmented=False)
    small = Interpreter(
        Seq2Seq(architecture, model.vocabulary, plan.seed), material.dialect, material.words
    )
    dev = examples_of(small, [row for row in material.dev if "Win(" in row.mrl] or material.dev)
    schedule = Schedule(epochs=_WARM_UP_EPOCHS, learning_rate=2.5e-3, seed=plan.seed)
    progress = Trainer(small.model, schedule, plan.out / "warm-up", material.identity).run(
        lambda epoch: examples_of(small, rows(epoch)),
        lambda scored: likelihood(scored, dev),
        plan.minutes,
    )
    model.adopt(small.model.weights())
    return progress


def count_ngrams(interpreter: Interpreter, rows: Sequence[Row]) -> None:
    """Teach the second opinion these rows."""
    replies = (heard_with_act(interpreter.dialect, row) for row in rows)
    interpreter.second_opinion = interpreter.second_opinion.having_seen(
        (interpreter.source(heard), act) for heard, act in replies
    )


def calibrate(interpreter: Interpreter, dev: Sequence[Row]) -> None:
    """Set the acts' probabilities and the threshold for asking from held-out rows."""
    dialect = interpreter.dialect
    if isinstance(dialect, TuteeDialect):
        # Their act is seldom in doubt, so they would hide how often an ordinary reply is queried.
        dev = [row for row in dev if not stated_wins(row)]
    replies = (heard_with_act(dialect, row) for row in dev)
    known = [(heard, act) for heard, act in replies if act in interpreter.acts]
    if not known:
        return
    truth = np.array([interpreter.acts.index(act) for _, act in known])
    scores = interpreter.act_scores([heard for heard, _ in known])
    interpreter.temperature, interpreter.second_opinion.weight = fit_pooling(scores, truth)
    chances = interpreter.chances(scores)
    interpreter.ask_below = choose_threshold(chances.max(1), chances.argmax(1) == truth)


def train(plan: Plan, notify: Callable[[str], None] = lambda _: None) -> Progress:
    """Train, or go on training, and save the best model so far in `plan.out`."""
    refuse_to_overwrite(plan.out)
    material = _material(plan)
    if not isinstance(material.dialect, TuteeDialect):
        notify("This corpus is in a slot[value] MRL: the chat will not be able to use the model.")
    interpreter = _new_interpreter(plan, material)
    model, dev = interpreter.model, examples_of(interpreter, material.dev)
    if plan.start_from and plan.corpus:
        # What the user taught counts in the score too, or stopping early could undo it.
        dev += examples_of(interpreter, material.epoch(0)[:_SMALLEST_EPOCH])
    if material.warm_up and not plan.start_from and not (plan.out / CHECKPOINT_FILE).exists():
        notify("Warming up on descriptions of wins.")
        if not (progress := _warm_up(model, plan, material, material.warm_up)).finished:
            return progress
    trainer = Trainer(model, _schedule(plan), plan.out, f"{material.identity}/{plan.start_from}")
    notify(f"Training on {model.device.type}, with {len(material.dev):,} rows held out.")
    progress = trainer.run(
        lambda epoch: examples_of(interpreter, material.epoch(epoch)),
        lambda scored: likelihood(scored, dev),
        plan.minutes,
    )
    # The recurrent model is the paper's, and stays as the paper has it.
    if model.architecture.pretrained:
        count_ngrams(interpreter, material.epoch(0))
    # A few hundred rows set the threshold too roughly to overrule the one that it started with.
    floor = interpreter.ask_below if plan.start_from else 0.0
    calibrate(interpreter, material.dev)
    interpreter.ask_below = max(interpreter.ask_below, floor)
    loading.save(interpreter, plan.out)
    return progress
