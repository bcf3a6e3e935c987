"""Principal-variation alpha-beta with a transposition table.

The search keeps its own stack of frames. So it can stop after any node and go on later, which
leaves the clock and Ctrl-C to Python, and Numba can cache it, which it cannot do with recursion.
"""

from collections.abc import Callable
from functools import cache

from games.search.bits import count_bits, lowest_bit, without_lowest
from games.search.compiling import entry_point, helper, source_digest
from games.search.layout import (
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
from games.search.table import recall, remember, set_key

FINISHED = -1
# How a move is being searched: in full, to see only if it is better, or that less deeply too.
_FULL, _SCOUT, _REDUCED = range(3)
_UNREDUCED_MOVES, _REDUCTION = 2, 2
_FIRST_RANK = 1 << 30 << MOVE_BITS
# A preview of the moves pays for itself this far from the horizon.
_PREVIEW_DEPTH = 10
# A move that forces the reply gets no estimate there, and loses this much rank instead.
_FORCED = 50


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
def _play(
    rules: Record, families: Array, frame: Record, child: Record, move: int, table: Array
) -> None:
    changed = make_move(rules, frame, child, move)
    set_key(rules, child, table)
    find_threats(rules, families, child, changed)


@helper
def _preview(
    rules: Record, families: Array, frame: Record, child: Record, moves: Array, table: Array
) -> int:
    """Glance at where each move leads: to rank it, or to find that it settles the frame's score."""
    child.alpha, child.beta = -frame.beta, -frame.alpha
    for index in range(frame.next, frame.end):
        _play(rules, families, frame, child, moves[index] & MOVE_MASK, table)
        child.depth = 0
        glance, _ = assess_owned(rules, families, child)
        child.depth = frame.depth - 1
        known = glance if abs(glance) > PROVED else UNDECIDED
        if known == UNDECIDED:
            known, _ = recall(child, table)
        if known <= -frame.beta:
            return int(-known)
        moves[index] -= (_FORCED if glance == UNDECIDED else glance) << MOVE_BITS
    return UNDECIDED


@helper
def _enter(
    rules: Record,
    families: Array,
    frame: Record,
    spare: Record,
    moves: Array,
    table: Array,
    drawn: Array,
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

    score, favourite = recall(frame, table)
    if score != UNDECIDED:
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
    if rules.kind == OWNED and frame.depth >= _PREVIEW_DEPTH and frame.end - frame.next > 1:
        score = _preview(rules, families, frame, spare, moves, table)
        if score != UNDECIDED:
            return int(score)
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
def _descend(
    rules: Record, families: Array, frame: Record, child: Record, moves: Array, table: Array
) -> None:
    """Set up the child for the best-ranked move that is left."""
    pick = frame.next
    for index in range(frame.next + 1, frame.end):
        if moves[index] > moves[pick]:
            pick = index
    moves[pick], moves[frame.next] = moves[frame.next], moves[pick]
    _play(rules, families, frame, child, moves[frame.next] & MOVE_MASK, table)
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
    remember(frame, table)
    return int(frame.best)


Kernel = Callable[[Array, Array, Array, Array, Array, Array, int, int], tuple[int, int]]


@cache
def kernel() -> Kernel:
    """The search loop. Its first call compiles it, or loads it from Numba's cache."""
    digest = source_digest()

    @entry_point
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
            _descend(rules, families, stack[ply], stack[ply + 1], moves, table)
            ply += 1
            score = _enter(rules, families, stack[ply], stack[ply + 1], moves, table, drawn)
            while score != UNDECIDED:
                if ply == 0:
                    return FINISHED, nodes
                ply -= 1
                sign = 1 if stack[ply].player == stack[ply + 1].player else -1
                score = _absorb(stack[ply], moves, table, sign * score)
        return ply, budget

    return advance  # type: ignore[no-any-return]
