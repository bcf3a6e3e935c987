"""A naive Bayes guess at a reply's act, from its n-grams alone.

It is far weaker than a pretrained encoder, but wrong about other replies. Where the two disagree
the confidence falls, and the chat asks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from nlu_nlg.seq2seq.source import Source

# Imagined sightings of each n-gram, shared out among the acts as all the n-grams are.
_SMOOTHING = 1.5
# The counts go in the header of the model's file, whose size is limited.
_MOST_COUNTS = 1_000_000


def _ngrams(source: Source) -> set[str]:
    """Words and pairs of words, those of the question marked, and the reply's letter triples."""
    tokens = list(zip(source.tokens, source.ends, strict=True))
    words = [word if end else f"?{word}" for word, end in tokens]
    spellings = [f"<{word}>" for word, end in tokens if end]
    triples = (f"#{word[at : at + 3]}" for word in spellings for at in range(len(word) - 2))
    return {*words, *map(" ".join, pairwise(words)), *triples}


class SecondOpinion:
    """With nothing counted, it finds every act as likely as the others.

    Args:
        counts: For each act, how many of its replies hold each n-gram.
        weight: What its log probabilities count for beside the seq2seq's; fitted on the dev split.
    """

    def __init__(
        self, counts: Mapping[str, Mapping[str, int]] | None = None, weight: float = 0.0
    ) -> None:
        self.counts = counts or {}
        self.weight = weight
        self._totals = {act: sum(seen.values()) for act, seen in self.counts.items()}

    def having_seen(self, replies: Iterable[tuple[Source, str]]) -> "SecondOpinion":
        """A copy that has also counted these replies, each with its act."""
        pairs = Counter(
            {(act, gram): n for act, seen in self.counts.items() for gram, n in seen.items()}
        )
        for source, act in replies:
            pairs.update((act, gram) for gram in sorted(_ngrams(source)))
        counts: dict[str, dict[str, int]] = defaultdict(dict)
        for (act, gram), count in pairs.most_common(_MOST_COUNTS):
            counts[act][gram] = count
        return SecondOpinion(dict(counts), self.weight)

    def scores(self, source: Source, acts: Sequence[str]) -> NDArray[np.float64]:
        """Each act's log probability, with no prior: the seq2seq has one already."""
        grams = sorted(_ngrams(source))
        known = [self.counts.get(act, {}) for act in acts]
        seen = np.array([[counts.get(gram, 0) for gram in grams] for counts in known])
        totals = np.array([self._totals.get(act, 0) + 1 for act in acts])
        expected = _SMOOTHING * totals / totals.sum()
        # N-grams overlap, so a long reply is not as much more evidence as it has more of them.
        evidence = np.log1p(seen / expected[:, None]).sum(axis=1) / np.sqrt(len(grams))
        scores: NDArray[np.float64] = log_softmax(evidence)
        return scores
