"""Keeps the decoder within the `reply` part of the MRL's grammar, in the tokens of `linear`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from nlu_nlg.seq2seq.vocabulary import END, Vocabulary
from nlu_nlg.understanding.linear import Kind, cursor_after, kind_of


class State(Enum):
    """What has just been written."""

    NOTHING = auto()
    ACT = auto()
    ITEM = auto()
    VERB = auto()
    TERM = auto()
    NARROWING = auto()
    CELLS_OPENED = auto()
    CELLS = auto()
    SPAN_OPENED = auto()
    SPAN_BEGUN = auto()
    PIECE_OPENED = auto()
    PIECE = auto()


_ACTS = {Kind.ACT: State.ACT, Kind.VERB: State.VERB, Kind.INFORM: State.ITEM}
_LISTS = {Kind.CELLS: State.CELLS_OPENED, Kind.SPAN: State.SPAN_OPENED}
_TERMS = _LISTS | {
    Kind.TERM: State.TERM,
    Kind.LANDMARK: State.TERM,
    Kind.NARROWING: State.NARROWING,
    Kind.PIECE: State.PIECE_OPENED,
}


def _cell(before: State, after: State) -> dict[Kind, State]:
    return {Kind.SKIP: before, Kind.REWIND: before, Kind.COPY: after, Kind.LETTER: after}


# A meaning may end wherever another act could begin, except at the start.
_MOVES = {
    State.NOTHING: _ACTS,
    State.ACT: _ACTS,
    State.ITEM: _ACTS | {Kind.ITEM: State.ITEM},
    State.VERB: _ACTS | _TERMS,
    State.TERM: _ACTS | _TERMS,
    State.NARROWING: _LISTS | {Kind.LANDMARK: State.TERM, Kind.AREA: State.TERM},
    State.CELLS_OPENED: _cell(State.CELLS_OPENED, State.CELLS),
    State.CELLS: _ACTS | _TERMS | _cell(State.CELLS_OPENED, State.CELLS),
    State.SPAN_OPENED: _cell(State.SPAN_OPENED, State.SPAN_BEGUN),
    State.SPAN_BEGUN: _cell(State.SPAN_BEGUN, State.TERM),
    State.PIECE_OPENED: _cell(State.PIECE_OPENED, State.PIECE),
    State.PIECE: _ACTS | _TERMS | {Kind.VALUE: State.PIECE},
}


class Grammar:
    """Which tokens of a vocabulary may follow in each state."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.tokens = vocabulary.tokens
        self.kinds = [kind_of(token) for token in vocabulary.tokens]
        self.of_kind = {kind: np.array([one is kind for one in self.kinds]) for kind in Kind}
        self.masks = {}
        for state, moves in _MOVES.items():
            self.masks[state] = np.array([kind in moves for kind in self.kinds])
            self.masks[state][END] = Kind.ACT in moves and state is not State.NOTHING


@dataclass(frozen=True, slots=True)
class ReplyGuide:
    """The state of one output, for `beam_search`.

    Attributes:
        places: The source position of each cell name in the reply, then the last position.
        at: The cursor, an index into `places`.
        spelling: Whether a cell's letter waits for its number.
    """

    grammar: Grammar
    places: Sequence[int]
    state: State = State.NOTHING
    at: int = 0
    spelling: bool = False

    @property
    def focus(self) -> int:
        return self.places[self.at]

    def allowed(self) -> NDArray[np.bool_]:
        of_kind = self.grammar.of_kind
        if self.spelling:
            return of_kind[Kind.NUMBER]
        mask = self.grammar.masks[self.state]
        left = len(self.places) - 1 - self.at
        for kind, possible in ((Kind.COPY, left), (Kind.SKIP, left > 1), (Kind.REWIND, self.at)):
            mask = mask if possible else mask & ~of_kind[kind]
        return mask

    def after(self, token: int) -> "ReplyGuide":
        kind = self.grammar.kinds[token]
        return replace(
            self,
            state=self.state if self.spelling else _MOVES[self.state][kind],
            at=cursor_after(self.grammar.tokens[token], self.at),
            spelling=kind is Kind.LETTER,
        )
