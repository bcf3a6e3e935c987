"""Monte Carlo tree search for placed, owned pieces, by UCT.

It sees short forced wins, and beyond them judges a move by how games of random moves end. So it
stands for an opponent with good instincts and no deep plan. It only forecasts their moves.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from games.search.bits import count_bits, lowest_bit, without_lowest
from games.search.compiling import entry_point, helper, source_digest
from games.search.layout import LOSES, WINS, Array, Record
from games.search.patterns import is_complete, landings

OPEN = 2
# A move in the tree. `total` sums the results of its `visits`, and `result` is OPEN until it is
# proved. Both are for the player who makes it: 1, 0 or -1. The replies to it begin at `first`.
NODE = np.dtype([(name, "i4") for name in ("visits", "total", "result", "first", "count")])

_EXPLORATION = 2.0
_MULTIPLIER = 0x2545F4914F6CDD1D


@helper
def _place(rules: Record, cells: Array, count: int, index: int) -> tuple[int, int]:
    """Use up one of the `count` landings in `cells`. Returns its bit, and their new count."""
    cell = cells[index]
    goes_on = rules.gravity & (cell + rules.columns < count_bits(rules.full))
    cells[index] = cell + rules.columns if goes_on else cells[count - 1]
    return 1 << cell, count - 1 + goes_on


@helper
def _result(rules: Record, families: Array, player: int, own: int, landings_left: int) -> int:
    """How the game stands for the player who has just moved."""
    if is_complete(rules, families, player, WINS, own):
        return 1
    if rules.has_losses and is_complete(rules, families, player, LOSES, own):
        return -1
    return OPEN if landings_left else 0


@helper
def _most_promising(tree: Array, parent: Record) -> int:
    """The number of the reply to look at next."""
    doubt = _EXPLORATION * math.sqrt(math.log(parent.visits))
    best, best_hope = 0, -2.0
    for index in range(parent.count):
        node = tree[parent.first + index]
        if node.visits == 0:
            return index
        share = 1.0 / node.visits
        hope = node.total * share + doubt * math.sqrt(share) if node.result == OPEN else node.result
        if hope > best_hope:
            best, best_hope = index, hope
    return best


@helper
def _settle(tree: Array, node: Record) -> bool:
    """Prove the result of a move, if its replies' results are enough for that."""
    best, is_open = -1, False
    for index in range(node.first, node.first + node.count):
        if tree[index].result == OPEN:
            is_open = True
        elif tree[index].result > best:
            best = tree[index].result
    if best == 1 or not is_open:
        node.result = -best
    return bool(node.result != OPEN)


Grower = Callable[[Array, Array, Array, Array, Array, Array, int, int, int], tuple[int, int]]


@cache
def grower() -> Grower:
    """The loop of playouts. Its first call compiles it, or loads it from Numba's cache."""
    digest = source_digest()

    @entry_point
    def grow(
        all_rules: Array,
        families: Array,
        frames: Array,
        tree: Array,
        cells: Array,
        path: Array,
        size: int,
        playouts: int,
        seed: int,
    ) -> tuple[int, int]:
        """Add playouts to the first `size` nodes of `tree`, whose root stands for `frames[0]`.

        The root's replies are in the order of their cells. Returns the tree's new size, and the
        number of moves played.
        """
        rules, root, _ = all_rules[0], frames[0], digest
        random, played = seed | 1, 0
        for _playout in range(playouts):
            if tree[0].result != OPEN:
                break
            count, rest = 0, landings(rules, root)
            while rest:
                cells[count], count, rest = lowest_bit(rest), count + 1, without_lowest(rest)
            player = 1 - root.player
            own, other = root.planes[player], root.planes[root.player]
            ply, depth, result, path[0] = 0, 0, OPEN, 0
            while result == OPEN:
                node = tree[path[depth]]
                if ply == depth and node.visits:
                    if not node.count:
                        node.first, node.count, size = size, count, size + count
                        for child in range(node.first, size):
                            tree[child].visits = tree[child].total = tree[child].count = 0
                            tree[child].result = OPEN
                    index = _most_promising(tree, node)
                    depth += 1
                    path[depth] = node.first + index
                else:
                    random *= _MULTIPLIER
                    index = (random >> 32 & 0xFFFFFFFF) * count >> 32
                bit, count = _place(rules, cells, count, index)
                ply, player, own, other = ply + 1, 1 - player, other | bit, own
                result = _result(rules, families, player, own, count)

            played += ply
            is_proved = ply == depth
            if is_proved:
                tree[path[depth]].result = result
            for level in range(depth, -1, -1):
                node = tree[path[level]]
                node.visits += 1
                node.total += -result if (ply - level) & 1 else result
                is_proved = is_proved and (level == depth or _settle(tree, node))
        return size, played

    return grow  # type: ignore[no-any-return]
