"""Source text as an encoder reads it.

Words are embedded by hashing their spelling, after Bojanowski et al. (2017), arXiv:1607.04606.
So there is no source vocabulary, and a misspelt word lands near the right one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

WORD = re.compile(r"[^\W_]+|\S")
FEATURES = 16
# Feature 0 pads; the next two tell the context from the text.
_IN_CONTEXT, _IN_TEXT, _RESERVED = 1, 2, 3


@dataclass(frozen=True, slots=True)
class Source:
    """One input.

    Attributes:
        tokens: What each position holds, for plots.
        ids: (source, 1 + FEATURES), the place of the word's last subword, then its spelling.
        ends: Where in the text each position ends; 0 for the context and for markers.
        subwords: The same input in a pretrained encoder's tokens, if there is such an encoder.
        segments: For each subword, 0 in the context and 1 in the text.
    """

    tokens: Sequence[str]
    ids: NDArray[np.int32]
    ends: Sequence[int]
    subwords: Sequence[int] = ()
    segments: Sequence[int] = ()

    @property
    def cost(self) -> int:
        """The length that decides how long it takes to encode."""
        return len(self.subwords or self.tokens)

    def __len__(self) -> int:
        return len(self.tokens)


class Reader(Protocol):
    def __call__(self, text: str, context: str = "") -> Source:
        """Read `text`, which follows `context`, such as a reply and its question."""
        ...

    def knows(self, word: str) -> bool:
        """Whether a pretrained vocabulary holds the word whole."""
        ...


@lru_cache(maxsize=1 << 16)
def spelling(word: str, in_text: bool, buckets: int) -> NDArray[np.int32]:
    """(1 + FEATURES,): a free place, the segment, and hashes of the word."""
    marked = f"<{word}>"
    # The sorted letters survive a swap or a doubled key.
    parts = [marked, f"={word}", "~" + "".join(sorted(set(word)))]
    parts += [marked[start : start + 3] for start in range(len(word))] if word[1:] else []
    hashes = [
        _RESERVED + crc32(part.encode(errors="replace")) % (buckets - _RESERVED)
        for part in parts[: FEATURES - 1]
    ]
    row = [0, _IN_TEXT if in_text else _IN_CONTEXT, *hashes]
    return np.array(row + [0] * (1 + FEATURES - len(row)), dtype=np.int32)


@dataclass(frozen=True)
class WordReader:
    """Reads words and punctuation marks, for the recurrent encoder."""

    buckets: int

    def __call__(self, text: str, context: str = "") -> Source:
        before = [*WORD.findall(context), "<sep>"]
        words = list(WORD.finditer(text))
        source = self.tokens([word[0] for word in words], before)
        return Source(source.tokens, source.ids, [0] * len(before) + [w.end() for w in words] + [0])

    def knows(self, word: str) -> bool:
        return False

    def tokens(self, tokens: Sequence[str], context: Sequence[str] = ()) -> Source:
        """Read what is already split, such as an MRL."""
        every = [*context, *tokens, "</s>"]
        ids = [spelling(word, at >= len(context), self.buckets) for at, word in enumerate(every)]
        return Source(every, np.stack(ids), [0] * len(every))
