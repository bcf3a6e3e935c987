"""How teachers choose what to say: the part of the likelihood that ties placements together.

A demonstration has a chance of about 1 / N in a game of N wins, and a list leaves out each win
with the chance 1 - x. Both are close to a mixture of exponentials in a count of wins, and each
term of such a mixture, a *scenario*, speaks of every placement by itself. The sampler draws from
the mixture exactly; `log_weights` then corrects each draw to the true likelihood.
"""

from functools import cached_property
from math import ceil, log, sqrt

import numpy as np

from dialogue.belief import priors
from dialogue.belief.arrays import Floats, Ints, Sets, log_sum, overlaps, packed
from dialogue.belief.record import Record
from dialogue.belief.sampler import Field
from dialogue.belief.tally import REPEAT, WRONG_ANSWER, Tally

INFORMATIVENESS = np.array([0.04, 0.2, 0.35, 0.5, 0.7, 0.85, 0.997])
_INFORMATIVENESS_PRIOR = np.log([0.03, 0.23, 0.07, 0.25, 0.07, 0.06, 0.29])
_LOG_OMITS = np.log(1 - INFORMATIVENESS)

ORDERLY = 0.06
# The prior that a teacher shows what it finds worth showing, which says little of the game's size.
_PURPOSEFUL = {"boards": 0.02, "typed": 0.3, "spoken": 0.9}
_ANY_WIN = 0.03
_OUT_OF_ORDER = log(1e-4)
_MOST_RATES = 4
# How far the sampler allows that a board wins by another of its slots than the likeliest.
_OTHER_WITNESS, _OTHER_SLOT = 0.3, log(0.1)
_UNUSED_PROPERTY = log(1e-4)


class Teacher:
    """A teacher who shows wins at random, or as it sees fit."""

    def __init__(self, record: Record, tally: Tally, shapes: tuple[int, ...]) -> None:
        self.tally, self.grid, self.shapes = tally, record.equipment.grid, shapes
        self.sizes: Ints = tally.held.sum(axis=1)
        said = record.answered + tally.omitted.named
        self.log_x = (
            _INFORMATIVENESS_PRIOR + said * np.log(INFORMATIVENESS) + record.declined * _LOG_OMITS
        )
        typed = any(not one.demonstration.whole for one in tally.sightings)
        self.purposeful = _PURPOSEFUL["spoken" if tally.spoken else "typed" if typed else "boards"]
        self.most = max(len(tally.space.slots), 4) * int(self.sizes[-1])
        self.levels = self._levels()
        self.rates, self.log_rates = self._rates()
        self.shown = self._shown()
        self.hints = self._hints()
        self.unexplained = sum(log(one.error) for one in tally.sightings if not one.witnesses)

    def _levels(self) -> Ints:
        """The likeliest informativeness if few, some or all of the items left out were wins."""
        omitted = self.tally.omitted
        most = omitted.slots[:, -1].sum() + omitted.families[:, -1].sum()
        guesses = most * np.array([[0.0], [0.3], [1.0]])
        return np.unique((self.log_x + guesses * _LOG_OMITS).argmax(axis=1))

    def _rates(self) -> tuple[Floats, Floats]:
        """Tangents to the log likelihood of the demonstrations, as slopes and intercepts in N."""
        sightings, space = self.tally.sightings, self.tally.space
        count = len(sightings)
        if not count:
            return np.zeros(1), np.zeros(1)
        seen = np.zeros(space.families, np.bool_)
        seen[space.family[[one.slot for each in sightings for one in each.witnesses]]] = True
        distinct = len(self.tally.times_shown)
        shift = 0.35 * max(distinct - 1, 0)
        low = max(0.8 * (seen[space.family] & space.real).sum(), distinct, 1) - shift
        high = max(self.most - shift, low) * 1.2
        steps = min(ceil(log(high / low) * sqrt(count) / 2.5), _MOST_RATES)
        points = low * (high / low) ** ((np.arange(steps) + 0.5) / steps)
        rates = count / points
        logs = log(1 - self.purposeful) - count * np.log(points) + rates * (points + shift)
        if self.purposeful < 0.1:
            return rates, logs
        return np.append(rates, 0.0), np.append(logs, log(self.purposeful) - count * log(self.most))

    @cached_property
    def _support(self) -> Floats:
        """(slot,) a rough score of how likely each is to win, by which a witness is picked."""
        tally, space = self.tally, self.tally.space
        votes = np.zeros(len(space.cells)) + tally.told.any(axis=1)
        boards = [[one.slot for one in each.witnesses] for each in tally.sightings]
        for slots in boards + [one.slots for one in tally.eithers]:
            votes[slots] += 1 / max(len(slots), 1)
        by_family = np.bincount(space.family, votes) - 2 * tally.omitted.families[:, -1]
        against = tally.slots[:, -1] - tally.omitted.slots[:, -1] + tally.statements.field()[:, -1]
        support: Floats = np.tanh(by_family / 2)[space.family] + votes.clip(max=2) + against
        return support

    def _shown(self) -> Floats:
        """(slot, set): the sampler's stand-in for which wins the demonstrations were."""
        shown = np.zeros(self.tally.slots.shape)
        for sighting in self.tally.sightings:
            if len(witnesses := sighting.witnesses) > 1:
                one = max(witnesses, key=lambda one: self._support[one.slot] + log(one.weight))
                others = _OTHER_WITNESS * (sum(each.weight for each in witnesses) - one.weight)
                shown[one.slot] += np.log(others + one.weight * (one.fresh + REPEAT * one.stale))
            elif witnesses:
                one = witnesses[0]
                shown[one.slot] += np.log(sighting.error + one.fresh + REPEAT * one.stale)
        return shown

    def _hints(self) -> Floats:
        """(slot, set): the sampler's stand-in for the winning boards that hold several slots."""
        hints = np.zeros(self.tally.slots.shape)
        meets = overlaps(self.tally.held.shape[1])
        for one in self.tally.eithers:
            slot = max(one.slots, key=self._support.__getitem__)
            hints[slot] += _OTHER_SLOT * ~meets[one.properties]
        return hints

    def _unseen(self) -> Floats:
        """(unseen size,) log likelihoods."""
        return np.where(priors.unseen_sizes(self.grid) > 0, log(self.tally.unseen), 0.0)

    def field(self) -> Field:
        tally = self.tally
        omits = _LOG_OMITS[self.levels].repeat(len(self.rates))[:, None]
        rates = np.tile(self.rates, len(self.levels))[:, None]
        weights = (self.log_x[self.levels, None] + self.log_rates).reshape(-1, 1, 1)
        slots = (tally.slots + tally.statements.field() + self.shown + self.hints)[:, None]
        slots = slots + tally.omitted.slots[:, None] * omits - rates * self.sizes
        slots[~tally.space.real] = 0
        families = tally.families[:, None] + tally.omitted.families[:, None] * omits
        used = tally.statements.used
        unused = _UNUSED_PROPERTY * (np.arange(1, len(self.sizes)) & used != used)
        game = (
            np.log(priors.shapes_prior(self.grid, self.shapes))[:, None, None]
            + (self._unseen() + log_sum(tally.rest) + weights + unused[:, None])
            - (rates * self.sizes[1:])[..., None] * priors.unseen_sizes(self.grid)
        )
        return Field(slots, families, game + self.unexplained)

    def log_weights(self, sets: Sets, unseen: Floats) -> Floats:
        """(sample, informativeness): the true likelihood over the sampler's.

        Args:
            sets: (sample, slot) rulebooks.
            unseen: (sample,) the number of wins of an unseen shape.
        """
        wins = np.bitwise_count(sets).sum(axis=1) + unseen
        omissions = self._omissions(sets)[:, None] * _LOG_OMITS + self.log_x
        drawn = log_sum(omissions[:, self.levels])
        drawn += log_sum(self.log_rates - self.rates * wins[:, None])
        rest = self._examples(sets) + self._eithers(sets) + self._objections(sets, unseen) - drawn
        weights: Floats = omissions + self._demonstrations(sets, wins) + rest[:, None]
        return weights

    def _omissions(self, sets: Sets) -> Floats:
        omitted, space = self.tally.omitted, self.tally.space
        slots = omitted.slots[:, -1].nonzero()[0]
        total: Floats = omitted.slots[slots, sets[:, slots]].sum(axis=1)
        families = omitted.families[:, -1].nonzero()[0]
        if len(families):
            starts = space.family.searchsorted(np.arange(space.families))
            anywhere = np.bitwise_or.reduceat(sets, starts, axis=1)[:, families]
            total += omitted.families[families, anywhere].sum(axis=1)
        return total

    def _examples(self, sets: Sets) -> Floats:
        """The one placement named for an orientation is any of those that win."""
        space, total = self.tally.space, np.zeros(len(sets))
        for slot, properties in self.tally.omitted.examples:
            family = (space.family == space.family[slot]) & space.real
            winning = np.count_nonzero(sets[:, family] & properties, axis=1)
            total -= np.log(np.where(sets[:, slot] & properties, winning, family.sum()))
        return total

    def _eithers(self, sets: Sets) -> Floats:
        slots = self.hints[:, 0].nonzero()[0]
        total: Floats = -self.hints[slots, sets[:, slots]].sum(axis=1)
        for one in self.tally.eithers:
            total += one.odds * ~(sets[:, one.slots] & one.properties).any(axis=1)
        return total

    def _objections(self, sets: Sets, unseen: Floats) -> Floats:
        """A read-back is refused if anything differs, and the difference named is any of them."""
        total = np.zeros(len(sets))
        for one in self.tally.objections:
            differences = (
                np.bitwise_count(sets ^ packed(one.read)).sum(axis=1) + unseen + one.outside
            )
            chance = 1 / differences.clip(min=1) if one.named else 1.0
            total += np.log(np.where(differences > 0, chance, WRONG_ANSWER + one.doubt))
        return total

    def _demonstrations(self, sets: Sets, wins: Floats) -> Floats:
        """The random teacher picks among the least shown 1 - x of its wins."""
        sightings = self.tally.sightings
        if not sightings:
            return np.zeros((len(sets), 1))
        fresh, stale = np.zeros((2, len(sightings), len(sets)))
        for row, sighting in enumerate(sightings):
            for one in sighting.witnesses:
                at = sets[:, one.slot]
                fresh[row] += (one.weight * one.fresh)[at]
                if one.stale[-1]:
                    stale[row] += (one.weight * one.stale)[at]
        errors = np.array([[one.error] for one in sightings])
        slots = list(self.tally.times_shown)
        drawn = self.shown[slots, sets[:, slots]].sum(axis=1) + self.unexplained
        at_all = fresh + stale + errors
        purposeful = np.log(fresh + REPEAT * stale + errors).sum(axis=0)
        purposeful += log(self.purposeful) - len(sightings) * log(self.most)

        # (demonstration, sample, informativeness)
        wins = wins.clip(min=1)
        new = fresh / (fresh + REPEAT * stale + errors)
        before = np.minimum(new.cumsum(axis=0) - new, wins)[..., None]
        pool = np.rint(wins[:, None] * (1 - INFORMATIVENESS)).clip(min=1)
        unshown = wins[:, None] - before
        chance = fresh[..., None] / np.maximum(unshown, pool)
        if stale.any():
            chance += (stale[..., None] / before.clip(min=1)) * (1 - unshown / pool).clip(min=0)
        chance = (1 - _ANY_WIN) * chance + ((_ANY_WIN * at_all + errors) / wins)[..., None]
        at_random = np.log(chance).sum(axis=0) + log(1 - self.purposeful)
        ratio: Floats = np.logaddexp(at_random, purposeful[:, None]) - drawn[:, None]
        return ratio


class OrderlyTeacher(Teacher):
    """A teacher who goes through its wins by column, row and property, so skips only non-wins.

    Attributes:
        passed: (slot, property) pairs that it has gone by.
    """

    def __init__(self, record: Record, tally: Tally, shapes: tuple[int, ...]) -> None:
        self.names = list(record.equipment.properties)
        self.ranks = _ranks(record, tally)
        self.round = _first_round(tally, self.ranks)
        super().__init__(record, tally, shapes)

    @staticmethod
    def is_possible(record: Record, tally: Tally) -> bool:
        """Whether two or more bare, whole boards have come in order."""
        sightings = tally.sightings
        return (
            len(sightings) > 1
            and all(one.demonstration.whole and len(one.witnesses) == 1 for one in sightings)
            and _first_round(tally, _ranks(record, tally)) > 0
        )

    def _rates(self) -> tuple[Floats, Floats]:
        return np.zeros(1), np.full(1, log(ORDERLY))

    def _shown(self) -> Floats:
        tally = self.tally
        witnesses = [one.witnesses[0] for one in tally.sightings[: self.round]]
        finished = self.round < len(tally.sightings)
        last = witnesses[-1].slot
        skipped = tally.space.real & (finished | (self.ranks < self.ranks[last]))
        self.progress = 1.0 if finished else float(skipped.sum() + 1) / len(tally.space.slots)
        shown = _OUT_OF_ORDER * np.outer(skipped, self.sizes > 0)
        by_name = np.argsort(self.names)
        in_order = [by_name[held[by_name]].tolist() for held in tally.held]
        for slot in {one.slot for one in witnesses}:
            seen = [one.properties for one in witnesses if one.slot == slot]
            for properties, order in enumerate(in_order):
                more = slot == last and not finished and len(order) > len(seen)
                fits = (more or len(order) == len(seen)) and all(
                    shared >> name & 1 for shared, name in zip(seen, order, strict=False)
                )
                shown[slot, properties] = 0 if fits else 2 * _OUT_OF_ORDER
        return shown

    def _unseen(self) -> Floats:
        missed = log(max(1 - self.progress, 1e-6)) * priors.unseen_sizes(self.grid)
        unseen: Floats = super()._unseen() + missed.clip(min=2 * _OUT_OF_ORDER)
        return unseen

    def _demonstrations(self, sets: Sets, wins: Floats) -> Floats:
        return np.full((len(sets), 1), log(ORDERLY))


def _ranks(record: Record, tally: Tally) -> Ints:
    """Each slot's place in the order of a rulebook file."""
    points = record.equipment.grid.points
    keys = [sorted(points(cells)) for cells in tally.space.cells.tolist()]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))


def _first_round(tally: Tally, ranks: Ints) -> int:
    """How many demonstrations came before they began again; 0 if they are in no order."""
    order = ranks[[one.witnesses[0].slot for one in tally.sightings]]
    drops = (np.diff(order) < 0).nonzero()[0]
    if not len(drops):
        return len(order)
    length = int(drops[0]) + 1
    return length if (order[length:] == order[:-length]).all() else 0
