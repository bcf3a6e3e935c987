"""The trained NLG: it picks a brief, lets the seq2seq word it, checks it, and fills its slots."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import torch

from nlu_nlg.generation.clauses import Clause, fill
from nlu_nlg.generation.planning import plan
from nlu_nlg.generation.repertoire import Brief, Keeper, Numbers, Repertoire, merged
from nlu_nlg.generation.slotted import source_of
from nlu_nlg.generation.templates import plain_sentence
from nlu_nlg.generation.tokens import Pair, Tokens, join, slot_of
from nlu_nlg.mrl import Meaning
from nlu_nlg.mrl.acts import ContextSwitch
from nlu_nlg.protocols import Scene
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.search import beam_search

DIALECT = "tutee"
_WIDTH = 3
# A draft this far behind the best in log probability is likely to be two sentences spliced.
_NEARLY_AS_GOOD = 1.5
_ATTEMPTS = 3


class Sentence(NamedTuple):
    """Some words, and the model's draft of them; None where the fixed sentence stood in."""

    text: str
    draft: Pair | None


def is_sound(tokens: Tokens, brief: Brief) -> bool:
    """Whether a draft has just its brief's slots, closes its brackets, and does not loop."""
    text, runs = join(tokens), list(zip(*(tokens[n:] for n in range(5)), strict=False))
    return (
        tuple(sorted(filter(None, map(slot_of, tokens)))) == brief.slots
        and text.count("(") == text.count(")")
        and len(set(runs)) == len(runs)
    )


class Speaker:
    """Says what its corpus taught it to say, and anything else in a fixed sentence."""

    def __init__(self, model: Seq2Seq, repertoire: Repertoire) -> None:
        self.model = model
        self.repertoire = repertoire
        self._drafts = lru_cache(maxsize=1 << 14)(self._search)

    @classmethod
    def restore(cls, model: Seq2Seq, details: dict[str, Any]) -> "Speaker":
        return cls(model, Repertoire.from_dict(details))

    def details(self) -> dict[str, Any]:
        return {"dialect": DIALECT, **self.repertoire.as_dict()}

    def say(self, meaning: Meaning, scene: Scene, variant: int = 0) -> str:
        return " ".join(sentence.text for sentence in self.sentences(meaning, scene, variant))

    def sentences(self, meaning: Meaning, scene: Scene, variant: int = 0) -> list[Sentence]:
        """The turn as a whole if the model knows such turns, and otherwise part by part."""
        clauses = plan(meaning, scene)
        seed = f"{meaning}/{scene.shown}"
        if (whole := merged(clauses)) and (sentence := self._word(whole, seed, variant)):
            return [sentence]
        first, *rest = meaning.acts
        if isinstance(first, ContextSwitch) and rest:
            question = self.sentences(Meaning.of(*rest), scene, variant)
            if all(sentence.draft for sentence in question):
                return self.sentences(Meaning.of(first), scene, variant) + question
        return [
            self._word(clause, seed, variant) or Sentence(plain_sentence(clause), None)
            for clause in clauses
        ]

    def _word(self, clause: Clause, seed: str, variant: int) -> Sentence | None:
        """Variants go round the openings, so that each begins unlike the one before."""
        briefs: dict[Numbers, list[Brief]] = defaultdict(list)
        for brief in self.repertoire.briefs(clause):
            for opening in self.repertoire.openings[brief]:
                briefs[opening].append(brief)
        openings = Random(seed).sample(sorted(briefs), len(briefs))
        rng = Random(f"{seed}/{variant}")
        for attempt in range(min(_ATTEMPTS, len(openings))):
            lap, place = divmod(variant + attempt, len(openings))
            brief = rng.choice(briefs[openings[place]])
            if drafts := self._drafts(brief, openings[place]):
                tokens = drafts[(lap + len(seed)) % len(drafts)]
                return Sentence(fill(join(tokens), clause.slots, rng), Pair(brief.source, tokens))
        return None

    @torch.inference_mode()
    def _search(self, brief: Brief, opening: Numbers) -> Sequence[Tokens]:
        model = self.model
        sequels = self.repertoire.sequels[brief[:2]]
        keeper = Keeper(model.vocabulary, sequels, opening, Counter(brief.slots))
        memory = model.encode([source_of(model, brief.source)])
        beam = beam_search(model, memory, [keeper], width=_WIDTH)[0]
        drafts = {tuple(model.vocabulary.decode(one.tokens)): one.log_probability for one in beam}
        sound = {tokens: score for tokens, score in drafts.items() if is_sound(tokens, brief)}
        floor = max(sound.values(), default=0) - _NEARLY_AS_GOOD
        return [tokens for tokens, score in sound.items() if score >= floor]
