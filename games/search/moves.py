"""The equipment's moves, compiled. Moves that lose at once are left out of the lists."""

from games.position import THREAT_SIZE
from games.search.bits import count_bits, lowest_bit, without_lowest
from games.search.compiling import helper
from games.search.evaluation import estimate, estimate_shared
from games.search.layout import (
    LOSES,
    MOVE_BITS,
    NESTED,
    OWNED,
    PICKED,
    UNDECIDED,
    WIN,
    WINS,
    Array,
    Record,
)
from games.search.patterns import completions, follow_up_bound, is_complete, landings

_THREAT_RANK = 256


@helper
def find_threats(rules: Record, families: Array, frame: Record, planes: int) -> None:
    """Bring the threats of some planes up to date."""
    while planes:
        plane = lowest_bit(planes)
        frame.threats[plane] = completions(rules, families, plane, WINS, frame.planes[plane])
        planes = without_lowest(planes)


@helper
def make_move(rules: Record, frame: Record, child: Record, move: int) -> int:
    """Write the position after `move` into `child`, and return the planes that changed."""
    bit, piece = 1 << (move & 63), move >> 6 & 63
    for plane in range(rules.planes):
        child.planes[plane], child.threats[plane] = frame.planes[plane], frame.threats[plane]
    child.player, child.held, child.supply = 1 - frame.player, -1, frame.supply
    child.occupied, child.age = frame.occupied | bit, frame.age + 1
    if rules.kind == NESTED:
        for layer in range(2 * rules.sizes):
            child.layers[layer] = frame.layers[layer]
        lifted = 1 << (move >> 12) - 1 if move >> 12 else 0
        child.layers[frame.player * rules.sizes + piece] ^= bit | lifted
        first, second = 0, 0
        for size in range(rules.sizes):
            first = first & ~child.layers[rules.sizes + size] | child.layers[size]
            second = second & ~child.layers[size] | child.layers[rules.sizes + size]
        child.planes[0], child.planes[1], child.occupied = first, second, first | second
        return 3
    if rules.kind == OWNED:
        piece = frame.player
    elif frame.held >= 0:
        piece, child.player = frame.held, frame.player
    else:
        child.supply &= ~(rules.distinct << piece)
        if rules.kind == PICKED:
            child.held, child.occupied, child.age = piece, frame.occupied, frame.age
            return 0
    changed: int = rules.piece_planes[piece]
    for plane in range(rules.planes):
        child.planes[plane] |= bit * (changed >> plane & 1)
    return changed


@helper
def assess_owned(rules: Record, families: Array, frame: Record) -> tuple[int, int]:
    """The score if a glance settles it, or else UNDECIDED and the cells worth playing."""
    player, cells = frame.player, landings(rules, frame)
    own, theirs = frame.planes[player], frame.threats[1 - player] & ~frame.occupied
    if not cells:
        return 0, 0
    if cells & frame.threats[player]:
        return WIN - frame.age - 1, 0
    if cells & theirs:
        cells = 0 if without_lowest(cells & theirs) else cells & theirs
    if rules.gravity:
        cells &= ~(theirs >> rules.columns & ~(-1 << 64 - rules.columns))
    if rules.has_losses:
        cells &= ~completions(rules, families, player, LOSES, own)
    if not cells:
        return frame.age + 2 - WIN, 0
    ceiling = WIN
    if rules.gravity and not rules.has_losses:
        ceiling = follow_up_bound(rules, families, frame)
    if ceiling < 0 or ceiling <= frame.alpha:
        return ceiling, 0
    if frame.depth <= 0 and without_lowest(cells):
        return min(ceiling, estimate(rules, families, frame)), 0
    return UNDECIDED, cells


@helper
def assess_shared(rules: Record, frame: Record) -> tuple[int, int]:
    """The score if a glance settles it, or else UNDECIDED and the pieces worth choosing."""
    cells = landings(rules, frame)
    pieces = frame.supply if frame.held < 0 else 1 << frame.held
    if not cells or not pieces:
        return 0, 0
    deadly = 0
    for plane in range(rules.planes):
        if frame.threats[plane] & cells:
            deadly |= rules.plane_pieces[plane]
    if rules.kind == PICKED and frame.held < 0:
        pieces &= ~deadly
        if not pieces:
            return frame.age + 1 - WIN, 0
    elif pieces & deadly:
        return WIN - frame.age - 1, 0
    return (UNDECIDED if frame.depth > 0 else estimate_shared(rules, frame, deadly)), pieces


@helper
def assess_nested(rules: Record, families: Array, frame: Record) -> int:
    """The score if the last move ended the game or the search stops here, or else UNDECIDED."""
    # In the referee's order: a win uncovered, the mover's win, the mover's loss, one uncovered.
    for claim in range(4 if rules.has_losses else 2):
        player = frame.player ^ (claim ^ claim >> 1) & 1
        if is_complete(rules, families, player, claim >> 1, frame.planes[player]):
            score: int = WIN - frame.age
            return -score if claim & 1 else score
    return UNDECIDED if frame.depth > 0 else estimate(rules, families, frame)


@helper
def list_move(frame: Record, moves: Array, move: int, rank: int) -> None:
    """Add a move to the frame's list. Higher ranks are searched first."""
    moves[frame.end] = rank << MOVE_BITS | move
    frame.end += 1


@helper
def list_placements(
    rules: Record, families: Array, frame: Record, moves: Array, piece: int, cells: int
) -> None:
    """List a piece on each of some cells, ranked by the threats that it makes."""
    chosen = 0 if rules.kind == OWNED or frame.held >= 0 else piece << 6
    while cells:
        cell = lowest_bit(cells)
        rank, planes = rules.cell_worth[cell], rules.piece_planes[piece]
        while planes:
            plane = lowest_bit(planes)
            made = completions(rules, families, plane, WINS, frame.planes[plane] | 1 << cell)
            rank += _THREAT_RANK * count_bits(made & ~frame.occupied)
            planes = without_lowest(planes)
        list_move(frame, moves, cell | chosen, rank)
        cells = without_lowest(cells)


@helper
def safe_cells(rules: Record, families: Array, frame: Record, piece: int) -> int:
    """The landings where a shared piece makes no losing pattern."""
    cells: int = landings(rules, frame)
    planes = rules.piece_planes[piece] * rules.has_losses
    while planes:
        plane = lowest_bit(planes)
        cells &= ~completions(rules, families, plane, LOSES, frame.planes[plane])
        planes = without_lowest(planes)
    return cells


@helper
def list_nested(rules: Record, frame: Record, moves: Array) -> None:
    """List every move of nested pieces, those that make or cover a threat first."""
    theirs = frame.planes[1 - frame.player]
    open_to_reserve = rules.full & ~frame.occupied
    for line in range(rules.line_count):
        if count_bits(rules.lines[line] & theirs) >= THREAT_SIZE:
            open_to_reserve |= rules.lines[line] & theirs
    too_big, larger_played = 0, rules.stacks
    for size in range(rules.sizes - 1, -1, -1):
        own = frame.layers[frame.player * rules.sizes + size]
        sources, from_reserve = own & ~too_big, count_bits(own) < larger_played
        larger_played = count_bits(own)
        too_big |= frame.layers[size] | frame.layers[rules.sizes + size]
        cells = rules.full & ~too_big
        while cells:
            cell = lowest_bit(cells)
            urgency = 4 * (frame.threats[frame.player] >> cell & 1) + (theirs >> cell & 1)
            urgency += 2 * (frame.threats[1 - frame.player] >> cell & 1)
            rank = _THREAT_RANK * urgency + rules.cell_worth[cell] + 16 * size
            if from_reserve and open_to_reserve >> cell & 1:
                list_move(frame, moves, cell | size << 6, rank + 64)
            rest = sources
            while rest:
                list_move(frame, moves, cell | size << 6 | lowest_bit(rest) + 1 << 12, rank)
                rest = without_lowest(rest)
            cells = without_lowest(cells)
