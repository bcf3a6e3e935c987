"""Bidirectional Q-learning: Leung et al. (2025), Section 2.2.1.

Values start at 0, are float64, and tie at random. A *line* is one row of an agent's table (the
words for a concept) or one column (the concepts for a word), and a *cell* is a place in a line.
Each line remembers which of its cells are greatest, so a game seldom reads the table. These
caches change no result: the table stays equal, bit for bit, to a plain implementation's.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialogue.rl.values import move_towards
from naming_game.bits import BLOCK, EMPTY, ONE, Sets, bit, count_bits, full_set, lowest_bit
from naming_game.bits import nth_member
from naming_game.errors import InputError
from naming_game.rules import Floats, Labels, Learner, draw_below, lean

ROW, COLUMN = 0, 1
UNKNOWN = -1

lean(move_towards)


class Tables(NamedTuple):
    """Every agent's Q-table, and what is known of each line."""

    values: Floats  # (agents, concepts, words)
    rate: float
    floor: float  # the value that a failure no longer lowers
    every_cell: Sets  # (blocks,)
    live: Sets  # (lines, blocks): the cells above the floor
    leaders: Sets  # (lines, blocks): the greatest cells; none, if the line must be read again
    leader_count: Labels  # (lines,)
    sole_leader: Labels  # (lines,): the one greatest cell, or UNKNOWN
    best: Floats  # (lines,): the leaders' value, which no cell exceeds
    runner_up: Floats  # (lines,): a value that no cell but a leader exceeds
    settled: NDArray[np.bool_]  # (lines,): another success would change nothing


def create(agents: int, concepts: int, *, rate: float = 0.7) -> Tables:
    """Make tables of zeros. `rate` is the paper's α_NG."""
    if not 0 <= rate <= 1:
        raise InputError(f"rate must be from 0 to 1, not {rate}")
    lines = 2 * agents * concepts
    every_cell = full_set(concepts)
    return Tables(
        values=np.zeros((agents, concepts, concepts)),
        rate=rate,
        floor=_floor(rate),
        every_cell=every_cell,
        live=np.tile(every_cell, (lines, 1)),
        leaders=np.tile(every_cell, (lines, 1)),
        leader_count=np.full(lines, concepts, dtype=np.int16),
        sole_leader=np.full(lines, UNKNOWN, dtype=np.int16),
        best=np.zeros(lines),
        runner_up=np.zeros(lines),
        settled=np.zeros(lines, dtype=np.bool_),
    )


def bytes_needed(agents: int, concepts: int) -> int:
    """Give the size of `Tables`."""
    blocks = -(-concepts // BLOCK)
    return agents * concepts * (8 * concepts + 2 * (16 * blocks + 21))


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
    tables: Tables, agent: int, partner: int, concept: int, word: int, success: bool, spoke: bool
) -> None:
    """Apply Eq. 3 or 4, and after a success lower the rest of the line that was used."""
    side, index, cell = (ROW, concept, word) if spoke else (COLUMN, word, concept)
    line = _line(tables, agent, side, index)
    if not success:
        old = tables.best[line]  # the cell was chosen, so it leads
        new = move_towards(old, -1.0, tables.rate)
        if new != old:
            tables.values[agent, concept, word] = new
            _note_fall(tables, line, cell, new)
            _note_fall(tables, _line(tables, agent, 1 - side, cell), index, new)
    elif not tables.settled[line]:
        _reinforce(tables, agent, side, index, cell)


@lean
def lexicon(tables: Tables, agent: int, words: Labels, concepts: Labels) -> None:
    """Read off the greatest cell of each line, the first where several tie."""
    _first_leaders(tables, agent, ROW, words)
    _first_leaders(tables, agent, COLUMN, concepts)


@lean
def _line(tables: Tables, agent: int, side: int, index: int) -> int:
    size: int = tables.values.shape[1]
    return np.uint64((2 * agent + side) * size + index)


@lean
def _place(side: int, index: int, cell: int) -> tuple[int, int]:
    """Give the concept and the word of a line's cell."""
    return (np.uint64(index), np.uint64(cell)) if side == ROW else (np.uint64(cell), np.uint64(index))


@lean
def _choose(tables: Tables, agent: int, side: int, index: int, rng: np.random.Generator) -> int:
    line = _line(tables, agent, side, index)
    if tables.sole_leader[line] != UNKNOWN:
        return int(tables.sole_leader[line])
    if tables.leader_count[line] == 0:
        _find_leaders(tables, agent, side, index)
    count = tables.leader_count[line]
    cell = nth_member(tables.leaders, line, draw_below(count, rng) if count > 1 else 0)
    if count == 1:
        tables.sole_leader[line] = cell
    return cell


@lean
def _first_leaders(tables: Tables, agent: int, side: int, cells: Labels) -> None:
    for index in range(len(cells)):
        line = _line(tables, agent, side, index)
        cell = tables.sole_leader[line]
        if cell == UNKNOWN:
            if tables.leader_count[line] == 0:
                _find_leaders(tables, agent, side, index)
            for block in range(len(tables.every_cell) - 1, -1, -1):
                leaders = tables.leaders[line, block]
                cell = block * BLOCK + lowest_bit(leaders) if leaders else cell
        cells[index] = cell


@lean
def _find_leaders(tables: Tables, agent: int, side: int, index: int) -> None:
    """Read a line's live cells, to learn which are greatest."""
    line = _line(tables, agent, side, index)
    table = tables.values[agent]
    best = runner_up = tables.floor
    for block in range(len(tables.every_cell)):
        cells = tables.live[line, block]
        while cells:
            value = table[_place(side, index, block * BLOCK + lowest_bit(cells))]
            runner_up = max(runner_up, min(best, value))
            best = max(best, value)
            cells &= cells - ONE
    count = 0
    for block in range(len(tables.every_cell)):
        leaders = tables.every_cell[block] if best == tables.floor else EMPTY
        cells = tables.live[line, block]
        while cells:
            value = table[_place(side, index, block * BLOCK + lowest_bit(cells))]
            leaders |= np.uint64(value == best) << np.uint64(lowest_bit(cells))
            cells &= cells - ONE
        tables.leaders[line, block] = leaders
        count += count_bits(leaders)
    tables.leader_count[line] = count
    tables.best[line] = best
    tables.runner_up[line] = runner_up


@lean
def _reinforce(tables: Tables, agent: int, side: int, index: int, winner: int) -> None:
    """Raise the cell that succeeded, and lower the other live cells of its line."""
    line = _line(tables, agent, side, index)
    table = tables.values[agent]
    runner_up = tables.floor
    settled = True
    for block in range(len(tables.every_cell)):
        rivals = tables.live[line, block] & ~(bit(winner) if block == winner // BLOCK else EMPTY)
        while rivals:
            cell = block * BLOCK + lowest_bit(rivals)
            rivals &= rivals - ONE
            old = table[_place(side, index, cell)]
            new = move_towards(old, -1.0, tables.rate)
            runner_up = max(runner_up, new)
            if new != old:
                settled = False
                table[_place(side, index, cell)] = new
                _note_fall(tables, line, cell, new)
                _note_fall(tables, _line(tables, agent, 1 - side, cell), index, new)
    old = tables.best[line]
    new = move_towards(old, 1.0, tables.rate)
    if new != old:
        settled = False
        table[_place(side, index, winner)] = new
        _note_rise(tables, line, winner, new)
        _note_rise(tables, _line(tables, agent, 1 - side, winner), index, new)
    tables.runner_up[line] = runner_up
    tables.settled[line] = settled


@lean
def _note_fall(tables: Tables, line: int, cell: int, value: float) -> None:
    tables.settled[line] = False
    block = np.uint64(cell // BLOCK)
    if value == tables.floor:
        tables.live[line, block] &= ~bit(cell)
    if tables.sole_leader[line] == cell:
        if value > tables.runner_up[line]:
            tables.best[line] = value
            return
        tables.sole_leader[line] = UNKNOWN
    led = tables.leaders[line, block] & bit(cell)
    tables.leaders[line, block] ^= led
    tables.leader_count[line] -= led != EMPTY
    tables.runner_up[line] = max(tables.runner_up[line], value)


@lean
def _note_rise(tables: Tables, line: int, cell: int, value: float) -> None:
    tables.settled[line] = False
    if tables.sole_leader[line] == cell:
        tables.best[line] = value
    elif value < tables.best[line] and tables.leader_count[line] > 0:
        tables.runner_up[line] = max(tables.runner_up[line], value)
    else:
        for block in range(len(tables.every_cell)):
            tables.leaders[line, block] = EMPTY
        leads = value > tables.best[line]
        tables.leader_count[line] = leads
        tables.sole_leader[line] = cell if leads else UNKNOWN
        if leads:
            tables.leaders[line, cell // BLOCK] = bit(cell)
            tables.runner_up[line] = tables.best[line]
            tables.best[line] = value
    tables.live[line, np.uint64(cell // BLOCK)] |= bit(cell)


Q = Learner(create, speak, listen, learn, lexicon, bytes_needed=bytes_needed)
