"""Scores an NLG against a corpus: BLEU, slot errors, and the worst cases."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

from sacrebleu.metrics.bleu import BLEU

from games.errors import InputError
from nlu_nlg.corpus import Row, is_our_mrl
from nlu_nlg.generation.planning import plan
from nlu_nlg.generation.scenes import scene_of
from nlu_nlg.generation.slotted import SlotWriter, content_of
from nlu_nlg.generation.speaker import Speaker
from nlu_nlg.generation.tokens import Pair, delexicalise
from nlu_nlg.mrl import parse
from nlu_nlg.protocols import NLG


class Case(NamedTuple):
    """What was said for one MRL in one scene.

    Attributes:
        slots: How many there were to say.
        errors: Those left out, made up or wrong.
        draft: What the seq2seq read and wrote; None for a fixed sentence.
    """

    mrl: str
    text: str
    references: list[str]
    slots: int
    errors: list[str]
    draft: Pair | None


@dataclass
class Report:
    """BLEU is sacrebleu's, lower-cased, against all the references of each MRL."""

    rows: int
    mrls: int
    bleu: float
    exact_match: float
    slot_error_rate: float
    fixed_sentences: float
    worst: list[dict[str, Any]] = field(default_factory=list)


def _alike(rows: Sequence[Row], ours: bool) -> list[list[Row]]:
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        key = (str(parse(row.mrl)), repr(scene_of(row))) if ours else (row.mrl, "")
        groups.setdefault(key, []).append(row)
    return list(groups.values())


def _in_our_mrl(nlg: NLG, rows: list[Row], variant: int) -> Case:
    meaning, scene = parse(rows[0].mrl), scene_of(rows[0])
    text, draft = nlg.say(meaning, scene, variant), None
    if isinstance(nlg, Speaker):
        drafts = [sentence.draft for sentence in nlg.sentences(meaning, scene, variant)]
        draft = drafts[-1] if all(drafts) else None
    clauses = plan(meaning, scene)
    unsaid = [
        argument
        for clause in clauses
        for argument in clause.unsaid(set(delexicalise(text, clause.slots).slots))
    ]
    slots = sum(len(clause.needs) for clause in clauses)
    return Case(rows[0].mrl, text, [row.text for row in rows], slots, unsaid, draft)


def cases(nlg: NLG | SlotWriter, rows: Sequence[Row], seed: int = 0) -> list[Case]:
    ours = is_our_mrl(rows)
    if ours == isinstance(nlg, SlotWriter):
        raise InputError(f"{rows[0].where}: this is another kind of MRL than the model reads.")
    groups = _alike(rows, ours)
    if not isinstance(nlg, SlotWriter):
        return [_in_our_mrl(nlg, group, seed + n) for n, group in enumerate(groups)]
    found = []
    for group, draft in zip(groups, nlg.drafts([group[0].mrl for group in groups]), strict=True):
        mrl = group[0].mrl
        content = content_of(mrl, nlg.copied)
        slots, errors = len(content.values) + len(content.facts), nlg.errors(draft.target, content)
        references = [row.text for row in group]
        found.append(Case(mrl, nlg.text(mrl, draft.target), references, slots, errors, draft))
    return found


def bleu(said: Sequence[Case]) -> float:
    references = list(zip_longest(*(case.references for case in said)))
    return float(BLEU(lowercase=True).corpus_score([case.text for case in said], references).score)


def report(said: Sequence[Case], worst: int = 10) -> Report:
    """The worst cases are those with the most slot errors, and then the lowest BLEU."""
    metric = BLEU(lowercase=True, effective_order=True)
    scores = [metric.sentence_score(case.text, case.references).score for case in said]
    ranked = sorted(zip(said, scores, strict=True), key=lambda one: (-len(one[0].errors), one[1]))
    firsts: dict[str, tuple[Case, float]] = {}
    for case, score in ranked:
        firsts.setdefault(case.mrl, (case, score))
    return Report(
        rows=sum(len(case.references) for case in said),
        mrls=len(said),
        bleu=round(bleu(said), 2),
        exact_match=sum(c.text.lower() in map(str.lower, c.references) for c in said) / len(said),
        slot_error_rate=sum(len(c.errors) for c in said) / max(sum(c.slots for c in said), 1),
        fixed_sentences=sum(case.draft is None for case in said) / len(said),
        worst=[
            {
                "mrl": case.mrl,
                "text": case.text,
                "reference": case.references[0],
                "errors": case.errors,
                "bleu": round(score, 2),
            }
            for case, score in list(firsts.values())[:worst]
        ],
    )
