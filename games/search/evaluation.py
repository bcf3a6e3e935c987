"""An estimate of a position with owned pieces, from the wins that are still open to each side.

With gravity, the player who will make the last move can answer every move on top of it, and so
gets the top row and every second row below it. The other player has to fight for the rest, the
"contested" cells. Each weight is a pair: for the patient player, and for the one who must fight.
Without gravity both are patient. The weights come from a logistic regression on solved positions.
"""

from games.search.bits import count_bits, helper, lowest_bit, without_lowest
from games.search.layout import LOSES, PROVED, WINS, Array, Record
from games.search.patterns import above, completions, landings

# Open wins that lack two pieces: each; each that lacks only contested cells; each that can be
# added to now; and each contested cell that one of them lacks. Then those that lack three.
TWO, TWO_CONTESTED, TWO_AT_HAND, TWO_CELL = (12, 3), (-8, 7), (3, 18), (9, 19)
THREE_AT_HAND, THREE_CELL = (6, 5), (4, 8)
# Threats on contested cells and on others: the first of them, and each further one.
CONTESTED_THREAT, MORE_CONTESTED = (25, 114), (125, 42)
OTHER_THREAT, MORE_OTHERS = (35, 42), (15, 0)
FORBIDDEN_CELL, TO_MOVE, PATIENCE = -20, 23, 48


@helper
def _role(rules: Record, player: int) -> int:
    """1 for the player who must fight, and 0 for a patient one."""
    return int(rules.gravity & ~(player ^ count_bits(rules.full)))


@helper
def _worth(threats: int, first: int, further: int) -> int:
    return int(first + further * (count_bits(threats) - 1)) if threats else 0


@helper
def prospects(rules: Record, families: Array, frame: Record, player: int) -> int:
    """How near a player is to the wins that are still open to them."""
    own, empty, at_hand = frame.planes[player], ~frame.occupied, landings(rules, frame)
    contested = rules.full & ~rules.last_rows if rules.gravity else 0
    role = _role(rules, player)
    theirs = frame.threats[1 - player] & empty
    # Play never gets past the opponent's threat on a cell that will fall to them.
    stops = theirs & (rules.last_rows if role else contested)
    reachable = own | ~(frame.planes[1 - player] | above(rules, stops))
    score, two_cells, three_cells = 0, 0, 0
    for index in range(rules.starts[2 * player + WINS], rules.starts[2 * player + LOSES]):
        whole, rest = families[index].anchors, families[index].shape
        if rules.gravity and not rest & ~rules.left:
            continue  # A win in one column is always seen coming.
        is_open, is_contested, is_at_hand, one, two, three = whole, whole, 0, 0, 0, 0
        while rest:
            offset = lowest_bit(rest)
            present = own >> offset
            three = three & present | two & ~present
            two = two & present | one & ~present
            one = one & present | whole & ~present
            whole &= present
            is_open &= reachable >> offset
            is_contested &= (own | contested) >> offset
            is_at_hand |= at_hand >> offset
            rest = without_lowest(rest)
        two, three, rest = two & is_open, three & is_open, families[index].shape
        score += TWO[role] * count_bits(two) + TWO_CONTESTED[role] * count_bits(two & is_contested)
        score += TWO_AT_HAND[role] * count_bits(two & is_at_hand)
        score += THREE_AT_HAND[role] * count_bits(three & is_at_hand)
        while rest:
            two_cells |= two << lowest_bit(rest)
            three_cells |= three << lowest_bit(rest)
            rest = without_lowest(rest)
    later = contested & empty & ~at_hand
    score += TWO_CELL[role] * count_bits(two_cells & later)
    score += THREE_CELL[role] * count_bits(three_cells & later)

    threats = frame.threats[player] & empty & reachable
    if rules.gravity:
        threats &= ~(theirs << rules.columns)
    score += _worth(threats & contested, CONTESTED_THREAT[role], MORE_CONTESTED[role])
    score += _worth(threats & ~contested, OTHER_THREAT[role], MORE_OTHERS[role])
    if rules.has_losses:
        forbidden = completions(rules, families, player, LOSES, own) & empty
        score += FORBIDDEN_CELL * count_bits(forbidden)
    return int(score)


@helper
def estimate(rules: Record, families: Array, frame: Record) -> int:
    """A score for the player to move. It never reads as a proof."""
    score = TO_MOVE
    for player in range(2):
        worth = prospects(rules, families, frame, player)
        score += worth if player == frame.player else -worth
    if rules.gravity:
        score += -PATIENCE if _role(rules, frame.player) else PATIENCE
    return int(max(-PROVED // 2, min(PROVED // 2, score)))
