"""Mends likely typos before the model reads, since a pretrained encoder has seen few of them.

This is a noisy-channel corrector (Kernighan, Church and Gale, 1990) over the words of the training
text. It decides nothing about meaning, and the model is trained on what it lets through.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from string import ascii_lowercase

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (x + y / 3, y) for y, row in enumerate(_KEYBOARD) for x, key in enumerate(row)}
NEIGHBOURS = {
    key: [near for near, (u, v) in _KEYS.items() if 0 < abs(x - u) + abs(y - v) / 2 <= 1.2]
    for key, (x, y) in _KEYS.items()
}
WORD = re.compile(r"\b(?<!')[a-z]{3,20}\b(?!')")

# A word seen this often counts as English, in which only two swapped letters are mended.
ESTABLISHED = 5
_UNLIKELY = 0.03
# How much likelier the mended word must be, if the typed one is English and if it is not.
_ODDS_IF_ENGLISH, _ODDS_OTHERWISE = 50, 5


def word_counts(texts: Iterable[str]) -> dict[str, int]:
    counts = Counter(word for text in texts for word in re.findall(r"[a-z]{2,20}", text.lower()))
    return {word: count for word, count in sorted(counts.items()) if count > 1}


def _intended(typed: str) -> Iterator[tuple[str, float]]:
    """Each word that is one slip away, with the weight of that slip."""
    for at in range(len(typed) + 1):
        before, after = typed[:at], typed[at:]
        for letter in ascii_lowercase:
            yield before + letter + after, 0.4 if before else _UNLIKELY
            if after and letter != after[0]:
                slip = letter in NEIGHBOURS[after[0]] or {letter, after[0]} <= {*"aeiou"}
                yield before + letter + after[1:], 0.3 if slip else _UNLIKELY
        if after:
            beside = {*before[-1:], *after[1:2]}
            yield (
                before + after[1:],
                0.4 if beside & {after[0], *NEIGHBOURS[after[0]]} else _UNLIKELY,
            )
        if after[1:] and after[0] != after[1]:
            yield before + after[1] + after[0] + after[2:], 1.0


class Respeller:
    """Mends a text's words, given the training text's `counts` and what else `is_english`."""

    def __init__(self, counts: Mapping[str, int], is_english: Callable[[str], bool]) -> None:
        self.counts = counts
        self._is_english = is_english
        self._word = lru_cache(1 << 16)(self._mend)

    def __call__(self, tidied: str) -> str:
        return WORD.sub(lambda found: self._word(found[0]), tidied)

    def _mend(self, typed: str) -> str:
        seen = self.counts.get(typed, 0)
        english = seen >= ESTABLISHED or self._is_english(typed)
        needed = (_ODDS_IF_ENGLISH * (5 + seen)) if english else (0.5 + _ODDS_OTHERWISE * seen)
        scores = [
            (self.counts[word] * weight, word)
            for word, weight in _intended(typed)
            if word in self.counts and not (english and weight < 1)
        ]
        score, word = max(scores, default=(0, typed))
        return word if score > needed else typed
