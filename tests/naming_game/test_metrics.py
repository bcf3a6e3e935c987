from collections import Counter

import networkx as nx
import numpy as np
import pytest

from naming_game.convergence import crossing, time_to_converge
from naming_game.population import Population
from naming_game.structure import in_degree_variance, treewidth


def plain_metrics(population):
    words, concepts = population.reverse_lexicons(), population.lexicons()
    agents, size = words.shape

    def efficacy(pairs):
        return np.mean(
            [[w >= 0 and concepts[j, w] == c for c, w in enumerate(words[i])] for i, j in pairs]
        )

    lexicons = Counter(map(tuple, concepts))
    commonest, users = lexicons.most_common(1)[0]
    neighbours = population.network.neighbours
    return {
        "ace": efficacy((i, j) for i in range(agents) for j in range(agents) if i != j),
        "ace_neighbours": efficacy((i, j) for i in range(agents) for j in neighbours[i] if j >= 0),
        "acc": users / agents,
        "dls": sum(1 / commonest.count(c) for c in range(size) if c in commonest) / size,
        "ndl": len(lexicons),
    }


@pytest.mark.parametrize("learner", ["q", "links"])
@pytest.mark.parametrize("graph", ["complete", "scale-free"])
def test_the_tally_agrees_with_the_definitions(learner, graph):
    population = Population(learner=learner, graph=graph, agents=12, concepts=6, attachments=2)
    for iterations in (0, 1, 10, 30, 100, 100, 300, 1000):
        population.step(iterations)
        measures = population.measure()
        del measures["ace_training"]
        assert measures == pytest.approx(plain_metrics(population))


def test_ace_in_training_is_the_share_of_games_won_since_the_last_measurement():
    population = Population(agents=2, concepts=4, partner_rate=1)
    rewards = []
    for _ in range(30):
        population.step()
        population.lexicons()
        rewards.extend(population.preferences.values[:, 0])
    assert population.measure()["ace_training"] == np.mean(np.array(rewards) > 0)
    assert np.isnan(population.measure()["ace_training"])


def test_the_structure_of_a_star():
    population = Population(graph=nx.star_graph(4), concepts=3)
    population.step(15)
    assert treewidth(population) == 1
    hub = population.partner_policy(0)
    assert in_degree_variance(population) == pytest.approx(np.var([4, *hub]))


def test_random_matching_has_the_papers_treewidth_and_no_variance():
    population = Population(partners="random", concepts=2)
    population.step(10)
    assert treewidth(population) == pytest.approx(67.84, abs=4)
    assert in_degree_variance(population) == pytest.approx(0)


def test_sharing_a_useless_lexicon_is_not_converging():
    run = {"iteration": [1, 2, 3], "acc": [1, 0.9, 0.95], "dls": [0, 1, 1], "ace": [0, 1, 0.995]}
    assert time_to_converge(run) == 3
    assert time_to_converge({name: values[:2] for name, values in run.items()}) is None


def test_a_crossing_is_of_the_mean_and_may_never_come():
    curves = np.array([[0, 1, 1], [0, 0.7, 0.7]])
    assert crossing([10, 20, 30], curves, 0.8) == (20, 20, None)
    assert crossing([10, 20, 30], curves, 0.9) == (None, 20, None)
