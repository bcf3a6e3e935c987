"""Bidirectional Q-learning: Leung et al. (2025), Section 2.2.1.

Values start at 0, are float64, and tie at random. They stay equal, bit for bit, to those of a
plain implementation; everything else here is a cache that spares a game from reading them.

A *line* is a row of an agent's table (the words for a concept) or a column (the concepts for a
word), and a *cell* is a place in a line. A line remembers its *leaders*, the greatest cells.
When the last of them falls, it finds new ones from *grades*: one byte a value, in the same order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialogue.rl.values import move_towards
from naming_game import bits
from naming_game.bits import BLOCK, EMPTY, ONE
from naming_game.rules import Floats, Labels, Learner, Share, lean, unsigned

ROW, COLUMN = 0, 1

# A line's note is its only leader, or UNKNOWN, plus any of the two flags.
LEADER = UNKNOWN = 2**13 - 1
UNRIVALLED = 2**13  # every other cell is at the floor
SETTLED = 2**14  # and another success would not raise the leader

# The leading bits of 2⁻⁶², below any height above the floor; the greatest, 1, is then grade 248.
LOWEST_GRADED = (1023 - 62) << 2

lean(move_towards)


class Tables(NamedTuple):
    """Every agent's Q-table. Lines are numbered by agent, then side, then concept or word."""

    values: Floats  # (agents, concepts, words)
    grades: bits.Bytes  # (lines, cells padded to whole blocks)
    rankings: NDArray[np.void]  # (lines,): the set of `leaders`, if known, and their `value`
    notes: Labels  # (lines,): small enough to stay in the processor's nearest cache
    floor: float  # the value that a failure no longer lowers
    rate: float


def create(agents: int, concepts: int, rng: np.random.Generator, *, rate: Share = 0.7) -> Tables:
    """Make tables of zeros. `rate` is the paper's α_NG."""
    lines, floor = 2 * agents * concepts, _floor(rate)
    grades = bits.zero_bytes(lines, concepts)
    grades[:, :concepts] = _grade(np.float64(0.0), floor)
    ranking = [("leaders", np.uint64, (grades.shape[1] // BLOCK,)), ("value", np.float64)]
    return Tables(
        values=np.zeros((agents, concepts, concepts)),
        grades=grades,
        rankings=np.zeros(lines, dtype=np.dtype(ranking, align=True)),
        notes=np.full(lines, UNKNOWN, dtype=np.int16),
        floor=floor,
        rate=rate,
    )


def bytes_needed(agents: int, concepts: int) -> int:
    """Give the size of `Tables`."""
    line = bits.padded(concepts) * 9 // 8 + 10
    return agents * concepts * (8 * concepts + 2 * line)


def _floor(rate: float) -> float:
    """Find where failures end: at −1, or for rates up to a half a few roundings above it."""
    value = 0.0
    for _ in range(100_000):
        value, previous = move_towards(value, -1.0, rate), value
        if value == previous:
            return value
    return -1.0


@lean
def speak(tables: Tables, agent: int, concept: int, rng: np.random.Generator) -> int:
    """Choose the word of greatest value."""
    return _choose(tables, agent, ROW, concept, rng)


@lean
def listen(tables: Tables, agent: int, word: int, rng: np.random.Generator) -> int:
    """Choose the concept of greatest value."""
    return _choose(tables, agent, COLUMN, word, rng)


@lean
def learn(
    tables: Tables,
    agent: int,
    partner: int,
    concept: int,
    word: int,
    success: bool,
    spoke: bool,
    rng: np.random.Generator,
) -> None:
    """Apply Eq. 3 or 4, and after a success lower the rest of the line that was used."""
    side, index, cell = (ROW, concept, word) if spoke else (COLUMN, word, concept)
    line = _line(tables, agent, side, index)
    if not success:
        _lower(tables, agent, side, index, cell, tables.rankings[line].value)
    elif not tables.notes[line] & SETTLED:
        if not tables.notes[line] & UNRIVALLED:
            _lower_rivals(tables, agent, side, index, cell)
        _raise(tables, agent, side, index, cell)


@lean
def lexicon(tables: Tables, agent: int, words: Labels, concepts: Labels) -> None:
    """Read off the greatest cell of each line, the first where several tie."""
    _first_leaders(tables, agent, ROW, words)
    _first_leaders(tables, agent, COLUMN, concepts)


@lean
def _line(tables: Tables, agent: int, side: int, index: int) -> int:
    return unsigned((2 * agent + side) * tables.values.shape[1] + index)


@lean
def _place(agent: int, side: int, index: int, cell: int) -> tuple[int, int, int]:
    return (agent, index, cell) if side == ROW else (agent, cell, index)


@lean
def _grade(value: float, floor: float) -> int:
    """Give 0 at the floor, and above it the height's exponent and two bits of its mantissa.

    Positive values share the grade of 0, so that a word in use climbs without writing any.
    """
    leading_bits = np.float64(min(value, 0.0) - floor).view(np.int64) >> 50
    return max(0, int(leading_bits) - LOWEST_GRADED)


@lean
def _choose(tables: Tables, agent: int, side: int, index: int, rng: np.random.Generator) -> int:
    line = _line(tables, agent, side, index)
    leader: int = tables.notes[line] & LEADER
    if leader != UNKNOWN:
        return leader
    count = _count_leaders(tables, agent, side, index)
    leaders = tables.rankings[line].leaders
    if count > 1:
        # int(draw × count), in integers: the game is waiting for this, and they multiply sooner.
        return bits.nth_member(leaders, int(rng.random() * 2**47) * count >> 47)
    leader = tables.notes[line] = bits.first_member(leaders)
    return leader


@lean
def _first_leaders(tables: Tables, agent: int, side: int, cells: Labels) -> None:
    notes = tables.notes[_line(tables, agent, side, 0) :]
    any_unknown = False
    for index in range(len(cells)):
        cells[index] = notes[index] & LEADER
        any_unknown |= cells[index] == UNKNOWN
    for index in range(len(cells) if any_unknown else 0):
        if cells[index] == UNKNOWN:
            _count_leaders(tables, agent, side, index)
            line = _line(tables, agent, side, index)
            cells[index] = bits.first_member(tables.rankings[line].leaders)


@lean
def _count_leaders(tables: Tables, agent: int, side: int, index: int) -> int:
    leaders = tables.rankings[_line(tables, agent, side, index)].leaders
    if bits.size(leaders) == 0:
        _find_leaders(tables, agent, side, index)
    return bits.size(leaders)


@lean
def _find_leaders(tables: Tables, agent: int, side: int, index: int) -> None:
    """Take the cells of the best grade, and of those keep the ones of greatest value."""
    line = _line(tables, agent, side, index)
    grades, ranking = tables.grades[line], tables.rankings[line]
    best_grade = bits.greatest(grades, len(ranking.leaders))
    size, least, best = tables.values.shape[1], 1.0, tables.floor
    for block in range(len(ranking.leaders)):
        cells = bits.places_of(grades, block, best_grade) & bits.below(size, block)
        ranking.leaders[block] = cells
        while cells and best_grade:
            cell = block * BLOCK + bits.lowest_bit(cells)
            value = tables.values[_place(agent, side, index, cell)]
            least, best = min(least, value), max(best, value)
            cells &= cells - ONE
    ranking.value = best
    if least < best:  # rare, so the processor plays on while the values are being fetched
        _drop_false_leaders(tables, agent, side, index)


@lean
def _drop_false_leaders(tables: Tables, agent: int, side: int, index: int) -> None:
    ranking = tables.rankings[_line(tables, agent, side, index)]
    for block in range(len(ranking.leaders)):
        cells = ranking.leaders[block]
        while cells:
            cell = block * BLOCK + bits.lowest_bit(cells)
            if tables.values[_place(agent, side, index, cell)] < ranking.value:
                ranking.leaders[block] ^= bits.bit(cell)
            cells &= cells - ONE


@lean
def _lower_rivals(tables: Tables, agent: int, side: int, index: int, winner: int) -> None:
    line = _line(tables, agent, side, index)
    unrivalled = tables.notes[line] == winner
    for block in range(len(tables.rankings[line].leaders)):
        above_floor = ~bits.places_of(tables.grades[line], block, 0)
        while above_floor:
            cell = unsigned(block * BLOCK + bits.lowest_bit(above_floor))
            above_floor &= above_floor - ONE
            if cell != winner:
                unrivalled = False
                old = tables.values[_place(agent, side, index, cell)]
                _lower(tables, agent, side, index, cell, old)
    if unrivalled:
        tables.notes[line] |= UNRIVALLED


@lean
def _lower(tables: Tables, agent: int, side: int, index: int, cell: int, old: float) -> None:
    """Move a cell's value towards −1, in both of the lines that cross there."""
    new = move_towards(old, -1.0, tables.rate)
    if new != old:
        tables.values[_place(agent, side, index, cell)] = new
        _note_fall(tables, _line(tables, agent, side, index), cell, new)
        _note_fall(tables, _line(tables, agent, 1 - side, cell), index, new)


@lean
def _raise(tables: Tables, agent: int, side: int, index: int, cell: int) -> None:
    """Move the value of a line's leader towards 1, in both of the lines that cross there."""
    line = _line(tables, agent, side, index)
    old = tables.rankings[line].value
    new = move_towards(old, 1.0, tables.rate)
    if new != old:
        tables.values[_place(agent, side, index, cell)] = new
        _note_rise(tables, line, cell, old, new)
        _note_rise(tables, _line(tables, agent, 1 - side, cell), index, old, new)
    elif tables.notes[line] & UNRIVALLED:
        tables.notes[line] |= SETTLED


@lean
def _note_fall(tables: Tables, line: int, cell: int, value: float) -> None:
    tables.grades[line, cell] = _grade(value, tables.floor)
    note = tables.notes[line]
    if note & LEADER == cell:
        if note & UNRIVALLED and value > tables.floor:
            tables.notes[line] = note & ~SETTLED
            tables.rankings[line].value = value
            return
        tables.notes[line] = UNKNOWN
    tables.rankings[line].leaders[cell // BLOCK] &= ~bits.bit(cell)


@lean
def _note_rise(tables: Tables, line: int, cell: int, old: float, new: float) -> None:
    if old < 0:
        tables.grades[line, cell] = _grade(new, tables.floor)
    ranking = tables.rankings[line]
    if tables.notes[line] & LEADER == cell:
        ranking.value = new
    else:
        tables.notes[line] = UNKNOWN
        for block in range(len(ranking.leaders)):
            ranking.leaders[block] = EMPTY


Q = Learner(create, speak, listen, learn, lexicon, bytes_needed=bytes_needed)
