"""Beam search, which a guide can keep within a language."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from nlu_nlg.seq2seq.decoder import Memory
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.vocabulary import END, PAD, START, UNKNOWN


class Guide(Protocol):
    """An immutable state of the output so far."""

    @property
    def focus(self) -> int:
        """The source position that a focused decoder reads next."""
        ...

    def allowed(self) -> NDArray[np.bool_] | None:
        """(vocabulary,), True at the tokens that may come next, `END` included; None for all."""
        ...

    def after(self, token: int) -> "Guide": ...


class Unguided:
    """Allows everything. Subclass it to constrain the search."""

    @property
    def focus(self) -> int:
        return 0

    def allowed(self) -> NDArray[np.bool_] | None:
        return None

    def after(self, token: int) -> Guide:
        return self


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """A finished output, without its `END`, and its log probability under the model."""

    tokens: tuple[int, ...]
    log_probability: float


class _Ray(NamedTuple):
    sentence: int
    parent: int
    tokens: tuple[int, ...]
    score: float
    guide: Guide


@torch.inference_mode()
def beam_search(
    model: Seq2Seq,
    memory: Memory,
    guides: Sequence[Guide] | None = None,
    *,
    width: int = 5,
    max_length: int = 100,
    length_penalty: float = 0.0,
    margin: float = 8.0,
) -> list[list[Hypothesis]]:
    """Up to `width` outputs for each sentence of `memory`, best first.

    A sentence gets none if no output that its guide allows ends within `max_length` tokens.

    Args:
        length_penalty: Outputs are ranked by log probability / length ** this.
        margin: An output this far behind the best in log probability is given up.
    """
    guides = guides or [Unguided()] * len(memory.keep)
    finished: list[list[Hypothesis]] = [[] for _ in guides]
    rays = [_Ray(at, at, (START,), 0.0, guide) for at, guide in enumerate(guides)]
    state, rows, spread = memory.start, torch.arange(len(guides), device=model.device), memory
    for _ in range(max_length + 1):
        if not rays:
            break
        columns = [(ray.sentence, ray.parent, ray.tokens[-1], ray.guide.focus) for ray in rays]
        sentences, parents, previous, focus = torch.tensor(columns, device=model.device).T
        # Copying a long source for every ray at every step would cost more than the step.
        if not torch.equal(sentences, rows):
            rows, spread = sentences, memory.rows(sentences)
        step = model.decoder(previous[:, None], focus[:, None], state[parents], spread)
        state = step.state
        scores = step.logits[:, 0].float().log_softmax(dim=-1).cpu().numpy()
        scores[:, [PAD, START, UNKNOWN]] = -np.inf
        for row, ray in zip(scores, rays, strict=True):
            row += ray.score
            if (allowed := ray.guide.allowed()) is not None:
                row[~allowed] = -np.inf
        rays = [
            child
            for sentence, group in groupby(enumerate(rays), key=lambda pair: pair[1].sentence)
            for child in _extend(list(group), scores, finished[sentence], width, margin)
        ]
    for found in finished:
        found.sort(key=lambda h: -h.log_probability / (len(h.tokens) + 1) ** length_penalty)
    return [found[:width] for found in finished]


def _extend(
    group: list[tuple[int, _Ray]],
    scores: NDArray[np.float32],
    finished: list[Hypothesis],
    width: int,
    margin: float,
) -> list[_Ray]:
    """One sentence's best continuations. Those that end go to `finished`."""
    flat = scores[group[0][0] : group[-1][0] + 1].ravel()
    count = min(width, len(flat))
    best = np.argpartition(-flat, count - 1)[:count]
    ended = sorted((hypothesis.log_probability for hypothesis in finished), reverse=True)
    floor = max([flat.max(), *ended[:1]]) - margin
    floor = max([floor, *ended[width - 1 : width]])
    children = []
    for place in sorted(best.tolist(), key=lambda at: (-flat[at], at)):
        score, (offset, token) = float(flat[place]), divmod(place, scores.shape[1])
        row, ray = group[offset]
        if score <= floor:
            break
        if token == END:
            finished.append(Hypothesis(ray.tokens[1:], score))
        else:
            tokens = (*ray.tokens, token)
            children.append(_Ray(ray.sentence, row, tokens, score, ray.guide.after(token)))
    return children
