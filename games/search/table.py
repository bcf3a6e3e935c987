"""The transposition table: what earlier searches found out about each position.

Of each pair of slots, the first keeps the deeper search and the second the latest.
"""

from games.search.bits import prefetch
from games.search.compiling import helper
from games.search.layout import (
    AT_LEAST,
    AT_MOST,
    EXACT,
    NESTED,
    NO_MOVE,
    PROVED,
    UNDECIDED,
    Array,
    Record,
)

_MULTIPLIER = 0x2545F4914F6CDD1D


@helper
def set_key(rules: Record, frame: Record, table: Array) -> None:
    """Give the frame a 64-bit hash of its position, and start to fetch its slots."""
    key: int = (2 * frame.held + frame.player + 3) * _MULTIPLIER
    nested = rules.kind == NESTED
    for index in range(2 * rules.sizes if nested else rules.planes):
        key = (key ^ (frame.layers[index] if nested else frame.planes[index])) * _MULTIPLIER
        key = (key ^ key >> 32 & 0xFFFFFFFF) * _MULTIPLIER
        key ^= key >> 32 & 0xFFFFFFFF
    frame.key = key
    prefetch(table, _first_slot(frame, table))


@helper
def recall(frame: Record, table: Array) -> tuple[int, int]:
    """The frame's score if the table settles it, or else UNDECIDED; and its best move so far."""
    slot = _first_slot(frame, table)
    entry = table[slot if table[slot].key == frame.key else slot + 1]
    if entry.key != frame.key:
        return UNDECIDED, NO_MOVE
    score, deep = int(entry.score), entry.depth >= frame.depth
    is_settled = (
        (entry.bound & AT_LEAST and score >= frame.beta and (deep or score > PROVED))
        or (entry.bound & AT_MOST and score <= frame.alpha and (deep or score < -PROVED))
        or (entry.bound == EXACT and deep)
    )
    return score if is_settled else UNDECIDED, int(entry.move)


@helper
def remember(frame: Record, table: Array) -> None:
    """Store the result of a frame whose search is finished."""
    slot = _first_slot(frame, table)
    is_kept = table[slot].key != frame.key and table[slot].depth > frame.depth
    entry = table[slot + 1 if is_kept else slot]
    if frame.best > frame.floor:
        entry.move = frame.best_move
    elif entry.key != frame.key:
        entry.move = NO_MOVE
    entry.key, entry.score, entry.depth = frame.key, frame.best, frame.depth
    entry.bound = AT_LEAST * (frame.best > frame.floor) + AT_MOST * (frame.best < frame.beta)


@helper
def _first_slot(frame: Record, table: Array) -> int:
    return int(frame.key & len(table) - 2)
