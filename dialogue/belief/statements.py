"""What the teacher said outright, pair by pair, with later words overruling earlier ones."""

from math import log

import numpy as np

from dialogue.belief.arrays import Flags, Floats, members, property_set
from dialogue.belief.shapes import Space
from games.equipment import Equipment
from nlu_nlg.mrl.grounding import EVERYWHERE, Selection

FIRM = 1e-5
CORRECTION = 1e-3
IMPLIED = 3e-3
VAGUE = 0.4

# How far a contradiction undoes a verdict: for that pair, or for its whole family.
_EXACT, _SWEEPING = 0, 1


def is_sweeping(selection: Selection) -> bool:
    """Whether it speaks of every shape in every place, as "nothing else wins" does."""
    everywhere = selection.within == selection.touching == EVERYWHERE
    return selection.placements is None and everywhere


class Statements:
    """The standing verdicts on a space's (slot, property) pairs.

    Attributes:
        verdicts: 1 for a win, -1 for none, and 0 where nothing stands. Conclusions obey them.
        strengths: The log odds that each verdict adds to the belief.
        used: The set of properties that the game was said to use.
    """

    def __init__(self, space: Space, equipment: Equipment) -> None:
        self.space, self.equipment = space, equipment
        pairs = len(space.cells), len(equipment.properties)
        self.verdicts = np.zeros(pairs, np.int8)
        self.strengths = np.zeros(pairs)
        self.used = 0
        self._reach = np.zeros(pairs, np.int8)

    def covered(self, selection: Selection) -> Flags:
        """(slot, property): the pairs that a selection speaks of."""
        slots, names = self.space.slots, self.equipment.properties
        covered = np.zeros(self.verdicts.shape, np.bool_)
        for cells in slots if selection.placements is None else selection.placements & slots.keys():
            covered[slots[cells]] = [selection.covers(cells, name) for name in names]
        return covered

    def rule(self, pairs: Flags, holds: bool, error: float, sweeping: bool = False) -> None:
        """Give a verdict that is wrong with the chance `error`."""
        self.verdicts[pairs] = 1 if holds else -1
        self.strengths[pairs] = max(log((1 - error) / error), 0.05) if error < 1 else 0.05
        self._reach[pairs] = _SWEEPING if sweeping else _EXACT

    def withdraw(self, pairs: Flags) -> None:
        self.verdicts[pairs] = 0
        self.strengths[pairs] = 0

    def contradict(self, pairs: Flags, holds: bool) -> None:
        """Withdraw the opposite verdicts on some pairs, and sweeping ones in their families.

        A teacher who left out diagonals and then shows one has forgotten more than that one.
        """
        wrong = self.verdicts == (-1 if holds else 1)
        if not (pairs := pairs & wrong).any():
            return
        sweeping = wrong & (self._reach == _SWEEPING)
        space = self.space
        for slot, name in zip(*(pairs & sweeping).nonzero(), strict=True):
            kin = space.shape == space.shape[slot]
            if not holds or (self.verdicts[kin] > 0).any():
                kin = space.family == space.family[slot]
            pairs[:, name] |= sweeping[:, name] & kin
        self.withdraw(pairs)

    def use(self, selection: Selection, error: float) -> None:
        """Note that the game uses some properties, wherever it was said to have wins."""
        self.used |= property_set(selection.properties or (), self.equipment)
        covered = self.covered(selection)
        denied = (self.verdicts < 0) & (self._reach == _SWEEPING)
        winning = (self.verdicts > 0).any(axis=1, keepdims=True)
        unused = ~(self.verdicts > 0).any(axis=0)
        self.rule(covered & unused & winning & (denied | (self.verdicts == 0)), True, error, True)
        if not winning.any():
            self.withdraw(covered & denied & denied.all(axis=0))

    def field(self) -> Floats:
        """(slot, set) log likelihoods."""
        held = members(len(self.equipment.properties))
        odds = self.verdicts * self.strengths
        field: Floats = odds @ held.T - odds.clip(min=0).sum(axis=1, keepdims=True)
        return field
