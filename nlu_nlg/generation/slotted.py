"""Generation from other people's `slot[value]` MRLs. Nothing here knows any domain."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlu_nlg.corpus import Row
from nlu_nlg.generation.clauses import fill
from nlu_nlg.generation.coverage import Coverage
from nlu_nlg.generation.tokens import Pair, Tokens, delexicalise, join, slot_of, tokenise
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.search import Unguided, beam_search
from nlu_nlg.seq2seq.source import Source, WordReader
from nlu_nlg.seq2seq.vocabulary import END
from nlu_nlg.slots import parse_slots

DIALECT = "slots"
_COPIED_SHARE = 0.9
_WIDTH = 10
_BATCH = 32
_LENGTH_PENALTY = 0.6


class Content(NamedTuple):
    """An MRL as the model sees it.

    Attributes:
        values: What fills each slot that is copied.
        facts: The other slots, each with its value.
    """

    source: Tokens
    values: dict[str, tuple[str, ...]]
    facts: frozenset[str]


def copied_slots(rows: Sequence[Row]) -> list[str]:
    """The slots whose values nearly always stand in the sentence word for word, as names do."""
    found: dict[str, list[bool]] = defaultdict(list)
    for row in rows:
        for slot, value in parse_slots(row.mrl).pairs:
            found[slot.lower()].append(bool(value) and value.lower() in row.text.lower())
    return sorted(slot for slot, seen in found.items() if sum(seen) >= _COPIED_SHARE * len(seen))


def content_of(mrl: str, copied: Sequence[str]) -> Content:
    slots = parse_slots(mrl)
    source = [slots.act.lower()] if slots.act else []
    values: dict[str, tuple[str, ...]] = {}
    facts, times = set[str](), Counter[str]()
    # One order for all, so that the order in which an MRL lists its slots makes no difference.
    for slot, value in sorted(slots.pairs, key=lambda pair: pair[0].lower()):
        if (slot := slot.lower()) in copied and value:
            word = "".join(filter(str.isalnum, slot))
            times[word] += 1
            name = word if times[word] == 1 else f"{word}_{times[word]}"
            values[name] = (value,)
            source.append(f"{{{name}}}")
        else:
            facts.add(fact := f"{slot}[{value.lower()}]")
            source.append(fact)
    return Content(tuple(source), values, frozenset(facts))


def pair_of(row: Row, copied: Sequence[str]) -> Pair | None:
    """None if the sentence misspells or leaves out a value that should be copied."""
    content = content_of(row.mrl, copied)
    template, used, _ = delexicalise(row.text, content.values)
    return Pair(content.source, tokenise(template)) if set(used) == set(content.values) else None


def source_of(model: Seq2Seq, tokens: Tokens) -> Source:
    return WordReader(model.architecture.buckets).tokens(tokens)


@dataclass
class SlotWriter:
    """Writes the likeliest sentence among those of the beam with the fewest slot errors."""

    model: Seq2Seq
    copied: Sequence[str]
    coverage: Coverage

    @classmethod
    def restore(cls, model: Seq2Seq, details: dict[str, Any]) -> "SlotWriter":
        return cls(model, details["copied"], Coverage(details["coverage"]))

    def details(self) -> dict[str, Any]:
        return {"dialect": DIALECT, "copied": self.copied, "coverage": self.coverage.weights}

    def errors(self, tokens: Tokens, content: Content) -> list[str]:
        """The slots that a sentence leaves out, makes up or gets wrong."""
        said = set(filter(None, map(slot_of, tokens)))
        facts = self.coverage.errors(tokens, content.facts)
        return sorted(said ^ set(content.values) | {fact.partition("[")[0] for fact in facts})

    def drafts(self, mrls: Sequence[str], variant: int = 0) -> list[Pair]:
        """For each MRL, what the model reads and what it writes."""
        contents = [content_of(mrl, self.copied) for mrl in mrls]
        distinct = sorted({c.source: c for c in contents}.values(), key=lambda c: len(c.source))
        best: dict[Tokens, Tokens] = {}
        for start in range(0, len(distinct), _BATCH):
            batch = distinct[start : start + _BATCH]
            beams = self._search(batch, insist=False)
            short = [c for c in batch if all(self.errors(draft, c) for draft in beams[c.source])]
            longer = self._search(short, insist=True) if short else {}
            for content in batch:
                drafts = beams[content.source] + longer.get(content.source, []) or [()]
                counts = [len(self.errors(draft, content)) for draft in drafts]
                fewest = [d for d, n in zip(drafts, counts, strict=True) if n == min(counts)]
                best[content.source] = fewest[variant % len(fewest)]
        return [Pair(content.source, best[content.source]) for content in contents]

    def _search(self, batch: Sequence[Content], insist: bool) -> dict[Tokens, list[Tokens]]:
        model = self.model
        beams = beam_search(
            model,
            model.encode([source_of(model, content.source) for content in batch]),
            [_Insistent(self, content) for content in batch] if insist else None,
            width=_WIDTH,
            length_penalty=_LENGTH_PENALTY,
            margin=12,
        )
        return {
            content.source: [tuple(model.vocabulary.decode(one.tokens)) for one in beam]
            for content, beam in zip(batch, beams, strict=True)
        }

    def text(self, mrl: str, tokens: Tokens) -> str:
        values = content_of(mrl, self.copied).values
        return fill(join(t for t in tokens if slot_of(t) in (None, *values)), values)

    def write(self, mrl: str, variant: int = 0) -> str:
        return self.text(mrl, self.drafts([mrl], variant)[0].target)


@dataclass(frozen=True)
class _Insistent(Unguided):
    """Lets no sentence end while it has a slot error, for when a whole beam has stopped short."""

    writer: SlotWriter
    content: Content
    tokens: Tokens = ()

    def allowed(self) -> NDArray[np.bool_]:
        mask = np.ones(len(self.writer.model.vocabulary), dtype=np.bool_)
        mask[END] = not self.writer.errors(self.tokens, self.content)
        return mask

    def after(self, token: int) -> "_Insistent":
        return replace(self, tokens=(*self.tokens, self.writer.model.vocabulary.tokens[token]))
