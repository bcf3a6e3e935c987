"""The time and the nodes that a search may take."""

import time
from dataclasses import dataclass, field

from games.errors import InputError

_LEAST_SHARE = 1e-9


@dataclass
class Budget:
    """Limits on seconds and nodes. Nodes that are charged to it count for its `whole` too."""

    seconds: float
    max_nodes: float
    whole: "Budget | None" = None
    nodes: int = 0
    began: float = field(default_factory=time.perf_counter)

    def __post_init__(self) -> None:
        if not (self.seconds > 0 and self.max_nodes > 0):
            given = self.max_nodes if self.seconds > 0 else self.seconds
            raise InputError(f"A search needs more than 0 seconds and nodes, not {given:g}.")

    def spent(self) -> float:
        """The share that is used up."""
        return max((time.perf_counter() - self.began) / self.seconds, self.nodes / self.max_nodes)

    def charge(self, nodes: int) -> None:
        """Count some work."""
        self.nodes += nodes
        if self.whole:
            self.whole.charge(nodes)

    def part(self, share: float) -> "Budget":
        """A budget of this share of the whole, or of what is left if that is less."""
        share = max(_LEAST_SHARE, min(share, 1 - self.spent()))
        return Budget(share * self.seconds, share * self.max_nodes, self)
