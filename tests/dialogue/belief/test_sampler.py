import numpy as np
import pytest

from dialogue.belief import priors
from dialogue.belief.arrays import members
from dialogue.belief.sampler import Field, Sampler
from dialogue.belief.shapes import expand, shape_of, space_of
from games.grid import Grid

GRID = Grid(3, 3)
SHAPES = tuple(shape_of(GRID, GRID.mask(cells.split())) for cells in ("a1 b1 c1", "a1 a2 b1"))
DRAWS = 40_000


def sampler(properties, slots, families):
    game = np.log(priors.STYLES)[:, None, None, None]
    shapes = [expand(GRID, shape, properties) for shape in SHAPES]
    return Sampler(shapes, Field(slots[:, None], families[:, None], game), properties)


@pytest.mark.parametrize("properties", [1, 2])
def test_sums_and_draws_match_reweighted_draws_from_the_prior(properties):
    rng, space = np.random.default_rng(1), space_of(GRID, SHAPES, properties)
    slots = rng.normal(0, 0.3, (len(space.cells), 1 << properties)) * space.real[:, None]
    families = np.zeros((space.families, 1 << properties))
    prior = sampler(properties, 0 * slots, families)
    posterior = sampler(properties, slots, families)

    sets = prior.draw(DRAWS, rng)[0]
    weights = np.exp(slots[np.arange(len(slots)), sets].sum(axis=1))
    expected = np.tensordot(weights / weights.sum(), members(properties)[sets], 1)
    found = members(properties)[posterior.draw(DRAWS, rng)[0]].mean(axis=0)

    assert posterior.log_mass - prior.log_mass == pytest.approx(np.log(weights.mean()), abs=0.03)
    assert found == pytest.approx(expected, abs=0.03)
    assert not sets[:, ~space.real].any()


def test_evidence_can_single_out_any_rulebook():
    rng, space = np.random.default_rng(2), space_of(GRID, SHAPES, 2)
    wanted = rng.integers(4, size=len(space.cells)) * space.real
    slots = -12.0 * (np.arange(4) != wanted[:, None]) * space.real[:, None]
    sets = sampler(2, slots, np.zeros((space.families, 4))).draw(50, rng)[0]
    assert (sets == wanted).all(axis=1).mean() > 0.9
