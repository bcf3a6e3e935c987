"""The shape of who chooses whom: Leung et al. (2025), Section 4.2."""

import networkx as nx
import numpy as np
from networkx.algorithms.approximation import treewidth_min_degree

from naming_game.population import Population


def treewidth(population: Population) -> int:
    """Bound the treewidth of the last ten iterations' choices, by the minimum-degree heuristic."""
    graph = nx.empty_graph(population.settings.agents)
    for partners in population.recent_partners().tolist():
        graph.add_edges_from(enumerate(partners))
    return int(treewidth_min_degree(graph)[0])


def in_degree_variance(population: Population) -> float | None:
    """Give the variance over agents of how many are expected to choose them, if policies tell."""
    in_degrees = np.zeros(population.settings.agents)
    for agent, (neighbours, degree) in enumerate(zip(*population.network, strict=True)):
        policy = population.partner_policy(agent)
        if policy is None:
            return None
        in_degrees[neighbours[:degree]] += policy
    return float(in_degrees.var())
