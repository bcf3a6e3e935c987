"""The tuned kernel against Algorithm 1 written line by line, on the same draws."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.naming_game_plain import play, play_compiled
from dialogue.rl.seeds import generator
from naming_game.population import Population


def assert_same_states(plain, iterations, **options):
    rates = {"rate": 0.7, "partner_rate": 0.05, "inverse_temperature": -15.0}
    population = Population(**options)
    population.measure_at(np.linspace(1, iterations, 20).astype(int))  # measuring changes nothing

    q = np.zeros_like(population.minds.values)
    partner_q = np.zeros(population.network.neighbours.shape)
    curious = population.settings.partners == "curious"
    streams = tuple(
        generator(population.settings.seed, name, 0) for name in ("matching", "learner")
    )
    rates = tuple(options.get(name, default) for name, default in rates.items())
    plain(q, partner_q, *population.network, iterations, curious, rates, streams)

    assert np.array_equal(population.minds.values, q)
    assert np.array_equal(population.reverse_lexicons(), q.argmax(axis=2))
    assert np.array_equal(population.lexicons(), q.argmax(axis=1))
    if curious:
        assert np.array_equal(population.preferences.values[:, : partner_q.shape[1]], partner_q)


@pytest.mark.parametrize("partners", ["random", "curious"])
def test_plain_numpy_reaches_the_same_states(partners):
    assert_same_states(play, 600, agents=6, concepts=5, partners=partners)


def test_tables_wider_than_a_block_agree_all_the_way_to_convergence():
    assert_same_states(play_compiled, 40_000, agents=10, concepts=70)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    agents=st.integers(5, 20),
    concepts=st.sampled_from([1, 2, 3, 8, 64]),
    graph=st.sampled_from(["complete", "scale-free", "small-world"]),
    rate=st.sampled_from([0.0, 1e-9, 0.002, 0.05, 0.25, 0.5, 0.7, 0.95, 1.0]) | st.floats(0, 1),
    partner_rate=st.floats(0, 1),
    inverse_temperature=st.floats(-100, 100),
    seed=st.integers(0, 9),
)
def test_any_settings_agree(**options):
    assert_same_states(play_compiled, 2_000, degree=4, attachments=2, **options)


@pytest.mark.parametrize("inverse_temperature", [-1e300, -1e5, 1e5])
def test_a_huge_inverse_temperature_is_greedy(inverse_temperature):
    population = Population(agents=12, concepts=3, inverse_temperature=inverse_temperature)
    for _ in range(200):
        policies = [population.partner_policy(agent) for agent in range(12)]
        before = population.preferences.values[:, :11].copy()
        population.step()
        chosen = population.preferences.values[:, :11] != before
        assert (np.array(policies)[chosen] > 1e-12).all()
    assert np.isfinite(population.preferences.weights).all()


def test_an_inverse_temperature_of_zero_is_random_matching():
    options = ({"inverse_temperature": 0}, {"partners": "random"})
    curious, random = (Population(agents=20, concepts=8, **each) for each in options)
    stops = np.arange(100, 2_000, 100)
    assert np.array_equal(curious.measure_at(stops), random.measure_at(stops))


def test_a_processor_without_extensions_gives_the_same_run():
    script = (
        "from naming_game.population import Population\n"
        "population = Population(agents=8, concepts=70)\n"
        "population.step(3000)\n"
        "print(population.minds.values.sum())"
    )
    generic = os.environ | {"NUMBA_CPU_NAME": "generic"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=generic, text=True)
    population = Population(agents=8, concepts=70)
    population.step(3000)
    assert float(printed) == population.minds.values.sum()
