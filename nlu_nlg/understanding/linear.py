"""A reply's meaning as the short token sequence that the decoder writes.

Each simple term is one token and closing brackets are left out:
`Win(row, length(4)), Only()` is `Win(` `row` `length(4)` `Only()`.

Cells are copied from the reply by a cursor that moves over the cell names in it: `COPY` takes the
one under the cursor and `SKIP` passes it. So any cell, and a list of any length, comes out exactly
as typed. A cell that the reply does not name outright ("a one") is spelt by letter and number.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache

from nlu_nlg.mrl import Meaning, parse
from nlu_nlg.mrl.acts import Claim, Inform
from nlu_nlg.mrl.descriptions import MIDDLE, Description, Place

COPY, SKIP, REWIND = "<copy>", "<skip>", "<rewind>"
_CELL_PLACES = ("cells", "span")


class Kind(Enum):
    """What a token does."""

    ACT = auto()
    VERB = auto()
    INFORM = auto()
    ITEM = auto()
    TERM = auto()
    LANDMARK = auto()  # Both a term and a region.
    AREA = auto()  # A region alone.
    NARROWING = auto()
    CELLS = auto()
    SPAN = auto()
    PIECE = auto()
    VALUE = auto()
    COPY = auto()
    SKIP = auto()
    REWIND = auto()
    LETTER = auto()
    NUMBER = auto()
    SPECIAL = auto()


_KINDS = {
    Kind.COPY: COPY,
    Kind.SKIP: SKIP,
    Kind.REWIND: REWIND,
    Kind.SPECIAL: r"<.*>",
    Kind.INFORM: r"Inform\(",
    Kind.VERB: r"[A-Z]\w*\(",
    Kind.ACT: r"[A-Z].*",
    Kind.ITEM: r"item:.*",
    Kind.VALUE: r"value:.*",
    Kind.LETTER: r"letter:.*",
    Kind.NUMBER: r"number:.*",
    Kind.NARROWING: r"(within|touching)\(",
    Kind.CELLS: r"cells\(",
    Kind.SPAN: r"span\(",
    Kind.PIECE: r"piece\(",
    Kind.LANDMARK: r"corners|centre|(row|column)\(.*",
    Kind.AREA: r"border|interior|(half|corner)\(.*",
}


@cache
def kind_of(token: str) -> Kind:
    return next((kind for kind, form in _KINDS.items() if re.fullmatch(form, token)), Kind.TERM)


def base_tokens() -> list[str]:
    """The tokens that every model has, whether or not its first epoch shows them."""
    indices = (*range(1, 9), -1, -2, -3, MIDDLE)
    return [
        *(COPY, SKIP, REWIND, "Inform(", "Ambiguous(row)"),
        *(f"block({w},{h})" for w in (2, 3, 4) for h in (2, 3, 4) if (w, h) != (2, 2)),
        *(f"item:{angle}" for angle in range(0, 360, 45)),
        *(f"letter:{letter}" for letter in "abcdefgh"),
        *(f"number:{number}" for number in range(1, 9)),
        *(f"length({length})" for length in range(2, 9)),
        *(str(Place(kind, (index,))) for kind in ("row", "column") for index in indices),
    ]


class _Cursor:
    """Writes cells as moves over the names in a reply."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.at = 0

    def start_of(self, cells: Sequence[object]) -> int | None:
        """Where the cells next stand together, as they were typed."""
        starts = range(self.at, len(self.names))
        return next((s for s in starts if self.names[s : s + len(cells)] == list(cells)), None)

    def write(self, cells: Sequence[object]) -> Iterator[str]:
        if (start := self.start_of(cells)) is not None:
            yield from [SKIP] * (start - self.at)
            self.at = start
        for cell in map(str, cells):
            if cell not in self.names:
                yield from (f"letter:{cell[0]}", f"number:{cell[1:]}")
                continue
            if cell not in self.names[self.at :]:
                self.at = 0
                yield REWIND
            found = self.names.index(cell, self.at)
            yield from [SKIP] * (found - self.at) + [COPY]
            self.at = found + 1


def _places(places: Sequence[Place], cursor: _Cursor, *prefix: str) -> Iterator[str]:
    listed = [place for place in places if place.kind in _CELL_PLACES]
    for place in places:
        if place not in listed:
            yield from (*prefix, str(place))
    if len({place.kind for place in listed}) > 1:
        listed.sort(key=lambda place: cursor.start_of(place.arguments) or 0)
    for place in listed:
        yield from (*prefix, f"{place.kind}(", *cursor.write(place.arguments))


def _terms(about: Description, cursor: _Cursor) -> Iterator[str]:
    yield from _places(about.patterns, cursor)
    for piece in about.pieces:
        yield from ("piece(", *cursor.write([piece.cell]), *(f"value:{v}" for v in piece.values))
    yield from (flag for flag in ("anywhere", "turned") if getattr(about, flag))
    simple = {"length": about.lengths, "same": about.same, "all": about.alike, "only": about.only}
    yield from (f"{name}({value})" for name, values in simple.items() for value in values)
    yield from _places(about.within, cursor, "within(")
    yield from _places(about.touching, cursor, "touching(")


def to_tokens(meaning: Meaning, names: Sequence[str]) -> list[str]:
    """The tokens of a teacher's meaning, given the cell names in the reply, in order."""
    cursor = _Cursor(names)
    tokens: list[str] = []
    for act in meaning.acts:
        if isinstance(act, Claim):
            tokens += [f"{act.verb}(", *_terms(act.about, cursor)]
        elif isinstance(act, Inform):
            tokens += ["Inform(", *(f"item:{item}" for item in act.items)]
        else:
            tokens.append(str(act))
    return tokens


def cursor_after(token: str, at: int) -> int:
    return 0 if token == REWIND else at + (token in (COPY, SKIP))


# How many brackets may stay open around each kind of token.
_DEPTHS = dict.fromkeys((Kind.ACT, Kind.VERB, Kind.INFORM), 0) | dict.fromkeys(
    (Kind.TERM, Kind.LANDMARK, Kind.AREA, Kind.NARROWING, Kind.CELLS, Kind.SPAN, Kind.PIECE), 1
)


def from_tokens(tokens: Sequence[str], names: Sequence[str]) -> Meaning:
    """The inverse of `to_tokens`."""
    text, at = "", 0
    closers: list[str] = []
    for token in tokens:
        kind = kind_of(token)
        word = names[at] if kind is Kind.COPY else token.rpartition(":")[2]
        at = cursor_after(token, at)
        if kind in (Kind.SKIP, Kind.REWIND):
            continue
        if kind in _DEPTHS and not text.endswith(("within(", "touching(")):
            while len(closers) > _DEPTHS[kind]:
                text += closers.pop()
        joined = not text or text[-1] in "([" or kind is Kind.NUMBER
        text += ("" if joined else ",") + ("Inform([" if kind is Kind.INFORM else word)
        if word.endswith("("):
            closers.append("])" if kind is Kind.INFORM else ")")
    return parse(text + "".join(reversed(closers)))
