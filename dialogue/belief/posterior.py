"""The belief itself: weighted rulebooks, and the one to play by."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from dialogue.belief import priors
from dialogue.belief.arrays import Flags, Floats, Ints, Sets, log_sum, packed
from dialogue.belief.record import Record
from dialogue.belief.sampler import Sampler
from dialogue.belief.shapes import Space, expand, nesting, space_of
from dialogue.belief.tally import Tally
from dialogue.belief.teacher import INFORMATIVENESS, OrderlyTeacher, Teacher

SAMPLES = 400
# What getting the whole rulebook right is worth, beside its F1.
EXACTNESS = 0.25
_FEWEST_SAMPLES = 24
_NEGLIGIBLE = 0.004
_THRESHOLDS = np.array([[0.5], [0.4], [0.62]])
_FAVOURITES, _RIVALS = 6, 16

Reading = tuple[tuple[int, ...], Tally]


@dataclass(frozen=True)
class _Draws:
    """Distinct rulebooks from one teacher, with (sample, informativeness) log weights."""

    teacher: Teacher
    sets: Sets
    unseen: Floats
    log_weights: Floats


@cache
def _fingerprints(count: int) -> Floats:
    return np.random.default_rng(0).integers(1 << 30, size=count).astype(np.float64)


def _distinct(sets: Sets, unseen: Floats) -> tuple[Ints, Ints]:
    """The first of each kind of rulebook, and how often it occurs."""
    marks = _fingerprints(1 << sets.shape[1].bit_length())
    keys = sets @ marks[: sets.shape[1]] + unseen / 1024
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    return first, counts


def _within(sets: Sets, space: Space) -> Sets:
    """(sample, slot): the properties by which something smaller wins inside each slot."""
    inner = np.zeros_like(sets)
    wholes, starts, parts = nesting(space)
    if len(wholes):
        inner[:, wholes] = np.bitwise_or.reduceat(sets[:, parts], starts, axis=1)
    return inner


def _draw(teacher: Teacher, sampler: Sampler, count: int, rng: np.random.Generator) -> _Draws:
    sets, size, properties = sampler.draw(count, rng)
    unseen = priors.unseen_sizes(teacher.grid)[size] * properties
    first, counts = _distinct(sets, unseen)
    sets, unseen = sets[first], unseen[first]
    weights = teacher.log_weights(sets, unseen) + np.log(counts / count)[:, None]
    return _Draws(teacher, sets, unseen, weights + sampler.log_mass)


def _all_draws(record: Record, readings: list[Reading], rng: np.random.Generator) -> list[_Draws]:
    """Draws for each reading and kind of teacher, the likeliest first."""
    grid, properties = record.equipment.grid, len(record.equipment.properties)
    teachers = [Teacher(record, tally, shapes) for shapes, tally in readings]
    if OrderlyTeacher.is_possible(record, readings[0][1]):
        teachers.append(OrderlyTeacher(record, readings[0][1], readings[0][0]))
    samplers = [
        Sampler([expand(grid, shape, properties) for shape in one.shapes], one.field(), properties)
        for one in teachers
    ]
    masses = np.array([sampler.log_mass for sampler in samplers])
    shares = np.exp(masses - log_sum(masses))
    draws = [
        _draw(teacher, sampler, max(round(SAMPLES * share), _FEWEST_SAMPLES), rng)
        for teacher, sampler, share in zip(teachers, samplers, shares, strict=True)
        if share > _NEGLIGIBLE
    ]
    return sorted(draws, key=lambda one: -float(log_sum(one.log_weights.ravel())))


class Posterior:
    """Weighted rulebooks over the slots of the likeliest reading, and then those of the others.

    Attributes:
        tally: That of the likeliest reading.
        sets: (sample, slot): the winning properties, without wins that contain another.
        boards: (sample, slot): the properties by which a board with just those cells wins.
        unseen: (sample,) the number of wins of a shape that has not come up.
        levels: (sample, informativeness) probabilities, which sum to `weights`.
        orderly: (sample,) whether the teacher shows its wins in order.
    """

    def __init__(self, record: Record, readings: list[Reading], rng: np.random.Generator) -> None:
        grid, properties = record.equipment.grid, len(record.equipment.properties)
        draws = _all_draws(record, readings, rng)
        self.tally = draws[0].teacher.tally
        self.shapes = tuple(dict.fromkeys(shape for one in draws for shape in one.teacher.shapes))
        self.space = space_of(grid, self.shapes, properties)
        sets = np.vstack([self._widened(one) for one in draws])
        inner = _within(sets, self.space)
        self.sets: Sets = sets & ~inner
        self.boards: Sets = sets | inner
        self.unseen: Floats = np.concatenate([one.unseen for one in draws])
        logs = np.vstack([one.log_weights for one in draws])
        self.levels: Floats = np.exp(logs - log_sum(logs.ravel()))
        self.weights: Floats = self.levels.sum(axis=1)
        self.in_order = [one.teacher for one in draws if isinstance(one.teacher, OrderlyTeacher)]
        self.orderly: Flags = np.concatenate(
            [np.full(len(one.sets), one.teacher in self.in_order) for one in draws]
        )
        self.informativeness = float(self.levels.sum(axis=0) @ INFORMATIVENESS)

    def _widened(self, draws: _Draws) -> Sets:
        if draws.teacher.shapes == self.shapes:
            return draws.sets
        sets = np.zeros((len(draws.sets), len(self.space.cells)), np.uint8)
        for own, shape in enumerate(draws.teacher.shapes):
            columns = self.space.shape == self.shapes.index(shape)
            sets[:, columns] = draws.sets[:, draws.teacher.tally.space.shape == own]
        return sets

    @cached_property
    def wins(self) -> NDArray[np.float32]:
        """(sample, pair) ones and zeros, where a pair is a slot and then a property."""
        held = self.tally.held.astype(np.float32)
        return held.take(self.sets, axis=0).reshape(len(self.sets), -1)

    @cached_property
    def marginals(self) -> Floats:
        """(pair,) the probability that each wins."""
        return (self.weights.astype(np.float32) @ self.wins).astype(np.float64).clip(0, 1)

    @cached_property
    def sizes(self) -> Floats:
        """(sample,) the number of wins."""
        sizes: Floats = np.bitwise_count(self.sets).sum(axis=1) + self.unseen
        return sizes

    def compare(self, guesses: Flags) -> tuple[Floats, Floats]:
        """The expected F1 of each (guess, pair) rulebook, and the chance that it is exact."""
        right = guesses.astype(np.float32) @ self.wins.T
        both = guesses.sum(axis=1)[:, None] + self.sizes
        return (2 * right / both.clip(min=1)) @ self.weights, (2 * right == both) @ self.weights

    @cached_property
    def chosen(self) -> Flags:
        """(pair,) the rulebook to play by: the most useful guess, made to obey the teacher."""
        favourites = np.argsort(-self.weights, kind="stable")[:_FAVOURITES]
        guesses = np.vstack([self.marginals > _THRESHOLDS, self.wins[favourites] > 0])
        own = self.tally.shown.size
        guesses[:, own:] = False
        f1, exact = self.compare(guesses)
        best = guesses[(f1 + EXACTNESS * exact).argmax()]
        shape = self.tally.shown.shape
        best[:own] = obeying(
            self.tally, best[:own].reshape(shape), self.marginals[:own].reshape(shape)
        ).ravel()
        sets = packed(best.reshape(1, -1, shape[1]))
        minimal: Flags = self.tally.held[(sets & ~_within(sets, self.space))[0]].ravel()
        return minimal

    def rivals(self) -> Flags:
        """(guess, pair): the likeliest rulebooks besides the chosen one, the most like it first."""
        guesses = self.wins[np.argsort(-self.weights, kind="stable")[:_RIVALS]] > 0
        differences = (guesses != self.chosen).sum(axis=1)
        order = np.argsort(differences, kind="stable")
        rivals: Flags = guesses[order[differences[order] > 0]]
        return rivals

    @cached_property
    def standing(self) -> tuple[float, float]:
        """The expected F1 of the chosen rulebook, and the chance that it is exact."""
        f1, exact = self.compare(self.chosen[None])
        return float(f1[0]), float(exact[0])


def obeying(tally: Tally, guess: Flags, chances: Floats) -> Flags:
    """A (slot, property) guess, changed as little as it takes to hold what was shown and told."""
    verdicts = tally.statements.verdicts
    pairs: Flags = (guess | (verdicts > 0)) & (verdicts >= 0)
    for slot, properties in tally.needs:
        allowed = tally.held[properties] & (verdicts[slot] >= 0)
        if allowed.any() and not (pairs[slot] & allowed).any():
            usual = allowed & pairs.any(axis=0)
            pairs[slot, np.where(allowed, chances[slot] + usual, -1).argmax()] = True
    return pairs
