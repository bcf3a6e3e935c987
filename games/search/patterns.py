"""What a rulebook's patterns say about a board: threats and finished wins.

Each function looks at all the placements of a shape at once. Bit `a` of `board >> offset` says
whether the placement anchored at cell `a` has a piece at that offset.
"""

from games.search.bits import count_bits, lowest_bit
from games.search.compiling import helper
from games.search.lanes import load, spread, union
from games.search.layout import WIN, WINS, Array, Record


@helper
def completions(rules: Record, families: Array, plane: int, outcome: int, board: int) -> int:
    """The cells, empty or not, where one more piece on this plane would complete a pattern."""
    cells, group = spread(0), 2 * plane + outcome
    for index in range(rules.starts[group], rules.starts[group + 1]):
        family = families[index]
        whole, lacks_one = load(family.anchors, 0), spread(0)
        for step in range(family.size):
            present = board >> load(family.offsets, step)
            lacks_one = lacks_one & present | whole & ~present
            whole &= present
        for step in range(family.size):
            cells |= lacks_one << load(family.offsets, step)
    return int(union(cells) & ~board)


@helper
def is_complete(rules: Record, families: Array, plane: int, outcome: int, board: int) -> bool:
    """Whether these cells hold one of the plane's patterns."""
    found, group = spread(0), 2 * plane + outcome
    for index in range(rules.starts[group], rules.starts[group + 1]):
        family = families[index]
        whole = load(family.anchors, 0)
        for step in range(family.size):
            whole &= board >> load(family.offsets, step)
        found |= whole
    return bool(union(found))


@helper
def above(rules: Record, cells: int) -> int:
    """Every cell that is higher than one of these in its column; none without gravity."""
    higher = 0
    while cells and rules.gravity:
        cells = cells << rules.columns & rules.full
        higher |= cells
    return higher


@helper
def landings(rules: Record, frame: Record) -> int:
    """The empty cells where a piece can come to rest."""
    cells: int = rules.full & ~frame.occupied
    if rules.gravity:
        cells &= frame.occupied << rules.columns | rules.bottom
    return cells


@helper
def follow_up_bound(rules: Record, families: Array, frame: Record) -> int:
    """The most that the player to move can score if the opponent just answers every move.

    With gravity and an even number of empty cells, they pair up: each with the one above it, and
    the lowest cells of odd columns with each other. An opponent who always takes the other cell
    of the pair gets every upper one. These are "claimeven" and "baseinverse" (Allis, 1988).
    """
    player, at_hand = frame.player, landings(rules, frame)
    empty, upper = rules.full & ~frame.occupied, rules.last_rows
    threats = frame.threats[1 - player] & empty & ~at_hand
    if count_bits(empty) & 1:
        # The count becomes even if a column ends early, at a threat that the opponent then gets.
        if not threats & ~upper:
            return WIN
        threat = lowest_bit(threats & ~upper)
        upper ^= rules.left << threat % rules.columns
        empty &= ~above(rules, 1 << threat)
    upper &= empty & ~at_hand
    mine = frame.planes[player] | empty & ~upper & ~above(rules, threats & upper)
    if is_complete(rules, families, player, WINS, mine):
        return WIN
    if is_complete(rules, families, 1 - player, WINS, frame.planes[1 - player] | upper):
        return int(frame.age + count_bits(empty) - WIN)
    return 0
