import numpy as np
import pytest

from naming_game import population as population_module
from naming_game.errors import InputError
from naming_game.experiment import set_up
from naming_game.population import Population

SMALL = {"agents": 10, "concepts": 4}


def test_a_small_population_agrees_and_shows_its_lexicon():
    population = Population(**SMALL)
    population.step(2_000)
    measures = population.measure()
    assert (measures["acc"], measures["dls"], measures["ace"]) == (1, 1, 1)
    header, line = population.show().splitlines()
    assert header.split() == ["agents", "w0", "w1", "w2", "w3"]
    assert line.split() == ["10", *(f"c{concept}" for concept in population.lexicons()[0])]


def test_the_size_of_the_steps_makes_no_difference(monkeypatch):
    stops = np.array([3, 4, 50, 51, 90])
    at_once = Population(**SMALL).measure_at(stops)
    monkeypatch.setattr(population_module, "GAMES_A_CALL", 70)
    assert np.array_equal(Population(**SMALL).measure_at(stops), at_once)


def test_runs_and_seeds_have_streams_of_their_own():
    populations = [Population(run=run, seed=seed, **SMALL) for run in (0, 1) for seed in (0, 1)]
    assert len({each.measure_at([30]).tobytes() for each in populations}) == 4


def test_a_size_that_cannot_fit_is_refused_with_its_need():
    with pytest.raises(InputError, match=r"need 7\d,\d{3}\.\d GB of memory"):
        Population(agents=100_000, concepts=8_000)


def test_the_estimate_of_memory_is_close():
    options = {"agents": 200, "concepts": 150, "rate": 0.1}  # a low rate needs the most
    population = Population(**options)
    parts = [*population.minds, *population.preferences, *population.network, *population._tally]
    used = sum(np.asarray(part).nbytes for part in parts)
    assert set_up(options).bytes_needed() == pytest.approx(used, rel=0.02)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"agnets": 3}, "did you mean 'agents'"),
        ({"agents": 1}, "agents cannot be 1"),
        ({"rate": 1.5}, "rate cannot be 1.5"),
        ({"partner_rate": -1}, "partner_rate cannot be -1"),
        ({"inverse_temperature": "nan"}, "finite"),
        ({"learner": "link"}, "did you mean 'links'"),
        ({"choose_topics": True}, "q cannot choose topics"),
        ({"iterations": 10**11}, "at most 1,000,000 measurements"),
        ({"structure_every": 150}, "multiple of measure_every"),
    ],
)
def test_bad_options_are_explained(options, cause):
    with pytest.raises(InputError, match=cause):
        Population(**options)
