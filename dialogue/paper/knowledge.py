"""The game knowledge reasoner: the go-between of beliefs and game tree (Zare et al., section 4)."""

from collections import defaultdict
from collections.abc import Iterator

from dialogue.evidence import Board, Told
from dialogue.paper.beliefs import LocalBelief
from games.rulebook import Win
from games.tree import GameTree
from nlu_nlg.mrl.grounding import Selection


class Knowledge:
    """Keeps what is confirmed in a game tree, and hands inferences back to the beliefs.

    Attributes:
        gained: The strategic value (eq. 1) of each path, as it was added.
        closed: The teacher has said, or implied, that nothing else wins.
    """

    def __init__(self, tree: GameTree) -> None:
        self.tree = tree
        self.gained: list[int] = []
        self.closed = False
        self._cells_by_property: dict[str, set[int]] = defaultdict(set)
        self._excluded: list[Selection] = []
        self._struck: set[Win] = set()
        self._unexplained: dict[int, None] = {}
        for win in tree:
            self._cells_by_property[win.shared].add(win.cells)

    def add(self, win: Win, source: str) -> None:
        self._struck.discard(win)
        if self.tree.add(win, source):
            self.gained.append(self.tree.strategic_value(win))
            self._cells_by_property[win.shared].add(win.cells)

    def strike(self, win: Win) -> None:
        self._struck.add(win)
        self.tree.remove(win)
        self._cells_by_property[win.shared].discard(win.cells)

    def explain(self, belief: LocalBelief) -> None:
        """Add the paths that waited to learn by which property a demonstration wins."""
        for name in belief.features():
            for cells in belief.placements():
                if Win(cells, name) not in self._struck:
                    self.add(Win(cells, name), "shown" if cells == belief.board.cells else "told")

    def infer(self, belief: LocalBelief) -> None:
        """Set B_I, by sibling inference (eq. 2) and feature inference."""
        tree, (cells, shared) = self.tree, belief.board
        candidates = belief.candidates()
        if shared and not belief.moves:
            belief.moves = frozenset(win.cells for win in tree.siblings(Win(cells, min(shared))))
        belief.reasons = tree.infer_features(cells, candidates) or tuple(
            name for name in candidates if name in tree.features()
        )

    def tell(self, told: Told, shown: list[int]) -> None:
        """Take a rule at the teacher's word. `shown` is where demonstrations are known to win."""
        selection, equipment = told.selection, self.tree.equipment
        if not told.holds:
            self._exclude(selection, told.firm, shown)
            return
        known = {*shown, *self._unexplained, *(win.cells for win in self.tree)}
        for cells in sorted(selection.placements or known):
            for name in equipment.properties:
                win = Win(cells, name)
                if not selection.covers(cells, name) or (win in self._struck and not told.firm):
                    continue
                if selection.properties or len(equipment.properties) == 1:
                    self.add(win, "told" if told.firm else "inferred")
                else:
                    self._struck.discard(win)
                    self._unexplained[cells] = None

    def _exclude(self, selection: Selection, firm: bool, shown: list[int]) -> None:
        self._excluded.append(selection)
        self.closed |= selection == Selection(unless=selection.unless)
        if firm:
            known = {*shown, *self._unexplained, *(win.cells for win in self.tree)}
            for cells in sorted(known.union(selection.placements or ())):
                for name in self.tree.equipment.properties:
                    if selection.covers(cells, name):
                        self.strike(Win(cells, name))

    def unknown(self, placements: frozenset[int], shared: frozenset[str]) -> frozenset[int]:
        """The placements of which it is not known whether pieces that share `shared` win there."""
        for name in shared:
            placements -= self._cells_by_property[name]
        if self._excluded or self._unexplained:
            return frozenset(c for c in placements if not self._spoken_of(Board(c, shared)))
        return placements

    def _spoken_of(self, board: Board) -> bool:
        return board.cells in self._unexplained or all(
            any(one.covers(board.cells, name) for one in self._excluded) for name in board.shared
        )

    def guesses(self, beliefs: list[LocalBelief]) -> Iterator[Win]:
        """The likeliest paths for placements that are known to win, but not by which property."""
        usual = self.tree.features() or tuple(self.tree.equipment.properties)
        guessed = [Win(cells, name) for cells in self._unexplained for name in usual]
        for belief in beliefs:
            if not belief.features():
                self.infer(belief)
                names = belief.reasons or belief.candidates()
                guessed += [Win(cells, name) for cells in belief.placements() for name in names]
        return (win for win in guessed if win not in self._struck and win not in self.tree)
