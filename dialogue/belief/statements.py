"""What the teacher said outright, pair by pair, with later words overruling earlier ones."""

from math import log

import numpy as np

from dialogue.belief.arrays import Flags, Floats, members, property_set
from dialogue.belief.shapes import Space
from games.equipment import Equipment
from nlu_nlg.mrl.grounding import EVERYWHERE, Selection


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
        self._sweeping = np.zeros(pairs, np.bool_)

    @property
    def settled(self) -> Flags:
        """The pairs with a verdict of their own, which nothing vague or implied can change."""
        settled: Flags = (self.verdicts != 0) & ~self._sweeping
        return settled

    def covered(self, selection: Selection) -> Flags:
        """(slot, property): the pairs that a selection speaks of."""
        slots, names = self.space.slots, self.equipment.properties
        covered = np.zeros(self.verdicts.shape, np.bool_)
        for cells in slots if selection.placements is None else selection.placements & slots.keys():
            covered[slots[cells]] = [selection.covers(cells, name) for name in names]
        return covered

    def rule(self, pairs: Flags, holds: bool, error: float, sweeping: bool = False) -> None:
        """Give a verdict that is wrong with the chance `error`.

        A sweeping one was not given with these very pairs in mind: see `contradict`.
        """
        self.verdicts[pairs] = 1 if holds else -1
        self.strengths[pairs] = log((1 - error) / error)
        self._sweeping[pairs] = sweeping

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
        sweeping = wrong & self._sweeping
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
        denied = (self.verdicts < 0) & self._sweeping
        winning = (self.verdicts > 0).any(axis=1, keepdims=True)
        unused = ~(self.verdicts > 0).any(axis=0)
        self.rule(covered & unused & winning & ~self.settled, True, error)
        if not winning.any():
            self.withdraw(covered & denied & denied.all(axis=0))

    def field(self) -> Floats:
        """(slot, set) log likelihoods."""
        held = members(len(self.equipment.properties))
        odds = self.verdicts * self.strengths
        field: Floats = odds @ held.T - odds.clip(min=0).sum(axis=1, keepdims=True)
        return field
