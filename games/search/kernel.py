"""Principal-variation alpha-beta with a transposition table.

The search keeps its own stack of frames. So it can stop after any node and go on later, which
leaves the clock and Ctrl-C to Python, and Numba can cache it, which it cannot do with recursion.
"""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from zlib import crc32

from numba import njit

from games.search.bits import count_bits, helper, lowest_bit, without_lowest
from games.search.layout import (
    AT_LEAST,
    AT_MOST,
    EXACT,
    MOVE_BITS,
    MOVE_MASK,
    NESTED,
    NO_MOVE,
    OWNED,
    PICKED,
    PROVED,
    UNDECIDED,
    WIN,
    Array,
    Record,
)
from games.search.moves import (
    assess_nested,
    assess_owned,
    assess_shared,
    find_threats,
    list_move,
    list_nested,
    list_placements,
    make_move,
    safe_cells,
)

FINISHED = -1
# How a move is being searched: in full, to see only if it is better, or that less deeply too.
_FULL, _SCOUT, _REDUCED = range(3)
_UNREDUCED_MOVES, _REDUCTION = 2, 2
_FIRST_RANK = 1 << 30 << MOVE_BITS
_MULTIPLIER = 0x2545F4914F6CDD1D


@helper
def _key(rules: Record, frame: Record) -> int:
    """A 64-bit hash of the position."""
    key: int = (2 * frame.held + frame.player + 3) * _MULTIPLIER
    nested = rules.kind == NESTED
    for index in range(2 * rules.sizes if nested else rules.planes):
        key = (key ^ (frame.layers[index] if nested else frame.planes[index])) * _MULTIPLIER
        key = (key ^ key >> 32 & 0xFFFFFFFF) * _MULTIPLIER
        key ^= key >> 32 & 0xFFFFFFFF
    return key


@helper
def _repeats(rules: Record, frame: Record, drawn: Array) -> bool:
    """Whether the position is among those that the game has already seen twice."""
    for index in range(len(drawn)):
        same = drawn[index].player == frame.player
        for layer in range(2 * rules.sizes):
            same &= drawn[index].layers[layer] == frame.layers[layer]
        if same:
            return True
    return False


@helper
def _enter(
    rules: Record, families: Array, frame: Record, moves: Array, table: Array, drawn: Array
) -> int:
    """The score of a new node if it needs no search; otherwise UNDECIDED, with its moves listed."""
    choices = 0
    if rules.kind == OWNED:
        score, choices = assess_owned(rules, families, frame)
    elif rules.kind == NESTED:
        score = 0 if _repeats(rules, frame, drawn) else assess_nested(rules, families, frame)
    else:
        score, choices = assess_shared(rules, frame)
    if score != UNDECIDED:
        return int(score)

    frame.key, favourite = _key(rules, frame), NO_MOVE
    slot = frame.key & len(table) - 2
    entry = table[slot if table[slot].key == frame.key else slot + 1]
    if entry.key == frame.key:
        score, favourite, deep = entry.score, entry.move, entry.depth >= frame.depth
        if entry.bound & AT_LEAST and score >= frame.beta and (deep or score > PROVED):
            return int(score)
        if entry.bound & AT_MOST and score <= frame.alpha and (deep or score < -PROVED):
            return int(score)
        if entry.bound == EXACT and deep:
            return int(score)

    if rules.kind == NESTED:
        list_nested(rules, frame, moves)
    else:
        cells, pieces = choices, 1 << frame.player if rules.kind == OWNED else choices
        while pieces:
            piece = lowest_bit(pieces)
            if rules.kind == PICKED and frame.held < 0:
                list_move(frame, moves, piece << 6, 0)
            else:
                cells = cells if rules.kind == OWNED else safe_cells(rules, families, frame, piece)
                list_placements(rules, families, frame, moves, piece, cells)
            pieces = without_lowest(pieces)
    if frame.end == frame.next:
        return 0 if rules.kind == NESTED else int(frame.age + 1 - WIN)
    for index in range(frame.next, frame.end):
        if moves[index] & MOVE_MASK == favourite:
            moves[index] += _FIRST_RANK
    frame.floor, frame.best, frame.best_move, frame.scouting = frame.alpha, -WIN, NO_MOVE, _FULL
    # A search that can reach the end of the game is never cut short, so that draws are proved.
    is_partial = rules.kind == NESTED or frame.depth < count_bits(rules.full & ~frame.occupied)
    may_reduce = rules.selective and is_partial and frame.depth > _REDUCTION
    frame.reduce_from = frame.next + _UNREDUCED_MOVES if may_reduce else frame.end
    return UNDECIDED


@helper
def _descend(rules: Record, families: Array, frame: Record, child: Record, moves: Array) -> None:
    """Set up the child for the best-ranked move that is left."""
    pick = frame.next
    for index in range(frame.next + 1, frame.end):
        if moves[index] > moves[pick]:
            pick = index
    moves[pick], moves[frame.next] = moves[frame.next], moves[pick]
    find_threats(
        rules, families, child, make_move(rules, frame, child, moves[frame.next] & MOVE_MASK)
    )
    is_forced = rules.kind == OWNED and frame.end - frame.next == 1 and frame.best_move == NO_MOVE
    child.depth = frame.depth if is_forced else frame.depth - 1
    if frame.scouting == _REDUCED:
        child.depth -= _REDUCTION
    if rules.kind == OWNED:
        child.depth = min(child.depth, count_bits(rules.full & ~child.occupied))
    beta = frame.alpha + 1 if frame.scouting else frame.beta
    if child.player == frame.player:
        child.alpha, child.beta = frame.alpha, beta
    else:
        child.alpha, child.beta = -beta, -frame.alpha
    child.next = child.end = frame.end


@helper
def _absorb(frame: Record, moves: Array, table: Array, score: int) -> int:
    """Take in a child's score. Returns the frame's own once it is known, or else UNDECIDED."""
    if frame.scouting == _REDUCED and frame.alpha < score < PROVED:
        frame.scouting = _SCOUT
        return UNDECIDED
    if frame.scouting and frame.alpha < score < frame.beta:
        frame.scouting = _FULL
        return UNDECIDED
    if score > frame.best:
        frame.best, frame.best_move = score, moves[frame.next] & MOVE_MASK
    frame.alpha = max(frame.alpha, score)
    frame.next += 1
    frame.scouting = _SCOUT if frame.next < frame.reduce_from else _REDUCED
    if score < frame.beta and frame.next < frame.end:
        return UNDECIDED
    # Of each pair of slots, the first keeps the deeper search and the second the latest.
    slot = frame.key & len(table) - 2
    is_kept = table[slot].key != frame.key and table[slot].depth > frame.depth
    entry = table[slot + 1 if is_kept else slot]
    if frame.best > frame.floor:
        entry.move = frame.best_move
    elif entry.key != frame.key:
        entry.move = NO_MOVE
    entry.key, entry.score, entry.depth = frame.key, frame.best, frame.depth
    entry.bound = AT_LEAST * (frame.best > frame.floor) + AT_MOST * (frame.best < frame.beta)
    return int(frame.best)


Kernel = Callable[[Array, Array, Array, Array, Array, Array, int, int], tuple[int, int]]


@cache
def kernel() -> Kernel:
    """The search loop. Its first call compiles it, or loads it from Numba's cache."""
    # Numba notices changes to this file alone, but it does key its cache on closure variables.
    sources = ("bits.py", "evaluation.py", "layout.py", "moves.py", "patterns.py")
    digest = crc32(b"".join((files("games.search") / name).read_bytes() for name in sources))

    @njit(cache=True, _nrt=False, no_cfunc_wrapper=True)
    def advance(
        all_rules: Array,
        families: Array,
        stack: Array,
        moves: Array,
        table: Array,
        drawn: Array,
        ply: int,
        budget: int,
    ) -> tuple[int, int]:
        """Search on from `stack[ply]`, whose moves are listed, for up to `budget` nodes.

        Returns the ply to go on from, or FINISHED, and the number of nodes searched.
        """
        rules, _ = all_rules[0], digest
        if ply == 0:
            find_threats(rules, families, stack[0], (1 << rules.planes) - 1)
        for nodes in range(1, budget + 1):
            _descend(rules, families, stack[ply], stack[ply + 1], moves)
            ply += 1
            score = _enter(rules, families, stack[ply], moves, table, drawn)
            while score != UNDECIDED:
                if ply == 0:
                    return FINISHED, nodes
                ply -= 1
                sign = 1 if stack[ply].player == stack[ply + 1].player else -1
                score = _absorb(stack[ply], moves, table, sign * score)
        return ply, budget

    return advance  # type: ignore[no-any-return]
