"""The extensive-form game tree in which an agent keeps what it knows (Zare et al., section 4).

A win is a path from the root: the agent fills the win's cells in rising order, and between its
moves the opponent's are left open. An action is a cell, with the property that the piece shares.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from games.equipment import Equipment
from games.errors import InputError
from games.files import quoted
from games.grid import Grid, cells_of
from games.rulebook import Rulebook, Win

if TYPE_CHECKING:
    import networkx as nx
    from rich.tree import Tree

SOURCES = ("shown", "told", "inferred")
OPEN_MOVE = "any move"


class GameTree:
    """The win paths known so far, each with where it came from, in the order they were added."""

    def __init__(self, equipment: Equipment) -> None:
        self.equipment = equipment
        self._sources: dict[Win, str] = {}
        self._paths_through = {name: [0] * equipment.grid.size for name in equipment.properties}
        self._paths_sharing: Counter[str] = Counter()

    def __contains__(self, win: object) -> bool:
        return win in self._sources

    def __iter__(self) -> Iterator[Win]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)

    def add(self, win: Win, source: str = "told") -> bool:
        """Add a path, and say whether it is new. A known one keeps the more direct source."""
        if source not in SOURCES:
            raise InputError(f"A win is {', '.join(SOURCES)}, not {quoted(source)}.")
        if known := self._sources.get(win):
            self._sources[win] = min(known, source, key=SOURCES.index)
            return False
        self._count(win, 1)
        self._sources[win] = source
        return True

    def remove(self, win: Win) -> bool:
        """Remove a path, and say whether it was there."""
        if self._sources.pop(win, None) is None:
            return False
        self._count(win, -1)
        return True

    def source(self, win: Win) -> str:
        """Whether a known win was shown, told or inferred."""
        return self._sources[win]

    def copy(self) -> "GameTree":
        """A tree with the same paths that changes on its own."""
        tree = GameTree(self.equipment)
        for win, source in self._sources.items():
            tree.add(win, source)
        return tree

    def rulebook(self, name: str) -> Rulebook:
        """The rules to play by."""
        return Rulebook(name, self.equipment, frozenset(self._sources))

    def strategic_value(self, win: Win) -> int:
        """Eq. 1: how many actions the win has in common with each other path, summed."""
        paths = self._paths_through[win.shared]
        overlaps = sum([paths[cell] for cell in cells_of(win.cells)])
        return overlaps - win.cells.bit_count() if win in self._sources else overlaps

    @property
    def inference_depth(self) -> int | None:
        """Section 4's limit: two with owned pieces, and none with shared ones, as in Quarto."""
        return 2 if self.equipment.owned else None

    def siblings(self, win: Win) -> tuple[Win, ...]:
        """Eq. 2: the path moved by the distance from one of its actions to each sibling action.

        Without gravity every cell is a sibling, so these are all the translations. With gravity
        a tree of depth d holds only actions that are fewer than d rows apart. Paths that are
        already in the tree are included, and the win itself is not.
        """
        grid = self.equipment.grid
        reach = (self.equipment.gravity and self.inference_depth) or grid.rows
        return _siblings(grid, win, reach)

    def features(self) -> tuple[str, ...]:
        """The properties that make at least one known win."""
        return tuple(name for name in self.equipment.properties if self._paths_sharing[name])

    def features_at(self, cells: int) -> tuple[str, ...]:
        """The properties known to win on exactly these cells, whatever their value."""
        # A plain tuple hashes as the Win does, and is several times quicker to make.
        return tuple(
            name for name in self._paths_through if (cells, name, None, "win") in self._sources
        )

    def infer_features(self, cells: int, shared: Iterable[str]) -> tuple[str, ...]:
        """Section 4's feature inference, for a new win whose pieces agree on `shared`.

        If a win is already known on these cells, and its feature is not among `shared`, then
        what these pieces share is what makes the new one. Otherwise nothing follows.
        """
        known, candidates = self.features_at(cells), tuple(shared)
        return candidates if known and not any(name in known for name in candidates) else ()

    def as_list(self) -> list[dict[str, Any]]:
        """The paths as JSON: each is a rulebook's entry, with its `source`."""
        return [w.as_dict(self.equipment) | {"source": s} for w, s in self._sources.items()]

    @classmethod
    def from_list(cls, equipment: Equipment, paths: Any, where: str = "tree") -> "GameTree":
        """The inverse of `as_list`."""
        if not isinstance(paths, list) or not all(isinstance(path, dict) for path in paths):
            raise InputError(f"{where}: expected a list of wins.")
        tree = cls(equipment)
        for number, path in enumerate(paths, start=1):
            entry = {key: value for key, value in path.items() if key != "source"}
            win = Win.from_dict(entry, equipment, f"{where}, win {number}")
            tree.add(win, path.get("source", "told"))
        return tree

    def to_networkx(self) -> "nx.DiGraph[tuple[str, ...]]":
        """The tree as a graph whose nodes are the action sequences from the root, `()`.

        A node has the `player` to move, "agent" or "opponent", and an edge has its `action`.
        A node where a path ends has the agent's `payoff`, 1 or -1, and the `source`.
        """
        import networkx as nx

        graph: nx.DiGraph[tuple[str, ...]] = nx.DiGraph()
        graph.add_node((), player="agent")
        for win, source in self._sources.items():
            path: tuple[str, ...] = ()
            for action in self._actions(win):
                for step in (OPEN_MOVE, action) if path else (action,):
                    graph.add_edge(path, path := (*path, step), action=step)
                    graph.nodes[path]["player"] = "agent" if step == OPEN_MOVE else "opponent"
            if win.outcome == "win" or "payoff" not in graph.nodes[path]:
                graph.nodes[path].update(payoff=1 if win.outcome == "win" else -1, source=source)
        return graph

    def __rich__(self) -> "Tree":
        """The tree for rich to print, with each stretch that has no fork on one line."""
        from rich.text import Text
        from rich.tree import Tree

        root = Tree(Text(f"{self.equipment.name} (the opponent's moves between are left open)"))
        groups: dict[str, list[tuple[tuple[int, ...], Win]]] = {}
        for win in sorted(self, key=lambda win: cells_of(win.cells)):
            groups.setdefault(_agreement(win), []).append((cells_of(win.cells), win))
        for agreement, paths in sorted(groups.items()):
            self._branch(root.add(Text(agreement, style="bold")), paths)
        return root

    def _branch(self, node: "Tree", paths: list[tuple[tuple[int, ...], Win]]) -> None:
        from rich.text import Text

        forks: dict[tuple[int, ...], list[tuple[tuple[int, ...], Win]]] = {}
        for cells, win in paths:
            forks.setdefault(cells[:1], []).append((cells, win))
        for first, fork in forks.items():
            if first and len(fork) > 1:
                rest = [(cells[1:], win) for cells, win in fork]
                self._branch(node.add(Text(self.equipment.grid.name(first[0]))), rest)
                continue
            for cells, win in fork:
                ending = f"{win.outcome} ({self._sources[win]})"
                node.add(Text(" > ".join([*map(self.equipment.grid.name, cells), ending])))

    def _actions(self, win: Win) -> list[str]:
        name = self.equipment.grid.name
        return [f"{name(cell)}, {_agreement(win)}" for cell in cells_of(win.cells)]

    def _count(self, win: Win, change: int) -> None:
        paths = self._paths_through[win.shared]
        for cell in cells_of(win.cells):
            paths[cell] += change
        if win.outcome == "win":
            self._paths_sharing[win.shared] += change


def _agreement(win: Win) -> str:
    return f"all {win.value}" if win.value else f"same {win.shared}"


@lru_cache(1 << 16)
def _siblings(grid: Grid, win: Win, reach: int) -> tuple[Win, ...]:
    def bottom(mask: int) -> int:
        return grid.points(mask)[0][1]

    return tuple(
        win._replace(cells=cells)
        for cells in grid.placements(win.cells)
        if cells != win.cells and abs(bottom(cells) - bottom(win.cells)) < reach
    )
