"""Which shapes the lesson is about. Only crowded boards leave any doubt of that.

A *reading* is a set of shapes that accounts for the demonstrations. A beam search with a rough
score finds the few that deserve full inference, which then weighs them against each other.
"""

from math import log

import numpy as np

from dialogue.belief import crowds, priors
from dialogue.belief.arrays import Floats, log_sum
from dialogue.belief.record import Record
from dialogue.belief.shapes import placement_count, shape_of
from dialogue.evidence import Demonstration, Judged, Shown

MOST_SHAPES = 6
_MOST_READINGS = 4
_BEAM = 6
_MARGIN = 5.0
_RECENT = 24
_UNEXPLAINED = -45.0
_ANSWER = 3.0

Shapes = tuple[int, ...]


class Reader:
    """Finds the readings of a record as it grows."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self._parts: dict[int, list[tuple[int, int, Floats]]] = {}

    def readings(self) -> list[Shapes]:
        """The likeliest sets of shapes, best first. Shapes past the limit are left out."""
        record = self.record
        shown = [(n, e.fact) for n, e in enumerate(record.entries) if isinstance(e.fact, Shown)]
        fits = [self._fits(number, fact.demonstration) for number, fact in shown[-_RECENT:]]
        fits = [one for one in fits if one]
        possible = dict.fromkeys(shape for one in fits for shape in one)
        certain = [*record.stated, *(shape for shape in record.affirmed if shape not in possible)]
        start = tuple(sorted(certain[:MOST_SHAPES]))
        if not fits:
            return [start]
        return _Search(record, fits, [*(possible | dict.fromkeys(start))]).run(start)

    def _fits(self, number: int, demonstration: Demonstration) -> dict[int, Floats]:
        """How well each shape accounts for a demonstration."""
        equipment = self.record.equipment
        if number not in self._parts:
            self._parts[number] = [
                (part, shape_of(equipment.grid, part), crowds.fit(demonstration, part, equipment))
                for part in crowds.likely_parts(demonstration, equipment)
            ]
        parts = self._parts[number]
        denied = [
            entry.fact.board
            for entry in (self.record.entries if len(parts) > 1 else ())
            if isinstance(entry.fact, Judged) and not entry.fact.wins
        ]
        fits: dict[int, Floats] = {}
        for part, shape, fit in parts:
            if any(
                not part & ~board.cells
                and crowds.shared_on(demonstration, part, equipment) <= board.shared
                for board in denied
            ):
                fit = fit - _ANSWER
            fits[shape] = np.logaddexp(fits[shape], fit) if shape in fits else fit
        return fits


class _Search:
    def __init__(self, record: Record, fits: list[dict[int, Floats]], shapes: list[int]) -> None:
        self.grid, self.shapes = record.equipment.grid, shapes
        self.index = {shape: number for number, shape in enumerate(shapes)}
        # (shape, demonstration, habit)
        self.fits = np.full((len(shapes), len(fits), 2), _UNEXPLAINED)
        for column, one in enumerate(fits):
            self.fits[[self.index[shape] for shape in one], column] = list(one.values())
        self.counts = np.array([placement_count(self.grid, shape) for shape in shapes])
        self.support = np.array([_ANSWER * min(record.affirmed.get(s, 0), 2) for s in shapes])
        prior = np.log([priors.shape_prior(self.grid, shape) @ priors.STYLES for shape in shapes])
        each = self.fits.max(axis=2) - np.log(self.counts + 4)[:, None]
        alone = each + (prior + self.support)[:, None]
        self.fresh = alone.max(axis=0)
        saved = np.maximum(each - self.fresh, 0)
        # How promising a shape is for a demonstration, counting the others that it would explain.
        self.promise = alone + saved.sum(axis=1, keepdims=True) - saved

    def run(self, start: Shapes) -> list[Shapes]:
        scores = {start: self._score(start)}
        beam = [start]
        for _ in range(MOST_SHAPES - len(start)):
            grown = dict.fromkeys(more for shapes in beam for more in self._grow(shapes))
            scores |= {shapes: self._score(shapes) for shapes in grown}
            best = max(scores.values())
            beam = [shapes for shapes in grown if scores[shapes] > best - 3 * _MARGIN]
            beam = sorted(beam, key=lambda shapes: -scores[shapes])[:_BEAM]
        ranked = sorted(scores, key=lambda shapes: -scores[shapes])[:_MOST_READINGS]
        return [shapes for shapes in ranked if scores[shapes] > scores[ranked[0]] - _MARGIN]

    def _explained(self, shapes: Shapes) -> Floats:
        """(demonstration, habit) log likelihoods."""
        rows = [self.index[shape] for shape in shapes]
        best: Floats = self.fits[rows].max(axis=0, initial=_UNEXPLAINED)
        return best - log(self.counts[rows].sum() + 4)

    def _score(self, shapes: Shapes) -> float:
        prior = log(priors.shapes_prior(self.grid, shapes)[:, 0].sum())
        support = sum(self.support[self.index[shape]] for shape in shapes)
        return float(prior + support + log_sum(self._explained(shapes).sum(axis=0) + crowds.HABITS))

    def _grow(self, shapes: Shapes) -> list[Shapes]:
        """Add a shape for the demonstration that is worst explained, if it may need one."""
        explained = self._explained(shapes)
        habit = (explained.sum(axis=0) + crowds.HABITS).argmax()
        lacks = self.fresh - explained[:, habit].clip(max=explained[:, 0].max(initial=0))
        worst = int(lacks.argmax())
        if lacks[worst] < -_MARGIN / 2 and habit:
            return []
        own = self.fits[[self.index[s] for s in shapes], :, 0].max(axis=0, initial=_UNEXPLAINED)
        if not habit and (inexact := own < self.fits[:, :, 0].max(axis=0)).any():
            worst = int(np.where(inexact, lacks, -np.inf).argmax())
        elif not habit:
            return []
        promise = self.promise[:, worst]
        ranked = np.argsort(-promise, kind="stable")[:_BEAM]
        return [
            tuple(sorted((*shapes, self.shapes[row])))
            for row in ranked
            if promise[row] > promise[ranked[0]] - 2 * _MARGIN
            and self.fits[row, worst, 1] > _UNEXPLAINED
            and self.shapes[row] not in shapes
        ]
