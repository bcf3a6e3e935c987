"""Estimates of a position, from the wins that are still open.

With gravity, the player who will make the last move can answer every move on top of it, and so
gets the top row and every second row below it. The other player has to fight for the rest, the
"contested" cells. Each weight is a pair: for the patient player, and for the one who must fight.
Without gravity both are patient. The weights come from a logistic regression on solved positions.
"""

from games.search.bits import count_bits
from games.search.compiling import helper
from games.search.lanes import count_all, load, spread, union
from games.search.layout import LOSES, PICKED, PROVED, WINS, Array, Record
from games.search.patterns import above, completions, landings

# Open wins that lack two pieces: each; each that lacks only contested cells; each that can be
# added to now; and each contested cell that one of them lacks. Then those that lack three.
TWO, TWO_CONTESTED, TWO_AT_HAND, TWO_CELL = (12, 3), (-8, 7), (3, 18), (9, 19)
THREE_AT_HAND, THREE_CELL = (6, 5), (4, 8)
# Threats on contested cells and on others: the first of them, and each further one.
CONTESTED_THREAT, MORE_CONTESTED = (25, 114), (125, 42)
OTHER_THREAT, MORE_OTHERS = (35, 42), (15, 0)
FORBIDDEN_CELL, TO_MOVE, PATIENCE = -20, 23, 48
LAST_SAFE_PIECE = 60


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
    score, two_cells, three_cells = 0, spread(0), spread(0)
    for index in range(rules.starts[2 * player + WINS], rules.starts[2 * player + LOSES]):
        family = families[index]
        whole = is_open = is_contested = load(family.counted, 0)
        is_at_hand = one = two = three = spread(0)
        for step in range(family.size):
            offset = load(family.offsets, step)
            present = own >> offset
            three = three & present | two & ~present
            two = two & present | one & ~present
            one = one & present | whole & ~present
            whole &= present
            is_open &= reachable >> offset
            is_contested &= (own | contested) >> offset
            is_at_hand |= at_hand >> offset
        two, three = two & is_open, three & is_open
        score += TWO[role] * count_all(two) + TWO_CONTESTED[role] * count_all(two & is_contested)
        score += TWO_AT_HAND[role] * count_all(two & is_at_hand)
        score += THREE_AT_HAND[role] * count_all(three & is_at_hand)
        for step in range(family.size):
            two_cells |= two << load(family.offsets, step)
            three_cells |= three << load(family.offsets, step)
    later = contested & empty & ~at_hand
    score += TWO_CELL[role] * count_bits(union(two_cells) & later)
    score += THREE_CELL[role] * count_bits(union(three_cells) & later)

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
    """A score for the player to move, with owned pieces. It never reads as a proof."""
    if not rules.estimates:
        return 0
    score = TO_MOVE
    for player in range(2):
        worth = prospects(rules, families, frame, player)
        score += worth if player == frame.player else -worth
    if rules.gravity:
        score += -PATIENCE if _role(rules, frame.player) else PATIENCE
    return int(max(-PROVED // 2, min(PROVED // 2, score)))


@helper
def estimate_shared(rules: Record, frame: Record, deadly: int) -> int:
    """A score for the player to move, where the `deadly` pieces would complete a win.

    A threat of shared pieces belongs to neither player. But if they pick for each other, the one
    who runs out of safe pieces loses. So an odd number of them favours the next to pick, and the
    fewer they are, the likelier that is to last.
    """
    if not (rules.estimates and rules.kind == PICKED and rules.distinct and deadly):
        return 0
    safe = count_bits(frame.supply & ~deadly)
    worth = LAST_SAFE_PIECE // (safe + 1)
    return int(worth if safe & 1 else -worth)
