import numpy as np
import pytest

from naming_game import links
from naming_game.convergence import time_to_converge
from naming_game.links import LINKS
from naming_game.metrics import MEASURES
from naming_game.population import Population
from naming_game.rules import NOTHING, Learner, lean


def times(runs, iterations, **options):
    stops = np.arange(10, iterations, 10)
    curves = (Population(run=run, **options).measure_at(stops).T for run in range(runs))
    return [
        time_to_converge(dict(zip(MEASURES, each, strict=True), iteration=stops)) or iterations
        for each in curves
    ]


def in_private_labels():
    """Wrap the learner so that each agent knows every concept and word by a name of its own.

    With `mirror`, each agent's arbitrary starting order is renamed too. Then a rule that is
    blind to labels plays exactly the same games.
    """

    def create(agents, concepts, rng, *, mirror=True):
        state = links.create(agents, concepts, rng)
        labels = np.tile(np.arange(concepts), (agents, 2, 1))
        private = np.random.default_rng(5).permuted(labels, axis=2)
        public = private.argsort(axis=2)
        if mirror:
            state.order[:] = np.take_along_axis(private, state.order, axis=2)
            state.place[:] = state.order.argsort(axis=2)
            state.last_guess[:] = np.take_along_axis(state.last_guess, public, axis=2)
        return state, private, public

    @lean
    def speak(wrapped, agent, concept, rng):
        state, private, public = wrapped
        return public[agent, 1, links.speak(state, agent, private[agent, 0, concept], rng)]

    @lean
    def listen(wrapped, agent, word, rng):
        state, private, public = wrapped
        return public[agent, 0, links.listen(state, agent, private[agent, 1, word], rng)]

    @lean
    def learn(wrapped, agent, partner, concept, word, success, spoke, rng):
        state, private, _ = wrapped
        concept, word = private[agent, 0, concept], private[agent, 1, word]
        links.learn(state, agent, partner, concept, word, success, spoke, rng)

    @lean
    def lexicon(wrapped, agent, words, concepts):
        state, private, public = wrapped
        for side, labels in ((0, words), (1, concepts)):
            for label in range(len(labels)):
                other = state.linked_to[agent, side, private[agent, side, label]]
                labels[label] = NOTHING if other == NOTHING else public[agent, 1 - side, other]

    return Learner(create, speak, listen, learn, lexicon, defaults=LINKS.defaults)


PRIVATE = in_private_labels()


def test_agents_start_empty():
    population = Population(learner="links")
    assert (population.lexicons() == NOTHING).all()
    assert population.measure()["ace"] == 0


def test_privately_permuted_labels_give_the_same_results():
    size = {"agents": 20, "concepts": 12}
    shared = times(40, 3_000, learner="links", **size)
    assert max(shared) < 3_000
    assert times(40, 3_000, learner=PRIVATE, mirror=True, **size) == shared
    unmirrored = times(40, 3_000, learner=PRIVATE, mirror=False, **size)
    assert np.median(unmirrored) == pytest.approx(np.median(shared), rel=0.15)


def test_an_agent_reads_and_changes_only_its_own_row():
    population = Population(learner="links", agents=6, concepts=8)
    population.step(60)
    rows = {
        name: part
        for name, part in population.minds._asdict().items()
        if np.shape(part)[:1] == (6,)
    }
    alone = population.minds._replace(**{name: part[:1].copy() for name, part in rows.items()})
    rng = np.random.default_rng(0)
    for game in range(300):  # as plain Python, where another agent's row would be an IndexError
        concept = links.choose_topic(alone, 0, 5, rng)
        word = links.speak(alone, 0, concept, rng)
        links.learn(alone, 0, 1 + game % 5, concept, word, game % 9 == 0, True, rng)
        guess = links.listen(alone, 0, word, rng)
        assert alone.linked_to[0, 1, word] in (NOTHING, guess)
    assert (alone.linked_to[0, 0] == NOTHING).sum() == alone.unlinked[0]


def test_links_agree_sooner_than_q_and_chosen_topics_sooner_still():
    size = {"agents": 30, "concepts": 30}
    q, plain, chosen = (
        np.median(times(3, 30_000, **size, **options))
        for options in ({}, {"learner": "links"}, {"learner": "links", "choose_topics": True})
    )
    assert 3 * plain < q
    assert chosen < plain
