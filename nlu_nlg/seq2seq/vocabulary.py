"""The tokens that a decoder can write."""

from collections import Counter
from collections.abc import Iterable

PAD, START, END, UNKNOWN = range(4)
SPECIALS = ("<pad>", "<s>", "</s>", "<unk>")


class Vocabulary:
    """Numbers tokens in the order given, after the special ones."""

    def __init__(self, tokens: Iterable[str]) -> None:
        self.tokens = tuple(dict.fromkeys((*SPECIALS, *tokens)))
        self._numbers = {token: number for number, token in enumerate(self.tokens)}

    @classmethod
    def of(cls, sequences: Iterable[Iterable[str]], min_count: int = 1) -> "Vocabulary":
        """The tokens that occur at least `min_count` times."""
        counts = Counter(token for sequence in sequences for token in sequence)
        return cls(sorted(token for token, count in counts.items() if count >= min_count))

    def __len__(self) -> int:
        return len(self.tokens)

    def __contains__(self, token: str) -> bool:
        return token in self._numbers

    def __getitem__(self, token: str) -> int:
        return self._numbers.get(token, UNKNOWN)

    def encode(self, tokens: Iterable[str]) -> list[int]:
        """The numbers of a whole sequence, with `END` after them."""
        return [*(self[token] for token in tokens), END]

    def decode(self, numbers: Iterable[int]) -> list[str]:
        return [self.tokens[number] for number in numbers if number != END]
