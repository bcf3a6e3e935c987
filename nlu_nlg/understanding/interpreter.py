"""Runs a trained seq2seq on replies, and says how sure it is."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax

from games.equipment import Equipment
from nlu_nlg.mrl import parse
from nlu_nlg.protocols import Reading
from nlu_nlg.seq2seq.batches import Example, by_length
from nlu_nlg.seq2seq.decoder import Memory
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.search import Guide, Hypothesis, beam_search
from nlu_nlg.seq2seq.source import Source
from nlu_nlg.seq2seq.vocabulary import START
from nlu_nlg.understanding.dialects import Dialect, Heard
from nlu_nlg.understanding.respelling import Respeller
from nlu_nlg.understanding.second_opinion import SecondOpinion

BEAM_WIDTH = 5
MAX_READINGS = 3
_WORTH_MENTIONING = 0.02
_BATCH_TOKENS = 1500

# The places of a batch's replies, their guides, their encoding and their `act_scores`.
_Encoded = tuple[list[int], list[Guide], Memory, NDArray[np.float64]]


class Guess(NamedTuple):
    """An MRL, the probability of its act, and that of the rest of it given the act."""

    act: str
    mrl: str
    confidence: float
    detail: float


@dataclass(frozen=True, slots=True)
class _Opening:
    """A guide whose first token must be one of `first`."""

    guide: Guide
    first: NDArray[np.bool_]

    @property
    def focus(self) -> int:
        return self.guide.focus

    def allowed(self) -> NDArray[np.bool_]:
        return self.first

    def after(self, token: int) -> Guide:
        return self.guide.after(token)


class Interpreter:
    """The NLU.

    The first token decides the act, so its distribution gives every act's probability exactly.
    Beam search then finishes the meaning for each act that is likely enough.

    Args:
        words: How often each word occurs in the training text, for mending typos.
        temperature: Softens the acts' probabilities; fitted on the dev split.
        ask_below: The confidence under which the chat should ask instead of acting.
        second_opinion: Has a say in the acts' probabilities.
    """

    def __init__(
        self,
        model: Seq2Seq,
        dialect: Dialect,
        words: Mapping[str, int] | None = None,
        temperature: float = 1.0,
        ask_below: float = 0.8,
        second_opinion: SecondOpinion | None = None,
    ) -> None:
        self.model = model
        self.dialect = dialect
        self.temperature = temperature
        self.ask_below = ask_below
        self.second_opinion = second_opinion or SecondOpinion()
        self._running = threading.Lock()
        self.respell = Respeller(words or {}, model.read.knows)
        openers = dialect.guide(model.vocabulary, model.read("")).allowed()
        assert openers is not None
        tokens = zip(model.vocabulary.tokens, openers, strict=True)
        act_of = np.array([dialect.act(token) if opens else "" for token, opens in tokens])
        self.acts: list[str] = sorted(set(act_of.tolist()) - {""})
        self._openers = np.stack([act_of == act for act in self.acts])

    def understand(
        self, say: str, question: str, equipment: Equipment | None = None
    ) -> list[Reading]:
        """One reading for each likely act, best first."""
        # The pretrained encoder keeps a setting between its layers, so threads take turns.
        with self._running:
            guesses = self.guess([Heard.of(say, question, equipment)], MAX_READINGS)[0]
        return [Reading(parse(guess.mrl), guess.confidence, guess.detail) for guess in guesses]

    def source(self, heard: Heard) -> Source:
        return self.model.read(self.respell(heard.say), heard.question)

    def example(self, heard: Heard, mrl: str, act_only: bool = False) -> Example:
        """What teaches the model to read `heard` as `mrl`, or only to begin so."""
        tokens, source = self.dialect.tokens(mrl, heard), self.source(heard)
        target = self.model.vocabulary.encode(tokens)[: 1 if act_only else None]
        return Example(source, target, self.dialect.focus(tokens, source)[: len(target)])

    @torch.inference_mode()
    def act_scores(self, replies: Sequence[Heard]) -> NDArray[np.float64]:
        """(2, replies, acts): log probabilities by the seq2seq and by the second opinion."""
        scores = np.zeros((2, len(replies), len(self.acts)))
        for batch, _, _, opinions in self._encoded(replies):
            scores[:, batch] = opinions
        return scores

    def chances(self, scores: NDArray[np.float64]) -> NDArray[np.float64]:
        """(replies, acts): the calibrated probabilities that `act_scores` come to."""
        pooled = scores[0] / self.temperature + scores[1] * self.second_opinion.weight
        chances: NDArray[np.float64] = softmax(pooled, axis=1)
        return chances

    @torch.inference_mode()
    def guess(self, replies: Sequence[Heard], count: int = 1) -> list[list[Guess]]:
        """Up to `count` guesses for each reply, and at least one."""
        guesses: list[list[Guess]] = [[] for _ in replies]
        for batch, guides, memory, scores in self._encoded(replies):
            chances = self.chances(scores)
            wanted = [
                (row, act)
                for row, chance in enumerate(chances)
                for rank, act in enumerate(np.argsort(-chance)[:count])
                if rank == 0 or chance[act] >= _WORTH_MENTIONING
            ]
            searches = beam_search(
                self.model,
                memory.rows(torch.tensor([row for row, _ in wanted])),
                [_Opening(guides[row], self._openers[act]) for row, act in wanted],
                width=BEAM_WIDTH,
                max_length=40 + memory.keep.size(1),
                margin=5.0,
            )
            for (row, act), found in zip(wanted, searches, strict=True):
                # A search that never ends leaves just the act.
                found = found or [Hypothesis((int(self._openers[act].argmax()),), -np.inf)]
                mrl, chance = self._likeliest(found, replies[batch[row]])
                detail = min(1.0, chance / np.exp(scores[0, row, act]))
                guess = Guess(self.acts[act], mrl, float(chances[row, act]), float(detail))
                guesses[batch[row]].append(guess)
        return guesses

    def _encoded(self, replies: Sequence[Heard]) -> Iterator[_Encoded]:
        sources = [self.source(heard) for heard in replies]
        for batch in by_length([source.cost for source in sources], _BATCH_TOKENS):
            vocabulary = self.model.vocabulary
            guides = [self.dialect.guide(vocabulary, sources[i]) for i in batch]
            memory = self.model.encode([sources[i] for i in batch])
            second = [self.second_opinion.scores(sources[i], self.acts) for i in batch]
            yield batch, guides, memory, np.stack([self._act_scores(guides, memory), second])

    def _act_scores(self, guides: Sequence[Guide], memory: Memory) -> NDArray[np.float64]:
        focus = torch.tensor([[guide.focus] for guide in guides], device=self.model.device)
        step = self.model.decoder(torch.full_like(focus, START), focus, memory.start, memory)
        first = step.logits[:, 0].double().softmax(dim=-1).cpu().numpy()
        scores: NDArray[np.float64] = log_softmax(np.log(first @ self._openers.T), axis=1)
        return scores

    def _likeliest(self, found: Sequence[Hypothesis], heard: Heard) -> tuple[str, float]:
        """The likeliest meaning, pooling the outputs that say it in different ways."""
        mrls = [self.dialect.mrl(self.model.vocabulary.decode(one.tokens), heard) for one in found]
        wording: dict[object, str] = {}
        chances: dict[object, float] = defaultdict(float)
        for mrl, one in zip(mrls, found, strict=True):
            gist = self.dialect.gist(mrl, heard) if found[1:] else mrl
            wording.setdefault(gist, mrl)
            chances[gist] += np.exp(one.log_probability)
        best = max(chances, key=chances.__getitem__)
        return wording[best], chances[best]
