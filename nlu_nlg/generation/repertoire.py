"""What a corpus in Tutee's MRL teaches a model to say, and the guide that keeps it to that."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.equipment import Equipment
from nlu_nlg.generation.clauses import Clause
from nlu_nlg.generation.tokens import Pair, Tokens, delexicalise, slot_of, tokenise
from nlu_nlg.seq2seq.search import Unguided
from nlu_nlg.seq2seq.vocabulary import END, START, Vocabulary

# A word must have followed the three before it in some sentence of the same topic.
CONTEXT = 3
_CELL = re.compile(r"[a-z][0-9]{1,2}")
# Their values are everyday words, so that a second match may be chance.
_SAID_ONCE = ("nth", "number", "guess", "kind", "count", "another", "other", "besides")

Numbers = tuple[int, ...]


class Brief(NamedTuple):
    """What a sentence is to say: a delexicalised MRL.

    Attributes:
        frame: The kind of act.
        literals: The arguments that the sentence puts in words of its own, and no slot.
    """

    frame: str
    literals: Tokens
    slots: Tokens

    @property
    def source(self) -> Tokens:
        return (*self.frame.split(), *self.literals, *(f"{{{slot}}}" for slot in self.slots))


class Sample(NamedTuple):
    brief: Brief
    target: Tokens

    @property
    def pair(self) -> Pair:
        return Pair(self.brief.source, self.target)


def merged(clauses: Sequence[Clause]) -> Clause | None:
    """A whole turn as one clause; None if two of its clauses use the same slot."""
    whole = Clause(" ".join(clause.frame for clause in clauses))
    for clause in clauses:
        if whole.slots.keys() & clause.slots.keys():
            return None
        whole.slots |= clause.slots
        whole.needs |= clause.needs
        whole.wants += clause.wants
    return whole


def _particulars(text: str, equipment: Equipment | None) -> set[str]:
    """The cells and the values of pieces that some text names."""
    words = re.findall(r"\w+", text.lower())
    return {w for w in words if _CELL.fullmatch(w) or (equipment and equipment.property_of(w))}


def sample_of(text: str, clause: Clause, equipment: Equipment | None = None) -> Sample | None:
    """A translation with its slots found; None if it might be false of another board."""
    template, slots, doubtful = delexicalise(text, clause.slots)
    literals = tuple(clause.unsaid(set(slots)))
    repeated = any(slots.count(slot) > 1 for slot in _SAID_ONCE)
    stray = _particulars(template, equipment) - _particulars(" ".join(literals), equipment)
    if doubtful or repeated or stray:
        return None
    return Sample(Brief(clause.frame, literals, slots), tokenise(template))


@dataclass(frozen=True)
class Repertoire:
    """The briefs that a model was trained on.

    Attributes:
        openings: For each brief, how its sentences began.
        sequels: For each frame and its literals, the tokens that followed each context.
    """

    openings: Mapping[Brief, Sequence[Numbers]]
    sequels: Mapping[tuple[str, Tokens], Mapping[Numbers, Sequence[int]]]

    @classmethod
    def of(cls, samples: Iterable[Sample], vocabulary: Vocabulary) -> "Repertoire":
        openings: dict[Brief, set[Numbers]] = defaultdict(set)
        sequels: dict[tuple[str, Tokens], dict[Numbers, set[int]]] = {}
        for brief, target in sorted(set(samples)):
            numbers = (START,) * CONTEXT + tuple(vocabulary.encode(target))
            openings[brief].add(numbers[CONTEXT : 2 * CONTEXT])
            topic = sequels.setdefault(brief[:2], defaultdict(set))
            for at in range(CONTEXT, len(numbers)):
                topic[numbers[at - CONTEXT : at]].add(numbers[at])
        return cls(
            {brief: sorted(some) for brief, some in openings.items()},
            {key: {c: sorted(some) for c, some in one.items()} for key, one in sequels.items()},
        )

    def as_dict(self) -> dict[str, Any]:
        return {
            "openings": list(self.openings.items()),
            "sequels": [
                [*key, [[*context, *some] for context, some in topic.items()]]
                for key, topic in self.sequels.items()
            ],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Repertoire":
        openings = {
            Brief(frame, tuple(literals), tuple(slots)): list(map(tuple, some))
            for (frame, literals, slots), some in data["openings"]
        }
        sequels = {
            (frame, tuple(literals)): {tuple(row[:CONTEXT]): row[CONTEXT:] for row in rows}
            for frame, literals, rows in data["sequels"]
        }
        return cls(openings, sequels)

    def briefs(self, clause: Clause) -> list[Brief]:
        """The clearest of the briefs that say exactly this clause."""
        fitting = [
            brief
            for brief in self.openings
            if brief.frame == clause.frame
            and clause.slots.keys() >= set(brief.slots)
            # Beside "example 1", a "first" was about something else, such as the first piece.
            and not {"nth", "number"} <= set(brief.slots)
            and tuple(clause.unsaid(set(brief.slots))) == brief.literals
        ]
        clearest = max((clause.clarity(set(brief.slots)) for brief in fitting), default=0)
        return [brief for brief in fitting if clause.clarity(set(brief.slots)) == clearest]


@dataclass(frozen=True)
class Keeper(Unguided):
    """Keeps a search to an opening, to known sequels, and to the slots that are still unsaid."""

    vocabulary: Vocabulary
    sequels: Mapping[Numbers, Sequence[int]]
    opening: Numbers
    unsaid: Counter[str]
    context: Numbers = (START,) * CONTEXT

    def allowed(self) -> NDArray[np.bool_]:
        mask = np.zeros(len(self.vocabulary), dtype=np.bool_)
        for token in self.opening[:1] or self.sequels.get(self.context, ()):
            slot = slot_of(self.vocabulary.tokens[token])
            mask[token] = not self.unsaid if token == END else slot is None or slot in self.unsaid
        return mask

    def after(self, token: int) -> "Keeper":
        slot = slot_of(self.vocabulary.tokens[token])
        unsaid = self.unsaid - Counter([slot]) if slot else self.unsaid
        context = (*self.context[1:], token)
        return replace(self, opening=self.opening[1:], unsaid=unsaid, context=context)
