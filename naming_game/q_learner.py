"""Bidirectional Q-learning: Leung et al. (2025), Section 2.2.1.

Values start at 0, are float64, and tie at random. They stay equal, bit for bit, to those of a
plain implementation, but most games read no float.

Failures take a value down a *ladder* of fixed rungs, from 0 to a *floor* that they no longer
lower. Each value has a small *grade*, in the same order. An even grade is a rung, and gives the
value exactly. Only a value that a success has left off the ladder, with an odd grade, is a float.

A *line* is a row of an agent's table (the words for a concept) or a column (the concepts for a
word), and a *cell* is a place in a line. A line remembers its *leaders*, the greatest cells.
When the last of them falls, it finds new ones from the grades.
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

MOST_RUNGS = 2**15
# Draws that break ties, made ahead, and how many of them are `left`.
TIES = np.dtype([("draws", np.int64, (256,)), ("left", np.int64)])

lean(move_towards)


class Tables(NamedTuple):
    """Every agent's Q-table. Lines are numbered by agent, then side, then concept or word.

    Arrays inside records have lengths that Numba knows, so it unrolls the loops over them.
    """

    lines: NDArray[np.void]  # (lines,): the cells' `grades`, padded to whole blocks
    floats: Floats  # (agents, concepts, words), up to date where the grade is odd
    least: Floats  # (grades,): the least value of each grade
    rankings: NDArray[np.void]  # (lines,): the set of `leaders`, or an empty one if unknown
    best: bits.Numbers  # (lines,): the leaders' grade
    notes: Labels  # (lines,): small enough to stay in the processor's nearest cache
    ties: NDArray[np.void]  # (1,)
    rate: float

    @property
    def values(self) -> Floats:
        """Give the tables as they are now: (agents, concepts, words)."""
        agents, concepts, _ = self.floats.shape
        grades = self.lines["grades"].reshape(agents, 2, concepts, -1)[:, ROW, :, :concepts]
        return np.where(grades % 2, self.floats, self.least[grades])


def create(agents: int, concepts: int, rng: np.random.Generator, *, rate: Share = 0.7) -> Tables:
    """Make tables of zeros. `rate` is the paper's α_NG."""
    lines, rungs = 2 * agents * concepts, _ladder(rate)
    least = np.column_stack([rungs, np.nextafter(rungs, 1)]).ravel()
    grades = bits.zero_rows(lines, concepts, np.min_scalar_type(len(least) - 1))
    grades[:, :concepts] = np.searchsorted(least, 0.0, side="right") - 1
    ranking = [("leaders", np.uint64, (grades.shape[1] // BLOCK,))]
    return Tables(
        lines=grades.view([("grades", grades.dtype, grades.shape[1:])]).ravel(),
        floats=np.zeros((agents, concepts, concepts)),
        least=least,
        rankings=np.zeros(lines, dtype=ranking),
        best=np.zeros(lines, dtype=grades.dtype),
        notes=np.full(lines, UNKNOWN, dtype=np.int16),
        ties=np.zeros(1, dtype=TIES),
        rate=rate,
    )


def bytes_needed(agents: int, concepts: int) -> int:
    """Give the size of `Tables`, with the two-byte grades of rates under about a quarter."""
    line = bits.padded(concepts) * 17 // 8 + 4
    return agents * concepts * (8 * concepts + 2 * line)


def _ladder(rate: float) -> Floats:
    """Give the rungs, rising. Failures end at −1, or for rates up to a half just above it."""
    rungs = [0.0]
    while len(rungs) < MOST_RUNGS:
        lower = move_towards(rungs[-1], -1.0, rate)
        if lower == rungs[-1]:
            return np.array(rungs[::-1])
        rungs.append(lower)
    return np.array([-1.0])  # too many to number, so every value is a float


@lean
def speak(tables: Tables, agent: int, concept: int, rng: np.random.Generator) -> int:
    """Choose the word of greatest value."""
    return _choose(tables, _line(tables, agent, ROW, concept), rng)


@lean
def listen(tables: Tables, agent: int, word: int, rng: np.random.Generator) -> int:
    """Choose the concept of greatest value."""
    return _choose(tables, _line(tables, agent, COLUMN, word), rng)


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
        if tables.best[line] and _lower(tables, agent, side, index, cell, tables.best[line]):
            _note_fall(tables, line, cell, tables.lines[line].grades[cell])
    elif not tables.notes[line] & SETTLED and tables.rate:
        if not tables.notes[line] & UNRIVALLED:
            _lower_rivals(tables, agent, side, index, cell)
        _raise(tables, agent, side, index, cell)


@lean
def lexicon(tables: Tables, agent: int, words: Labels, concepts: Labels) -> None:
    """Read off the greatest cell of each line, the first where several tie."""
    _first_leaders(tables, _line(tables, agent, ROW, 0), words)
    _first_leaders(tables, _line(tables, agent, COLUMN, 0), concepts)


@lean
def _line(tables: Tables, agent: int, side: int, index: int) -> int:
    return unsigned((2 * agent + side) * tables.floats.shape[1] + index)


@lean
def _place(agent: int, side: int, index: int, cell: int) -> tuple[int, int, int]:
    agent = unsigned(agent)
    return (agent, index, cell) if side == ROW else (agent, cell, index)


@lean
def _grade(tables: Tables, value: float, at_most: int) -> int:
    grade = at_most
    while value < tables.least[unsigned(grade)]:
        grade -= 1
    return grade


@lean
def _choose(tables: Tables, line: int, rng: np.random.Generator) -> int:
    leader: int = tables.notes[line] & LEADER
    if leader != UNKNOWN:
        return leader
    rank = _break_tie(tables, _find_leaders(tables, line), rng)
    return bits.nth_member(tables.rankings[line].leaders, rank)


@lean
def _break_tie(tables: Tables, count: int, rng: np.random.Generator) -> int:
    """Give int(draw × count), and use the draw up if `count` left a choice, without a branch."""
    ties = tables.ties[0]
    if not ties.left:
        ties.left = len(ties.draws)
        for each in range(len(ties.draws) - 1, -1, -1):
            ties.draws[each] = int(rng.random() * 2**47)  # integers multiply sooner
    draw = int(ties.draws[unsigned(ties.left - 1)])
    ties.left -= count > 1
    return draw * count >> 47


@lean
def _first_leaders(tables: Tables, first_line: int, cells: Labels) -> None:
    notes = tables.notes[first_line:]
    any_unknown = False
    for index in range(len(cells)):
        cells[index] = notes[index] & LEADER
        any_unknown |= cells[index] == UNKNOWN
    for index in range(len(cells) if any_unknown else 0):
        if cells[index] == UNKNOWN:
            line = unsigned(first_line + index)
            _find_leaders(tables, line)
            cells[index] = bits.first_member(tables.rankings[line].leaders)


@lean
def _find_leaders(tables: Tables, line: int) -> int:
    """Count a line's leaders. If they are unknown, take the greatest cells of the best grade."""
    leaders = tables.rankings[line].leaders
    if bits.size(leaders) == 0:
        grades = tables.lines[line].grades
        best = tables.best[line] = bits.greatest(grades)
        for block in range(len(leaders)):
            cells = bits.places_of(grades, block, best)
            leaders[block] = cells & bits.below(tables.floats.shape[1], block)
        if (best & 1) * bits.size(leaders) > 1:  # one test, since both together are rare
            _keep_greatest_floats(tables, line, leaders)
    return bits.size(leaders)


@lean
def _keep_greatest_floats(tables: Tables, line: int, leaders: bits.Blocks) -> None:
    half, index = divmod(line, tables.floats.shape[1])
    greatest = -1.0
    for block in range(len(leaders)):
        cells = leaders[block]
        while cells:
            cell = unsigned(block * BLOCK + bits.lowest_bit(cells))
            value = tables.floats[_place(half // 2, half % 2, index, cell)]
            if value < greatest:
                leaders[block] ^= bits.bit(cell)
            elif value > greatest:
                greatest, leaders[:block], leaders[block] = value, EMPTY, cells
            cells &= cells - ONE


@lean
def _lower_rivals(tables: Tables, agent: int, side: int, index: int, winner: int) -> None:
    """Lower the rest of a line, and note that `winner`, which is about to rise, leads alone."""
    line = _line(tables, agent, side, index)
    grades, leaders = tables.lines[line].grades, tables.rankings[line].leaders
    unrivalled = True
    for block in range(len(leaders)):
        leaders[block] = bits.bit(winner) if block == winner // BLOCK else EMPTY
        rivals = ~bits.places_of(grades, block, 0) & ~leaders[block]
        unrivalled &= rivals == EMPTY
        odd = rivals & bits.odd_places(grades, block)
        even = rivals ^ odd
        while even:  # nearly all of them, so they get a loop with no test of the grade
            cell = unsigned(block * BLOCK + bits.lowest_bit(even))
            _fall_to(tables, agent, side, index, cell, grades[cell] - 2)
            even &= even - ONE
        while odd:
            cell = unsigned(block * BLOCK + bits.lowest_bit(odd))
            _lower(tables, agent, side, index, cell, grades[cell])
            odd &= odd - ONE
    tables.notes[line] = winner | UNRIVALLED * unrivalled


@lean
def _lower(tables: Tables, agent: int, side: int, index: int, cell: int, grade: int) -> bool:
    """Move a cell of this grade, above the floor, towards −1. Say whether it moved."""
    lower = grade - 2
    if grade & 1:
        place = _place(agent, side, index, cell)
        old = tables.floats[place]
        new = tables.floats[place] = move_towards(old, -1.0, tables.rate)
        if new == old:
            return False
        lower = _grade(tables, new, grade)
    _fall_to(tables, agent, side, index, cell, lower)
    return True


@lean
def _fall_to(tables: Tables, agent: int, side: int, index: int, cell: int, grade: int) -> None:
    """Give a fallen cell its grade, and tell the line that crosses there."""
    line, across = _line(tables, agent, side, index), _line(tables, agent, 1 - side, cell)
    tables.lines[line].grades[cell] = tables.lines[across].grades[index] = grade
    _note_fall(tables, across, index, grade)


@lean
def _note_fall(tables: Tables, line: int, cell: int, grade: int) -> None:
    note = tables.notes[line]
    if note & LEADER == cell:
        if note & UNRIVALLED and grade:
            tables.notes[line], tables.best[line] = note & ~SETTLED, grade
            return
        tables.notes[line] = UNKNOWN
    tables.rankings[line].leaders[cell // BLOCK] &= ~bits.bit(cell)


@lean
def _raise(tables: Tables, agent: int, side: int, index: int, cell: int) -> None:
    """Move the value of a line's leader towards 1, in both of the lines that cross there."""
    line, across = _line(tables, agent, side, index), _line(tables, agent, 1 - side, cell)
    place = _place(agent, side, index, cell)
    old = tables.floats[place]
    if old > 0:  # such a float is never out of date, and already has the top grade
        new = tables.floats[place] = move_towards(old, 1.0, tables.rate)
        if new == old and tables.notes[line] & UNRIVALLED:
            tables.notes[line] |= SETTLED
    else:
        old = old if tables.best[line] & 1 else tables.least[tables.best[line]]
        new = tables.floats[place] = move_towards(old, 1.0, tables.rate)
        grade = tables.best[line] = tables.best[across] = _grade(tables, new, len(tables.least) - 1)
        tables.lines[line].grades[cell] = tables.lines[across].grades[index] = grade
    if tables.notes[across] & LEADER != index:
        tables.notes[across] = UNKNOWN
        tables.rankings[across].leaders[:] = EMPTY


Q = Learner(create, speak, listen, learn, lexicon, bytes_needed=bytes_needed)
