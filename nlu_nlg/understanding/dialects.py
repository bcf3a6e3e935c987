"""The two kinds of MRL that a model can be trained to write: ours, and `slot[value]` ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from games.equipment import Equipment
from games.errors import InputError
from nlu_nlg.mrl import Meaning, parse
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.mrl.grounding import stated_rulebook
from nlu_nlg.seq2seq.search import Guide, Unguided
from nlu_nlg.seq2seq.source import Source
from nlu_nlg.seq2seq.vocabulary import END, SPECIALS, Vocabulary
from nlu_nlg.slots import Slots, parse_slots
from nlu_nlg.understanding import linear
from nlu_nlg.understanding.grammar import Grammar, ReplyGuide
from nlu_nlg.understanding.renaming import Renaming, renamed
from nlu_nlg.understanding.text import CELL, tidy_question, tidy_reply

_NO_ACT = "inform"


@dataclass(frozen=True, slots=True)
class Heard:
    """A reply and its question, as the model reads them."""

    say: str
    question: str
    equipment: Equipment | None
    renaming: Renaming

    @classmethod
    def of(cls, say: str, question: str, equipment: Equipment | None = None) -> "Heard":
        say, question = tidy_reply(say), tidy_question(question)
        renaming = Renaming.of(equipment, f"{say} {question}")
        return cls(renaming.text(say), renaming.text(question), equipment, renaming)

    @property
    def cells(self) -> list[str]:
        return CELL.findall(self.say)


class Dialect(Protocol):
    """Turns MRL into the decoder's tokens and back."""

    name: str

    def tokens(self, mrl: str, heard: Heard) -> list[str]: ...

    def mrl(self, tokens: Sequence[str], heard: Heard) -> str: ...

    def act(self, first_token: str) -> str: ...

    def focus(self, tokens: Sequence[str], source: Source) -> list[int]:
        """The source position that the decoder reads before each token, and after the last."""
        ...

    def guide(self, vocabulary: Vocabulary, source: Source) -> Guide: ...

    def gist(self, mrl: str, heard: Heard) -> object:
        """Equal for two MRLs that mean the same."""
        ...


def _places(source: Source) -> list[int]:
    """The source position of each cell name in the reply, then the last position."""
    words = enumerate(zip(source.tokens, source.ends, strict=True))
    return [at for at, (word, end) in words if end and CELL.match(word)] + [len(source) - 1]


class TuteeDialect:
    name = "tutee"

    def __init__(self) -> None:
        self._grammars: dict[Vocabulary, Grammar] = {}

    def tokens(self, mrl: str, heard: Heard) -> list[str]:
        return linear.to_tokens(renamed(parse(mrl), heard.renaming.there), heard.cells)

    def mrl(self, tokens: Sequence[str], heard: Heard) -> str:
        return str(renamed(linear.from_tokens(tokens, heard.cells), heard.renaming.back))

    def act(self, first_token: str) -> str:
        return linear.from_tokens([first_token], []).act

    def focus(self, tokens: Sequence[str], source: Source) -> list[int]:
        places = _places(source)
        cursors = accumulate(tokens, lambda at, token: linear.cursor_after(token, at), initial=0)
        return [places[at] for at in cursors]

    def guide(self, vocabulary: Vocabulary, source: Source) -> Guide:
        if vocabulary not in self._grammars:
            self._grammars[vocabulary] = Grammar(vocabulary)
        return ReplyGuide(self._grammars[vocabulary], _places(source))

    def gist(self, mrl: str, heard: Heard) -> object:
        meaning = parse(mrl)
        stated = [c for c in meaning.every(Claim) if c.verb in ("Win", "NoWin", "Lose")]
        rest = frozenset(meaning.acts) - set(stated)
        if heard.equipment and any(claim.about.same or claim.about.only for claim in stated):
            try:
                if wins := stated_rulebook(Meaning(tuple(stated)), heard.equipment).wins:
                    return wins, rest
            except InputError:
                pass
        return frozenset(meaning.acts)


@dataclass(frozen=True, slots=True)
class _SlotGuide(Unguided):
    """An act, then slots, each followed by the words of its value."""

    masks: tuple[NDArray[np.bool_], ...]
    stage: int = 0

    def allowed(self) -> NDArray[np.bool_]:
        return self.masks[self.stage]

    def after(self, token: int) -> Guide:
        return _SlotGuide(self.masks, min(self.stage + 1, 2))


class SlotDialect:
    name = "slots"

    def tokens(self, mrl: str, heard: Heard) -> list[str]:
        slots = parse_slots(mrl)
        pairs = ([f"{slot}[", *value.split()] for slot, value in slots.pairs)
        return [f"{slots.act}]", *(token for pair in pairs for token in pair)]

    def mrl(self, tokens: Sequence[str], heard: Heard) -> str:
        pairs: list[list[str]] = []
        for token in tokens[1:]:
            pairs.append([token[:-1]]) if token.endswith("[") else pairs[-1].append(token)
        return str(Slots(tuple((slot, " ".join(words)) for slot, *words in pairs), tokens[0][:-1]))

    def act(self, first_token: str) -> str:
        return first_token[:-1] or _NO_ACT

    def focus(self, tokens: Sequence[str], source: Source) -> list[int]:
        return []

    def guide(self, vocabulary: Vocabulary, source: Source) -> Guide:
        acts, slots = (np.array([t.endswith(end) for t in vocabulary.tokens]) for end in "][")
        slots[END] = "]" not in vocabulary
        rest = ~acts
        rest[: len(SPECIALS)] = False
        rest[END] = True
        return _SlotGuide((acts, slots, rest))

    def gist(self, mrl: str, heard: Heard) -> object:
        slots = parse_slots(mrl)
        return slots.act, frozenset(slots.pairs)


def dialect_named(name: str) -> Dialect:
    return TuteeDialect() if name == TuteeDialect.name else SlotDialect()
