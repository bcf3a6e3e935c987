"""What a rulebook's patterns say about a board: threats, finished wins and an estimate.

Each function looks at all the placements of a shape at once. Bit `a` of `board >> offset` says
whether the placement anchored at cell `a` has a piece at that offset.
"""

from games.search.bits import count_bits, helper, lowest_bit, without_lowest
from games.search.layout import LOSES, PROVED, WINS, Array, Record

# What the estimate counts: open wins that lack three pieces and two; of the latter, those that
# lack only lucky cells; threats; threats on lucky cells; cells that a losing pattern forbids; and
# being the one to move. All but FORBIDDEN come from a regression on solved positions.
LACKS_THREE, LACKS_TWO, LACKS_LUCKY, THREAT, LUCKY_THREAT = 5, 13, 22, 30, 62
FORBIDDEN, TO_MOVE = -20, 30


@helper
def completions(rules: Record, families: Array, plane: int, outcome: int, board: int) -> int:
    """The cells, empty or not, where one more piece on this plane would complete a pattern."""
    cells = 0
    group = 2 * plane + outcome
    for index in range(rules.starts[group], rules.starts[group + 1]):
        whole, lacks_one, rest = families[index].anchors, 0, families[index].shape
        while rest:
            present = board >> lowest_bit(rest)
            lacks_one = lacks_one & present | whole & ~present
            whole &= present
            rest = without_lowest(rest)
        rest = families[index].shape
        while rest:
            cells |= lacks_one << lowest_bit(rest)
            rest = without_lowest(rest)
    return cells & ~board


@helper
def is_complete(rules: Record, families: Array, plane: int, outcome: int, board: int) -> bool:
    """Whether these cells hold one of the plane's patterns."""
    group = 2 * plane + outcome
    for index in range(rules.starts[group], rules.starts[group + 1]):
        whole, rest = families[index].anchors, families[index].shape
        while rest:
            whole &= board >> lowest_bit(rest)
            rest = without_lowest(rest)
        if whole:
            return True
    return False


@helper
def above(rules: Record, cells: int) -> int:
    """Every cell that is higher than one of these in its column; none without gravity."""
    higher = 0
    while cells and rules.gravity:
        cells = cells << rules.columns & rules.full
        higher |= cells
    return higher


@helper
def prospects(rules: Record, families: Array, frame: Record, player: int) -> int:
    """How near a player is to the wins that are still open to them."""
    own, empty = frame.planes[player], ~frame.occupied
    # Whoever moves last can wait; the other player needs a threat on a cell that falls to them.
    lucky = rules.lucky_cells[player] & ~rules.last_rows
    # Play never gets past the opponent's threat on a cell that will fall to them.
    theirs = frame.threats[1 - player] & empty
    blocked = frame.planes[1 - player] | above(rules, theirs & rules.lucky_cells[1 - player])
    reachable, score = own | ~blocked, 0
    for index in range(rules.starts[2 * player + WINS], rules.starts[2 * player + LOSES]):
        whole, rest = families[index].anchors, families[index].shape
        is_open, is_lucky, one, two, three = whole, whole, 0, 0, 0
        while rest:
            offset = lowest_bit(rest)
            present = own >> offset
            three = three & present | two & ~present
            two = two & present | one & ~present
            one = one & present | whole & ~present
            whole &= present
            is_open &= reachable >> offset
            is_lucky &= (own | lucky) >> offset
            rest = without_lowest(rest)
        score += LACKS_THREE * count_bits(three & is_open) + LACKS_TWO * count_bits(two & is_open)
        score += LACKS_LUCKY * count_bits(two & is_open & is_lucky)
    threats = frame.threats[player] & empty & ~blocked
    if rules.gravity:
        threats &= ~(theirs << rules.columns)
    score += THREAT * count_bits(threats) + LUCKY_THREAT * count_bits(threats & lucky)
    if rules.has_losses:
        score += FORBIDDEN * count_bits(completions(rules, families, player, LOSES, own) & empty)
    return score


@helper
def estimate(rules: Record, families: Array, frame: Record) -> int:
    """A score for the player to move, with owned pieces. It never reads as a proof."""
    score = TO_MOVE
    for player in range(2):
        worth = prospects(rules, families, frame, player)
        score += worth if player == frame.player else -worth
    return int(max(-PROVED // 2, min(PROVED // 2, score)))
