"""The records that the compiled search works on, and how rules and positions become them.

Bitboards are int64, since Numba turns a mix of signed and unsigned integers into floats.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from games.grid import MAX_CELLS, cells_of
from games.position import Move, Position, long_lines, planes_by_piece, planes_of
from games.referee import conditions
from games.rulebook import Rulebook

Record = Any
Array = NDArray[Any]

# Kinds of equipment.
OWNED, NESTED, SHARED, PICKED = range(4)
# Outcomes.
WINS, LOSES = range(2)
# What a table entry says of the score.
AT_LEAST, AT_MOST, EXACT = 1, 2, 3

# A win scores WIN less the age of the game when it ends. No estimate reaches PROVED.
WIN = 30_000
PROVED = 20_000
UNDECIDED = 1 << 20

LANES = 4
MAX_PLANES = 16
MAX_PLIES = 2 * MAX_CELLS + 3
MAX_NESTED_DEPTH = 40
MAX_LISTED_MOVES = MAX_CELLS**3

# A move is cell | piece << 6 | (source + 1) << 12. In a list, its rank stands above MOVE_BITS.
MOVE_BITS = 19
MOVE_MASK = (1 << MOVE_BITS) - 1
NO_MOVE = MOVE_MASK


def _record(scalars: str, **arrays: int) -> np.dtype[np.void]:
    fields = [(name, "i8", ()) for name in scalars.split()]
    return np.dtype(fields + [(name, "i8", (size,)) for name, size in arrays.items()])


# `last_rows` are the top row and every second row below it. `starts[2 * plane + outcome]` is
# where that plane's families begin in the array of families.
RULES = _record(
    "kind gravity distinct planes sizes stacks columns has_losses line_count selective "
    "estimates full bottom left last_rows",
    starts=2 * MAX_PLANES + 1,
    cell_worth=MAX_CELLS,
    piece_planes=MAX_CELLS,
    plane_pieces=MAX_PLANES,
    lines=MAX_CELLS + 3,
)
# All the placements of up to LANES shapes of `size` cells each. A cell of a shape's `anchors`
# stands for the cells that are each of its `offsets` higher. `counted` are the anchors that the
# estimate looks at.
FAMILY = _record("size", anchors=LANES, counted=LANES, offsets=MAX_CELLS * LANES)
# One ply of the search. `threats` are the cells that would complete a win on each plane. Its
# moves are listed before `end`, `next` is being searched, and those from `reduce_from` on get a
# shallower look first.
FRAME = _record(
    "occupied player supply held age key depth alpha beta floor best best_move next end scouting "
    "reduce_from",
    planes=MAX_PLANES,
    threats=MAX_PLANES,
    layers=8,
)
ENTRY = np.dtype([("key", "i8"), ("move", "i4"), ("score", "i2"), ("depth", "u1"), ("bound", "u1")])


def signed(masks: Iterable[int]) -> Array:
    """Masks of up to 64 bits as int64."""
    return np.array(list(masks), dtype=np.uint64).view(np.int64)


def pack_move(move: Move) -> int:
    """The move as the search writes it."""
    source = 0 if move.source is None else move.source + 1
    return (move.cell or 0) | (move.piece or 0) << 6 | source << 12


def pack_rules(rulebook: Rulebook) -> tuple[Array, Array]:
    """An array of one RULES record, and the array of FAMILY records that it points into."""
    equipment, grid = rulebook.equipment, rulebook.equipment.grid
    anchors: list[dict[int, int]] = [defaultdict(int) for _ in range(2 * MAX_PLANES)]
    worth: Counter[int] = Counter()
    for plane, win in conditions(rulebook):
        lowest = win.cells & -win.cells
        anchors[2 * plane + (win.outcome == "lose")][win.cells // lowest] |= lowest
        worth.update(cells_of(win.cells) if win.outcome == "win" else ())
    # With gravity, a win in one column is always seen coming.
    families = [_families(group, grid.column(0) * equipment.gravity) for group in anchors]

    piece_planes, lines = planes_by_piece(equipment), long_lines(grid)
    owned_kind = NESTED if equipment.covers else OWNED
    shared_kind = PICKED if equipment.opponent_picks else SHARED
    rules = np.zeros(1, RULES)
    _fill(
        rules[0],
        kind=owned_kind if equipment.owned else shared_kind,
        gravity=equipment.gravity,
        distinct=equipment.distinct,
        planes=len(planes_of(equipment)),
        sizes=equipment.sizes,
        stacks=equipment.stacks,
        columns=grid.columns,
        full=grid.full,
        bottom=grid.row(0),
        left=grid.column(0),
        last_rows=sum(map(grid.row, range(grid.rows - 1, -1, -2))),
        has_losses=any(anchors[LOSES::2]),
        line_count=len(lines),
        lines=lines,
        starts=np.cumsum([0, *map(len, families)]).tolist(),
        cell_worth=[63 * worth[c] // max(worth.values(), default=1) for c in range(grid.size)],
        piece_planes=piece_planes,
        plane_pieces=[
            sum(1 << piece for piece, planes in enumerate(piece_planes) if planes >> plane & 1)
            for plane in range(MAX_PLANES)
        ],
    )
    return rules, np.concatenate(families)


def _families(anchors: dict[int, int], uncounted: int) -> Array:
    """FAMILY records for each shape's anchors. Shapes within `uncounted` are not `counted`."""
    bundles: list[list[int]] = []
    for _, alike in groupby(sorted(anchors, key=int.bit_count), key=int.bit_count):
        shapes = list(alike)
        bundles += [shapes[first : first + LANES] for first in range(0, len(shapes), LANES)]
    families = np.zeros(len(bundles), FAMILY)
    for family, shapes in zip(families, bundles, strict=True):
        _fill(
            family,
            size=shapes[0].bit_count(),
            anchors=[anchors[shape] for shape in shapes],
            counted=[anchors[shape] if shape & ~uncounted else 0 for shape in shapes],
        )
        for lane, shape in enumerate(shapes):
            family["offsets"][lane::LANES][: family["size"]] = list(cells_of(shape))
    return families


def pack_position(position: Position, frame: Record) -> None:
    """Write a position into a FRAME record."""
    _fill(
        frame,
        occupied=position.occupied,
        player=position.player,
        supply=position.supply,
        age=position.occupied.bit_count(),
        planes=position.planes,
        layers=position.layers,
    )
    frame["held"] = -1 if position.held is None else position.held


def _fill(record: Record, **fields: int | Iterable[int]) -> None:
    for name, value in fields.items():
        if isinstance(value, int):
            record[name] = value - (value >> 63 << 64)
        else:
            values = signed(value)
            record[name][: len(values)] = values
