"""Losing patterns and values that do not count: taken at the teacher's word, never inferred."""

from collections.abc import Mapping
from dataclasses import replace

from dialogue.evidence import Board, Fact, Loses, Shown, Told, Valued
from dialogue.protocols import Source
from games.equipment import Equipment
from games.rulebook import Win
from nlu_nlg.mrl.grounding import Selection, settled


class Provisos:
    """Kept beside the reasoner, so that no reasoner needs to know of them."""

    def __init__(self, equipment: Equipment) -> None:
        self.equipment = equipment
        self.losses: dict[Win, Source] = {}
        self.barred: list[tuple[Selection, str]] = []

    def keep(self, fact: Fact) -> None:
        match fact:
            case Loses(losses):
                self.losses |= dict.fromkeys(losses, "told")
            case Valued(selection, value, False):
                self.barred.append((selection, value))
            case Valued(selection, value, True):
                self._allow(selection, value)
            case Shown(shown) if self.barred:
                piece = next(iter(shown.pieces.values()), {})
                for name in shown.shared & set(piece):
                    self._allow(Selection(frozenset([shown.cells])), piece[name])
            case Told(selection, holds, True) if selection.placements:
                # "Diagonals don't win" leaves losing ones alone; a no to one placement does not.
                if holds or len(selection.placements) == 1:
                    gone = [w for w in self.losses if selection.covers(w.cells, w.shared)]
                    self.losses = {w: how for w, how in self.losses.items() if w not in gone}

    def _allow(self, where: Selection, value: str) -> None:
        self.barred = [
            (replace(ban, unless=(*ban.unless, where)) if barred == value else ban, barred)
            for ban, barred in self.barred
        ]

    def values_that_count(self, board: Board) -> list[str]:
        """One for each of the board's properties of which only some values win."""
        wins = (Win(board.cells, name) for name in sorted(board.shared))
        kept = (settled(win, self.barred, self.losses, self.equipment) for win in wins)
        return [some[0].value for some in kept if some and some[0].value]

    def applied_to(self, believed: Mapping[Win, Source]) -> dict[Win, Source]:
        if not (self.barred or self.losses):
            return dict(believed)
        known: dict[Win, Source] = {
            kept: source
            for win, source in believed.items()
            for kept in settled(win, self.barred, self.losses, self.equipment)
        }
        return known | self.losses
