"""Exact sums and draws over rulebooks, for evidence that speaks of each placement by itself.

Given the game's style, its winning properties and a *scenario* (see `teacher`), the families are
independent, so their exceptions and switches are summed out one at a time. Drawing then walks the
same tables from the top. A rulebook is the set of winning properties at each slot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dialogue.belief import priors
from dialogue.belief.arrays import TINY, Floats, Ints, Sets, draw, draw_evenly, members
from dialogue.belief.shapes import Shape

# Keeps the product over eight families above underflow, whatever the teacher says.
_FAMILY_FLOOR = 1e-35


@dataclass(frozen=True)
class Field:
    """Log likelihoods in each scenario.

    Attributes:
        slots: (slot, scenario, set) for exactly that set of properties winning at a slot.
        families: (family, scenario, set) for a family winning anywhere by that set.
        game: (style, scenario, non-empty set, unseen size) for the rest, with its prior.
    """

    slots: Floats
    families: Floats
    game: Floats


class _ShapeTables:
    """One shape, summed out. Axes: f family, v variant, y style, c scenario, s set, k component."""

    def __init__(self, shape: Shape, slots: Floats, families: Floats, properties: int) -> None:
        self.shape = shape
        self.set_prior = priors.own_property_sets(properties)
        _, self.modes = priors.irregular_modes(properties)
        count, width = shape.cells.shape
        _, scenarios, sets = slots.shape
        slots = slots.reshape(count, width, scenarios, sets)
        self.chance = np.exp(slots)
        absent = slots[..., :1].sum(axis=1, keepdims=True)
        gains = np.concatenate(
            [slots[..., 1:] - slots[..., :1], families[:, None, :, 1:], absent.repeat(sets - 1, 3)],
            axis=1,
        )
        variants = np.exp(shape.keeps @ gains.reshape(count, width + 2, -1))  # f v cs
        irregular = self.chance.reshape(-1, sets) @ self.modes.reshape(sets, -1)
        irregular = irregular.reshape(count, width, scenarios, -1, sets - 1).prod(axis=1)
        irregular *= np.exp(families[:, :, None, 1:])
        irregular[:, :, -1] += _FAMILY_FLOOR
        modes = irregular.shape[2]
        variants[:, 1 : 1 + modes] = irregular.transpose(0, 2, 1, 3).reshape(count, modes, -1)
        self.variants = variants.reshape(count, -1, scenarios, sets - 1)  # f v c s
        self.off = np.exp(absent[:, 0])  # f c 1

        self.own = (shape.own @ variants).reshape(count, -1, scenarios, sets - 1)  # f y c s
        self.apart = priors.FAMILY_HAS_OWN_PROPERTIES * self.own @ self.set_prior  # f y c
        on = (1 - priors.FAMILY_HAS_OWN_PROPERTIES) * self.own + self.apart[..., None]
        self.alike = self._switched(self.variants[:, 1 : shape.shared.shape[1]])  # k v c s
        alike = shape.shared[:, 1:] @ self.alike.reshape(*self.alike.shape[:2], -1)
        each = shape.shared[:, :1, None] * self._switched(on)  # k y c s
        weights = shape.components[..., None, None]
        self.branches = np.concatenate([weights * each, weights * alike.reshape(each.shape)])
        self.given = self.branches.sum(axis=0) + TINY  # y c s
        self.mean = priors.SHAPE_HAS_OWN_PROPERTIES * self.given @ self.set_prior  # y c
        self.total = (1 - priors.SHAPE_HAS_OWN_PROPERTIES) * self.given + self.mean[..., None]

    def _switched(self, on: Floats) -> Floats:
        """Sum out the families' switches, for each component: (f, ...) to (k, ...)."""
        products = []
        for chances in self.shape.chances[..., None, None, None]:
            products.append((on * chances + self.off[:, None] * (1 - chances)).prod(axis=0))
        return np.array(products)

    def draw(self, style: Ints, scenario: Ints, usual: Ints, rng: np.random.Generator) -> Sets:
        """(sample, slot) sets, given each sample's style, scenario and set of the whole game."""
        shape, count = self.shape, len(self.shape.cells)
        marks = rng.random(len(style)) * self.total[style, scenario, usual]
        own = (marks < self.mean[style, scenario]).nonzero()[0]
        usual = usual.copy()
        usual[own] = draw(self.given[style[own], scenario[own]] * self.set_prior, rng)
        branch = draw(self.branches[:, style, scenario, usual].T, rng)
        is_alike, component = np.divmod(branch, len(shape.chances))

        # (sample, family) from here on.
        plain = (shape.own[:, :, 0, None, None] * self.variants[:, None, 0])[
            :, style, scenario, usual
        ].T
        marks = np.stack(
            [
                (1 - priors.FAMILY_HAS_OWN_PROPERTIES) * plain,
                (1 - priors.FAMILY_HAS_OWN_PROPERTIES) * self.own[:, style, scenario, usual].T,
            ]
        )
        on = marks[1] + self.apart[:, style, scenario].T
        variant = np.zeros((len(style), count), np.intp)
        sets = usual[:, None].repeat(count, axis=1)
        mark = rng.random(on.shape) * on
        varied = (mark > marks[0]) & (is_alike == 0)[:, None]
        apart = varied & (mark > marks[1])
        row, family = apart.nonzero()
        sets[apart] = draw(self.own[family, style[row], scenario[row]] * self.set_prior, rng)
        row, family = varied.nonzero()
        weights = (
            shape.own[family, style[row]] * self.variants[family, :, scenario[row], sets[varied]]
        )
        weights[:, 0] *= apart[varied]
        variant[varied] = draw(weights, rng)
        if len(row := is_alike.nonzero()[0]):
            weights = self.alike[component[row], :, scenario[row], usual[row]]
            common = 1 + draw(weights * shape.shared[style[row], 1:], rng)
            variant[row] = common[:, None]
            on[row] = self.variants[:, common, scenario[row], usual[row]].T

        chances = shape.chances[component]
        on *= chances
        is_on = rng.random(on.shape) * (on + (1 - chances) * self.off[:, scenario, 0].T) < on
        drawn: Sets = (
            shape.kept[np.arange(count), variant] * ((sets + 1) * is_on).astype(np.uint8)[..., None]
        )
        self._scatter(drawn, variant * is_on, sets, scenario, rng)
        return drawn.reshape(len(style), -1)

    def _scatter(
        self, drawn: Sets, variant: Ints, sets: Ints, scenario: Ints, rng: np.random.Generator
    ) -> None:
        """Draw each placement of the families that are irregular."""
        whole = len(priors.DROP_RATES)
        chosen = (variant > 0) & (variant <= whole)
        row, family = chosen.nonzero()
        if len(row):
            rate = priors.DROP_RATES[variant[chosen] - 1, None]
            kept = (1 - rate) * self.chance[family, :, scenario[row], sets[chosen] + 1]
            dropped = rate * self.chance[family, :, scenario[row], 0]
            drawn[chosen] *= rng.random(kept.shape) * (kept + dropped) < kept
        chosen = (variant > whole) & (variant <= self.modes.shape[1])
        row, family = chosen.nonzero()
        if len(row):
            prior = self.modes[:, variant[chosen] - 1, sets[chosen]].T
            found = draw(self.chance[family, :, scenario[row]] * prior[:, None], rng)
            drawn[chosen] = found * (self.shape.cells[family] > 0)


class Sampler:
    """The prior times a field.

    Attributes:
        log_mass: The logarithm of its sum over all rulebooks.
    """

    def __init__(self, shapes: Sequence[Shape], field: Field, properties: int) -> None:
        self._sizes = members(properties)[1:].sum(axis=1)
        top = field.slots.max(axis=2, keepdims=True)
        slots = field.slots - top
        game = top.sum(axis=0) + np.log(priors.property_sets(properties))[:, None]
        self._tables = []
        slot = family = 0
        for shape in shapes:
            ends = slot + shape.cells.size, family + len(shape.cells)
            tables = _ShapeTables(
                shape, slots[slot : ends[0]], field.families[family : ends[1]], properties
            )
            self._tables.append(tables)
            game = game + np.log(tables.total)
            slot, family = ends
        joint = game[..., None] + field.game
        self._joint = np.exp(joint - joint.max())
        self.log_mass = float(joint.max() + np.log(self._joint.sum()))

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Sets, Ints, Ints]:
        """Independent rulebooks: (sample, slot) sets, the unseen size, and the properties used."""
        # With the unseen size first, its share of the samples is as exact as their number allows.
        joint = self._joint.transpose(3, 2, 0, 1)
        drawn = draw_evenly(joint.ravel(), count, rng)
        unseen, usual, style, scenario = np.unravel_index(drawn, joint.shape)
        sets = [tables.draw(style, scenario, usual, rng) for tables in self._tables]
        return np.hstack([np.zeros((count, 0), np.uint8), *sets]), unseen, self._sizes[usual]
