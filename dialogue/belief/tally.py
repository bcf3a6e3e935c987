"""The record's facts, put on the slots of one space."""

from math import log

import numpy as np

from dialogue.belief import crowds
from dialogue.belief.arrays import Flags, Floats, members, overlaps, packed, property_set
from dialogue.belief.clues import Counts, Either, Objection, Sighting, Witness
from dialogue.belief.record import Entry, plain
from dialogue.belief.shapes import Space
from dialogue.belief.statements import Statements, is_sweeping
from dialogue.evidence import Board, Demonstration, Exhausted, Judged, Listed, Reviewed, Shown, Told
from games.equipment import Equipment
from nlu_nlg.mrl.grounding import Selection

# The chances that a fact is wrong although it was read correctly.
WRONG_ANSWER = 0.01
WRONG_ITEM = 0.002
_WRONG_DEMONSTRATION = 1e-6
_FIRM, _CORRECTION, _IMPLIED, _AGREED = 1e-5, 1e-3, 3e-3, 4e-6
_NO_EVIDENCE = 0.49

REPEAT = 0.25  # a win that was shown before, against a new one
_BELIEVED = 0.5  # the most doubt with which a fact still binds the conclusions
_NO_MORE_SHAPES, _AFTER_A_SURPRISE = 0.02, 0.15

# Log likelihoods.
_VAGUE_FAMILY = 1.2
_PADDED_WIN = -3.0
_UNMENTIONED_FAMILY = -1.0


class Tally:
    """Takes in facts one at a time, in order.

    Attributes:
        slots, families: (slot, set) and (family, set) log likelihoods of the answers.
        rest: (habit,) log likelihood of all that does not depend on the rulebook.
        needs: Slots that the conclusions must hold, by one of a set of properties, each with
            whether it rests on a vague statement alone.
        shown, told: (slot, property) pairs with direct evidence.
        unseen: The likelihood of a further shape.
        closed: The teacher has said that there is nothing more, and not gone back on it.
        spoken: The teacher has stated rules, as no simulated partner does.
        trusting: Answers bind the conclusions, as a person who types or states rules expects.
    """

    def __init__(self, space: Space, equipment: Equipment, trusting: bool = False) -> None:
        self.space, self.equipment, self.trusting = space, equipment, trusting
        self.statements = Statements(space, equipment)
        self.held = members(len(equipment.properties))
        self._meets = overlaps(len(equipment.properties))
        self.slots = np.zeros((len(space.cells), len(self.held)))
        self.families = np.zeros((space.families, len(self.held)))
        self.omitted = Counts(self.slots.copy(), self.families.copy())
        self.rest = crowds.HABITS.copy()
        self.sightings: list[Sighting] = []
        self.eithers: list[Either] = []
        self.objections: list[Objection] = []
        self.needs: dict[tuple[int, int], bool] = {}
        self.shown, self.told = self._no_pairs(), self._no_pairs()
        self.times_shown: dict[int, Floats] = {}
        self.unseen = 1.0
        self.closed = self.spoken = False
        self._taken = 0

    def catch_up(self, entries: list[Entry]) -> "Tally":
        for fact, doubt, correction in entries[self._taken :]:
            match fact:
                case Shown(demonstration):
                    self._see(demonstration, doubt)
                case Judged(board, wins):
                    self._judge(board, wins, _mixed(WRONG_ANSWER, doubt), doubt)
                case Listed():
                    self._list(fact, doubt)
                case Told():
                    self._tell(fact, doubt, correction)
                case Reviewed():
                    self._review(fact, doubt)
                case Exhausted():
                    self._exhaust(doubt)
        self._taken = len(entries)
        return self

    def _no_pairs(self) -> Flags:
        return np.zeros(self.statements.verdicts.shape, np.bool_)

    def _pairs(self, slots: list[int], properties: int) -> Flags:
        pairs = self._no_pairs()
        pairs[slots] = self.held[properties]
        return pairs

    def _allow(self, slot: int, properties: int) -> None:
        """Make room for a slot to win by one of some properties, if all of them were denied."""
        if (self.statements.verdicts[slot, self.held[properties]] < 0).all():
            self.statements.contradict(self._pairs([slot], properties), True)
            self._reopen()

    def _reopen(self) -> None:
        self.closed = False
        self.unseen = max(self.unseen, _AFTER_A_SURPRISE)

    def _see(self, demonstration: Demonstration, doubt: float) -> None:
        space, equipment = self.space, self.equipment
        self.trusting |= not demonstration.whole
        exact = space.slots.get(demonstration.cells)
        if exact is not None and crowds.shared_on(demonstration, demonstration.cells, equipment):
            slots = [exact]
            if demonstration.whole:
                # A bare board holds no smaller win by the same property.
                shared = property_set(demonstration.shared, equipment)
                smaller = [slot for slot in space.inside(demonstration.cells) if slot != exact]
                self.slots[smaller] += _PADDED_WIN * (np.arange(len(self.held)) & shared == shared)
        else:
            slots = space.inside(demonstration.cells)
        found = []
        for slot in slots:
            cells = int(space.cells[slot])
            if names := crowds.shared_on(demonstration, cells, equipment):
                fit = crowds.fit(demonstration, cells, equipment)
                found.append((slot, property_set(names, equipment), fit))
        error = _WRONG_DEMONSTRATION + 0.05 * doubt / (1.0001 - doubt)
        fits = [fit for _, _, fit in found] or [crowds.misfit(demonstration, equipment)]
        best = max(fits, key=lambda fit: fit[1])
        self.rest = self.rest + best
        witnesses = [
            self._witness(slot, properties, float(np.exp(fit[1] - best[1])), 1 / len(found))
            for slot, properties, fit in found
        ]
        self.sightings.append(Sighting(demonstration, witnesses, error))
        costs = [crowds.further_win(demonstration, int(space.cells[one.slot])) for one in witnesses]
        self.rest = self.rest - min(costs, default=0)
        for one, cost in zip(witnesses, costs, strict=True):
            self.shown[one.slot] |= self.held[one.properties]
            self.slots[one.slot] += cost * self._meets[one.properties]
        if len(witnesses) == 1 and doubt <= _BELIEVED:
            self._allow(witnesses[0].slot, witnesses[0].properties)
            self.needs[witnesses[0].slot, witnesses[0].properties] = False

    def _witness(self, slot: int, properties: int, weight: float, share: float) -> Witness:
        """Pieces may share several properties, so which win was shown is known only in part."""
        could_be = self.held & self.held[properties]
        before = self.times_shown.get(slot, np.zeros(self.held.shape))
        fresh, stale = could_be * (1 - before), could_be * before
        total = (fresh + REPEAT * stale).sum(axis=1, keepdims=True)
        self.times_shown[slot] = before + share * fresh / np.maximum(total, 1e-9).clip(min=1)
        return Witness(slot, properties, weight, fresh.sum(axis=1), stale.sum(axis=1))

    def _judge(self, board: Board, wins: bool, error: float, doubt: float) -> None:
        properties = property_set(board.shared, self.equipment)
        slots = self.space.inside(board.cells) if properties else []
        meets = self._meets[properties]
        odds = log(error / (1 - error))
        if not wins:
            self.slots[slots] += odds * meets
            if doubt <= _BELIEVED:
                self._deny(slots, properties)
            return
        # A rulebook may hold a win that contains another, so the slot that fits exactly will do.
        exact = self.space.slots.get(board.cells) if slots else None
        slot = slots[0] if len(slots) == 1 else exact
        if slot is not None:
            self.slots[slot] += odds * ~meets
            if doubt <= _BELIEVED:
                if (self.statements.verdicts[slots][:, self.held[properties]] < 0).all():
                    self._allow(slot, properties)
                self.told[slot] |= self.held[properties]
                if self.trusting and len(slots) == 1:
                    self.needs[slot, properties] = False
        elif slots:
            self.eithers.append(Either(slots, properties, odds))
        else:
            self.rest = self.rest + odds

    def _deny(self, slots: list[int], properties: int) -> None:
        """Withdraw what a no contradicts. A vague statement yields for the whole direction."""
        pairs, family = self._pairs(slots, properties), self.space.family
        self.statements.contradict(pairs, False)
        self._forget_needs(pairs)
        self.needs = {
            need: vague
            for need, vague in self.needs.items()
            if not (vague and family[need[0]] in family[slots])
        }
        if self.trusting:
            self.statements.rule(pairs & (self.statements.verdicts == 0), False, _NO_EVIDENCE)

    def _list(self, listed: Listed, doubt: float) -> None:
        space, omitted, grid = self.space, self.omitted, self.equipment.grid
        properties = property_set(listed.shared, self.equipment)
        for cells in sorted(listed.named):
            self._judge(Board(cells, listed.shared), True, _mixed(WRONG_ITEM, doubt), doubt)
        omitted.named += len(listed.named) * (1 - doubt)
        left_out = [cells for cells in listed.asked if cells not in listed.named]
        if listed.one_each:
            named = {grid.placements(cells)[0] for cells in listed.named}
            left_out = sorted({grid.placements(cells)[0] for cells in left_out} - named)
            for cells in sorted(listed.named):
                if cells in space.slots:
                    omitted.examples.append((space.slots[cells], properties))
                else:
                    self.rest = self.rest - log(len(grid.placements(cells)))
        counts = omitted.families if listed.one_each else omitted.slots
        # A misread list is one mistake however many items it lacks, so each counts for much less.
        meets = self._meets[properties] * (1 - doubt) ** 4
        for cells in left_out:
            slots = space.inside(cells)
            exact = space.slots.get(cells)
            for slot in slots:
                # The smaller wins that a board may hold share its one omission.
                share = 1 if slot == exact else 1 / (len(slots) - (exact is not None))
                counts[space.family[slot] if listed.one_each else slot] += share * meets

    def _tell(self, told: Told, doubt: float, correction: bool) -> None:
        selection, statements = told.selection, self.statements
        self.spoken |= not correction
        self.trusting |= not correction
        error = _mixed(_CORRECTION if correction else _FIRM if told.firm else _IMPLIED, doubt / 4)
        if told.holds and selection.placements is None:
            statements.use(selection, error)
            return
        pairs = statements.covered(selection)
        if told.holds:
            if correction:
                statements.contradict(pairs, True)
            self._tell_wins(told, pairs, _NO_EVIDENCE if selection.vague else error)
            return
        if told.firm:
            self._overrule(pairs, False)
        else:
            pairs &= (statements.verdicts == 0) & ~self.shown & ~self.told
        statements.rule(pairs, False, error, is_sweeping(selection) or not told.firm)
        if is_sweeping(selection):
            self._close(selection, error)

    def _tell_wins(self, told: Told, pairs: Flags, error: float) -> None:
        selection, statements = told.selection, self.statements
        if not told.firm:
            pairs &= ~statements.settled
        self.told |= pairs
        if selection.vague:
            self.families[np.unique(self.space.family[pairs.any(axis=1)]), 1:] = _VAGUE_FAMILY
            # Some direction is meant, so the properties are not in doubt.
            statements.used |= property_set(selection.properties or (), self.equipment)
        if selection.properties is not None or len(self.equipment.properties) == 1:
            if told.firm:
                self._overrule(pairs, True)
            statements.rule(pairs, True, error, not told.firm)
            return
        # No property was named, so each placement wins by whichever the game turns out to use.
        in_use = (statements.verdicts >= 0).any(axis=0)
        for slot in np.flatnonzero(pairs.any(axis=1)).tolist():
            properties = packed(pairs[slot]).item()
            if (statements.verdicts[slot, pairs[slot]] < 0).all():
                reopened = pairs[slot] & in_use if (pairs[slot] & in_use).any() else pairs[slot]
                statements.withdraw(self._pairs([slot], packed(reopened).item()))
            self.needs[slot, properties] = selection.vague
            if not selection.vague:
                self.slots[slot, 0] = self.slots[slot].min()
                self.slots[slot] += log(error) * ~self._meets[properties]

    def _close(self, selection: Selection, error: float) -> None:
        """A sweeping denial also speaks of the shapes that nobody has mentioned."""
        if selection.properties is None and all(one.placements for one in selection.unless):
            self.unseen = min(self.unseen, max(error, 1e-3))
            self.closed = True

    def _overrule(self, pairs: Flags, holds: bool) -> None:
        """Forget the earlier evidence about each slot at which it says the opposite."""
        slots = np.flatnonzero(pairs.any(axis=1))
        wanted = pairs[slots] @ self.held.T.astype(np.intp)
        agrees = wanted == (pairs[slots].sum(axis=1, keepdims=True) if holds else 0)
        before = self.slots[slots]
        clash = np.where(agrees, before, -np.inf).max(axis=1) < before.max(axis=1) - 1
        self.slots[slots[clash]] = 0
        if holds:
            self.omitted.slots[slots] = 0
            return
        self._forget_needs(pairs)
        denied = pairs | (self.statements.verdicts < 0)
        self.sightings = [
            one
            for one in self.sightings
            if len(one.witnesses) != 1
            or one.demonstration.cells != self.space.cells[one.witnesses[0].slot]
            or not denied[one.witnesses[0].slot, self.held[one.witnesses[0].properties]].all()
        ]

    def _forget_needs(self, denied: Flags) -> None:
        denied = denied | (self.statements.verdicts < 0)
        self.needs = {
            (slot, properties): vague
            for (slot, properties), vague in self.needs.items()
            if not denied[slot, self.held[properties]].all()
        }

    def _review(self, review: Reviewed, doubt: float) -> None:
        wins = plain(review.wins)
        columns = {name: column for column, name in enumerate(self.equipment.properties)}
        read = self._no_pairs()
        for win in wins:
            if win.cells in self.space.slots:
                read[self.space.slots[win.cells], columns[win.shared]] = True
        outside = len(wins) - int(read.sum())
        if not review.agreed:
            self.objections.append(Objection(read, outside, review.difference is not None, doubt))
            self._reopen()
        elif doubt <= _BELIEVED:
            error = _mixed(_AGREED, doubt / 50)
            rest = ~read & self.space.real[:, None]
            self._overrule(rest, False)
            self.statements.rule(read, True, error)
            self.statements.rule(rest, False, error, True)
            self.objections.clear()
            self._close(Selection(), error)

    def _exhaust(self, doubt: float) -> None:
        self.unseen = min(self.unseen, _mixed(_NO_MORE_SHAPES, doubt))
        mentioned = self.space.family[(self.shown | self.told).any(axis=1)]
        others = np.setdiff1d(np.arange(self.space.families), mentioned)
        self.families[others, 1:] = np.minimum(
            self.families[others, 1:], _UNMENTIONED_FAMILY * (1 - doubt)
        )


def _mixed(error: float, doubt: float) -> float:
    """The chance that a fact is wrong. A reply that was misread says nothing either way."""
    return (1 - doubt) * error + doubt / 2
