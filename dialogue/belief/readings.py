"""Which shapes the lesson is about. Only crowded boards leave any doubt of that.

A *reading* is a set of shapes that accounts for the demonstrations. A beam search with a rough
score finds the few that deserve full inference, which then weighs them against each other.
"""

from collections.abc import Iterator
from math import log

import numpy as np

from dialogue.belief import crowds, priors
from dialogue.belief.arrays import Floats
from dialogue.belief.record import Record
from dialogue.belief.shapes import fits_inside, placement_count, shape_of
from dialogue.evidence import Demonstration, Judged, Shown

MOST_SHAPES = 6
_MOST_READINGS = 8
_BEAM = 6
_MARGIN = 6.0
_RECENT = 64
_UNEXPLAINED = -45.0
_ANSWER = 3.0
# What a further shape costs at least, and a little more for each demonstration that needs one.
_NEW_SHAPE, _FRESH_SHAPE, _UNLIKELY = 2.0, 10.0, 0.2

Shapes = tuple[int, ...]


class Reader:
    """Finds the readings of a record as it grows."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self._parts: dict[tuple[int, Shapes], list[tuple[int, int, Floats]]] = {}

    def readings(self) -> list[Shapes]:
        """The likeliest sets of shapes, best first. Shapes past the limit are left out."""
        record = self.record
        shown = [(n, e.fact) for n, e in enumerate(record.entries) if isinstance(e.fact, Shown)]
        grid = record.equipment.grid
        bare = (one.cells for one in record.demonstrations if not one.whole or one.shared)
        known = tuple(dict.fromkeys([*record.stated, *(shape_of(grid, cells) for cells in bare)]))
        fits = [
            self._fits(number, fact.demonstration, known[:MOST_SHAPES])
            for number, fact in shown[-_RECENT:]
        ]
        fits = [one for one in fits if one]
        possible = dict.fromkeys(shape for one in fits for shape in one)
        certain = [*record.stated, *(shape for shape in record.affirmed if shape not in possible)]
        start = tuple(sorted(list(dict.fromkeys(certain))[:MOST_SHAPES]))
        if not fits:
            return [start]
        return _Search(record, fits, [*(possible | dict.fromkeys(start))]).run(start)

    def _fits(self, number: int, demonstration: Demonstration, known: Shapes) -> dict[int, Floats]:
        """How well each shape accounts for a demonstration."""
        equipment = self.record.equipment
        known = known if crowds.is_played(demonstration) else ()
        if (number, known) not in self._parts:
            self._parts[number, known] = [
                (part, shape_of(equipment.grid, part), crowds.fit(demonstration, part, equipment))
                for part in crowds.likely_parts(demonstration, equipment, known)
            ]
        parts = self._parts[number, known]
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
            if shape in fits:
                fit = np.logaddexp(fits[shape], fit) + crowds.further_win(demonstration, part)
            fits[shape] = fit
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
        # (shape, affirmed shape): what it gains by accounting for boards that were said to win.
        self.support = np.zeros((len(shapes), len(record.affirmed)))
        for column, (board, times) in enumerate(record.affirmed.items()):
            inside = [fits_inside(self.grid, shape, board) for shape in shapes]
            self.support[inside, column] = _ANSWER * min(times, 2)
        prior = np.log([priors.shape_prior(self.grid, shape) @ priors.STYLES for shape in shapes])
        self.best_fits = self.fits.max(axis=0)
        each = self.fits - np.log(self.counts + 4)[:, None, None]
        alone = each + (prior + self.support.max(axis=1, initial=0))[:, None, None]
        saved = np.maximum(each - alone.max(axis=0), 0)
        # How promising a shape is for a demonstration, counting the others that it would explain.
        self.promise = alone + saved.sum(axis=1, keepdims=True) - saved
        self.promise[self.fits == _UNEXPLAINED] = -np.inf

    def run(self, start: Shapes) -> list[Shapes]:
        scores: dict[Shapes, float] = {}
        beam = [start]
        while beam:
            hopes = {}
            for shapes in beam:
                scores[shapes], hopes[shapes] = self._score(shapes)
            least = max(scores.values()) - _MARGIN / 2
            beam = sorted(beam, key=lambda shapes: -hopes[shapes])[:_BEAM]
            beam = [one for one in beam if hopes[one] > least and len(one) < MOST_SHAPES]
            beam = list(dict.fromkeys(more for shapes in beam for more in self._grow(shapes)))
        needed = [shapes for shapes in scores if self._needs_all(shapes, start)]
        ranked = sorted(needed, key=lambda shapes: -scores[shapes])[:_MOST_READINGS]
        return [shapes for shapes in ranked if scores[shapes] > scores[ranked[0]] - _MARGIN]

    def _needs_all(self, shapes: Shapes, start: Shapes) -> bool:
        """Whether each shape that the search added is the best account of some demonstration."""
        if shapes == start:
            return True
        best = self.fits[[self.index[shape] for shape in shapes], :, 0].argmax(axis=0)
        return {shapes[row] for row in best.tolist()}.union(start) == set(shapes)

    def _explained(self, shapes: Shapes) -> tuple[Floats, float]:
        """The best (demonstration, habit) fits, and the log of the number of placements."""
        rows = [self.index[shape] for shape in shapes]
        return self.fits[rows].max(axis=0, initial=_UNEXPLAINED), log(self.counts[rows].sum() + 4)

    def _score(self, shapes: Shapes) -> tuple[float, float]:
        """The log probability of a reading, and the most that one with more shapes can hope for."""
        fits, size = self._explained(shapes)
        rest = log(priors.shapes_prior(self.grid, shapes)[:, 0].sum()) - size * len(fits)
        support = self.support[[self.index[shape] for shape in shapes]].max(axis=0, initial=0)
        rest += support.sum()
        now = fits.sum(axis=0) + crowds.HABITS
        gains = (self.best_fits - fits).clip(max=_FRESH_SHAPE)
        hope = (
            self.best_fits.sum(axis=0) + crowds.HABITS - _NEW_SHAPE - _UNLIKELY * gains.sum(axis=0)
        )
        return rest + float(np.logaddexp(*now)), rest + float(np.logaddexp(*hope))

    def _grow(self, shapes: Shapes) -> Iterator[Shapes]:
        """Add a shape for the demonstration that is worst explained, under either habit."""
        lacks = self.best_fits - self._explained(shapes)[0]
        for habit, worst in enumerate(lacks.argmax(axis=0).tolist()):
            if lacks[worst, habit] > _MARGIN / 2:
                promise = self.promise[:, worst, habit]
                for row in np.argsort(-promise, kind="stable")[:_BEAM].tolist():
                    if (
                        promise[row] > promise.max() - 1.5 * _MARGIN
                        and self.shapes[row] not in shapes
                    ):
                        yield tuple(sorted((*shapes, self.shapes[row])))
