"""Checks that a sentence says exactly its MRL, by means that the generator does not use.

A classifier reads the kind of question from the finished words. The cells, pieces and properties
that they name are then read back, and compared with the board that the partner is asked about.
"""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import atan2, degrees
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from dialogue.corpus.mentions import Mention, back_references, mentions
from dialogue.corpus.simulation import Dialogue, Exchange
from dialogue.questions import board_asked
from games.equipment import Equipment
from games.errors import InputError
from games.grid import cells_of
from nlu_nlg.generation.phrasebook import SPLITS, Phrasebook
from nlu_nlg.generation.plain import PlainNLG
from nlu_nlg.generation.speaker import Speaker
from nlu_nlg.mrl import Signal, acts, topics
from nlu_nlg.protocols import NLG
from nlu_nlg.summary.wording import describe

_COUNTS = "two three four five six seven eight nine ten"
_GUESSED = {Signal.AFFIRM: "yes", Signal.NEGATE: "no", Signal.UNKNOWN: "don't know"}
_TURNS = {"a quarter turn anticlockwise": 90, "half a turn": 180, "a quarter turn clockwise": 270}
_RENDERINGS = 600


def kind_of(exchange: Exchange) -> str:
    act = exchange.question.act
    if isinstance(act, acts.Confirm | acts.Request):
        counted = act.topic == topics.Reason(topics.QUANTITY)
        return f"{type(act).__name__}({'quantity' if counted else type(act.topic).__name__})"
    if Signal.START in exchange.turn:
        return str(exchange.turn)
    return act.value if isinstance(act, Signal) else type(act).__name__


def _quoted(exchange: Exchange) -> str:
    """The rules or the reply that a turn must repeat, word for word."""
    match exchange.question.act:
        case acts.ReadBack(claims):
            return describe(claims, exchange.scene.equipment)
        case acts.Clarify(guess) if len(guess.acts) > 1 or guess.acts[0] not in _GUESSED:
            return PlainNLG().say(guess, exchange.scene)
    return ""


def _own_words(text: str, exchange: Exchange) -> str:
    return (text.replace(quoted, " ") if (quoted := _quoted(exchange)) else text).lower()


class Auditor:
    """Learns the kinds of question from `exchanges`, put into the phrasings of every split."""

    def __init__(self, exchanges: Iterable[Exchange]) -> None:
        by_kind: dict[str, list[Exchange]] = {}
        for exchange in exchanges:
            by_kind.setdefault(kind_of(exchange), []).append(exchange)
        voices: list[NLG] = [PlainNLG(), *map(Phrasebook, ("train", "train", *SPLITS))]
        said: Counter[tuple[str, str]] = Counter()
        for kind, some in by_kind.items():
            for n in range(_RENDERINGS):
                one = some[n // len(voices) % len(some)]
                text = voices[n % len(voices)].say(one.turn, one.scene, n)
                said[_own_words(text, one), kind] += 1
        # One weighted row stands for its copies: the same fit, and many times as fast.
        texts, kinds = zip(*said, strict=True)
        words = CountVectorizer(binary=True, ngram_range=(1, 2), token_pattern=r"[a-z']{2,}")
        self._classifier = make_pipeline(
            words, LinearSVC(dual=True, max_iter=20_000, random_state=0)
        )
        self._classifier.fit(texts, kinds, linearsvc__sample_weight=list(said.values()))

    def faults(self, spoken: Sequence[tuple[Exchange, str]]) -> list[list[str]]:
        """For each turn and its words, the ways in which they differ."""
        own = [_own_words(text, exchange) for exchange, text in spoken]
        found = []
        for (exchange, text), words, kind in zip(
            spoken, own, self._classifier.predict(own), strict=True
        ):
            faults = [] if kind == kind_of(exchange) else [f"reads as {kind}"]
            if _quoted(exchange) not in text:
                faults.append("does not repeat the rules or the reply")
            try:
                faults += _faults(words, exchange)
            except InputError as error:
                faults.append(str(error))
            found.append(faults)
        return found


def _faults(text: str, exchange: Exchange) -> Iterator[str]:
    equipment, act = exchange.scene.equipment, exchange.question.act
    assert equipment is not None
    text = text.replace(equipment.name.replace("-", " "), "it")
    switch = exchange.turn.first(acts.ContextSwitch)
    number = act.reply if isinstance(act, acts.Conflict) else switch and switch.number
    if back_references(text) != ({number} if number else set()):
        yield "refers back to the wrong turn"
    if isinstance(act, acts.Clarify) and not _quoted(exchange):
        guesses = {one for one, word in _GUESSED.items() if re.search(rf"\b{word}\b", text)}
        if guesses != set(act.guess.acts):
            yield "offers the wrong guess"
    counts = {
        n for n, word in enumerate(_COUNTS.split(), 2) if re.search(rf"\b{word}\b(?! c)", text)
    }
    if counts - {exchange.scene.cells.bit_count()}:
        yield "miscounts the pieces"
    if _properties_said(text, equipment) != _properties_meant(act, equipment):
        yield "names the wrong properties"
    yield from _cell_faults(text, exchange, equipment)


def _properties_said(text: str, equipment: Equipment) -> set[str]:
    if "in every way" in text:
        return set(equipment.properties)
    if "not all the same" in text:
        return set()
    return set(re.findall(r"[a-z]+", text.replace("colour", "color"))) & set(equipment.properties)


def _properties_meant(act: acts.Act, equipment: Equipment) -> set[str]:
    match act:
        case acts.Confirm(topics.Layout(_, shared)):
            return set(shared)
        case acts.Confirm(topics.Reason(name) | topics.ChangePiece(_, name)):
            return {known for known in equipment.properties if known == name}
    return set()


def _cell_faults(text: str, exchange: Exchange, equipment: Equipment) -> Iterator[str]:
    grid, scene, act = equipment.grid, exchange.scene, exchange.question.act
    topic = act.topic if isinstance(act, acts.Confirm | acts.Request) else None
    asked = board_asked(exchange.question, equipment)
    meant: set[Mention] = set()
    if isinstance(topic, topics.Layout | topics.Translate | topics.Rotate) and asked:
        meant.add(Mention("place" if isinstance(topic, topics.Layout) else "target", asked.cells))
    if isinstance(act, acts.Request) and act.part:
        meant.add(Mention("place", grid.mask(act.part)))
    piece = None
    match topic:
        case topics.Rotate(None):
            piece = cells_of(scene.cells)[0]
        case topics.Rotate(at) | topics.RemovePiece(at) | topics.ChangePiece(at) if at:
            piece = grid.index(*at)
    if piece is not None:
        meant.add(Mention("piece", 1 << piece))
    said = set(mentions(text, grid, scene.cells))
    if meant - said:
        yield "leaves out cells"
    if said - meant - {Mention("place", scene.cells)}:
        yield "names the wrong cells"
    values = {word for word in re.findall(r"[a-z]+", text) if equipment.property_of(word)}
    if values - set(scene.pieces.get(-1 if piece is None else piece, {}).values()):
        yield "describes the wrong piece"
    if isinstance(topic, topics.Rotate) and _angle(text) not in (None, topic.angle):
        yield "turns the wrong way"


def _angle(text: str) -> int | None:
    if pointing := re.search(
        r"to point (?:straight )?(up|down)?(?: and to the )?(left|right)?", text
    ):
        rise = {"up": 1, "down": -1}.get(pointing[1], 0)
        run = {"right": 1, "left": -1}.get(pointing[2], 0)
        return round(degrees(atan2(rise, run))) % 360
    return next((angle for words, angle in _TURNS.items() if words in text), None)


@dataclass
class Audit:
    """What an NLG said over some dialogues.

    Attributes:
        exact: The share of turns in which the audit found no fault.
        fixed_sentences: The share in which a fixed sentence stood in for the model.
        wordings: How many different sentences there were, slots apart.
    """

    dialogues: int
    turns: int
    exact: float
    fixed_sentences: float
    wordings: int
    milliseconds: dict[str, float]
    faults: list[dict[str, Any]] = field(default_factory=list)


def audit(nlg: NLG, dialogues: Sequence[Dialogue], seed: int = 0, worst: int = 10) -> Audit:
    exchanges = [exchange for dialogue in dialogues for exchange in dialogue.exchanges]
    spoken, seconds, drafts = [], [], []
    for variant, exchange in enumerate(exchanges, start=seed):
        start = time.perf_counter()
        spoken.append((exchange, nlg.say(exchange.turn, exchange.scene, variant)))
        seconds.append(time.perf_counter() - start)
        if isinstance(nlg, Speaker):
            drafts.append(
                [one.draft for one in nlg.sentences(exchange.turn, exchange.scene, variant)]
            )
    faults: list[dict[str, Any]] = [
        {"mrl": str(exchange.turn), "text": text, "errors": found}
        for (exchange, text), found in zip(spoken, Auditor(exchanges).faults(spoken), strict=True)
        if found
    ]
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    return Audit(
        dialogues=len(dialogues),
        turns=len(spoken),
        exact=1 - len(faults) / len(spoken),
        fixed_sentences=1 - sum(map(all, drafts)) / len(spoken),
        wordings=len({draft.target for turn in drafts for draft in turn if draft}),
        milliseconds={"median": round(float(median), 2), "p95": round(float(slow), 2)},
        faults=faults[:worst],
    )
