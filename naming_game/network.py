"""Who may talk to whom, in the form that the kernel reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Network(NamedTuple):
    """Each agent's neighbours, in increasing order. Links run both ways."""

    neighbours: NDArray[np.int32]  # (agents, largest degree), padded with −1
    degrees: NDArray[np.int32]  # (agents,)


def complete_network(agents: int) -> Network:
    """Link everyone to everyone else."""
    slots = np.arange(agents - 1, dtype=np.int32)
    neighbours = slots + (slots >= np.arange(agents)[:, None])
    return Network(neighbours, np.full(agents, agents - 1, dtype=np.int32))


def network_of(agents: int, edges: list[tuple[int, int]]) -> Network:
    """Link the agents that `edges` pair up, each pair being listed once."""
    lists: list[list[int]] = [[] for _ in range(agents)]
    for one, other in edges:
        lists[one].append(other)
        lists[other].append(one)
    degrees = np.array([len(each) for each in lists], dtype=np.int32)
    neighbours = np.full((agents, degrees.max()), -1, dtype=np.int32)
    for agent, each in enumerate(lists):
        neighbours[agent, : len(each)] = sorted(each)
    return Network(neighbours, degrees)
