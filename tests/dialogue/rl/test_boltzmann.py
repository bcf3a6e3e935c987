import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialogue.rl.boltzmann import boltzmann_choice, boltzmann_probabilities
from dialogue.rl.values import move_towards


def test_probabilities_follow_the_equation():
    weights = np.exp(-2 * np.array([0.0, 0.5, -1.0]))
    assert boltzmann_probabilities([0, 0.5, -1], -2) == pytest.approx(weights / weights.sum())


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.floats(-1e308, 1e308), st.booleans()), min_size=1, max_size=6),
    st.floats(allow_nan=False),
)
def test_any_temperature_gives_a_distribution_over_legal_actions(actions, inverse_temperature):
    values, legal = map(np.array, zip(*actions, strict=True))
    legal[0] = True
    chances = boltzmann_probabilities(values, inverse_temperature, legal)
    assert chances.sum() == pytest.approx(1)
    assert not chances[~legal].any()
    assert legal[boltzmann_choice(values, inverse_temperature, np.random.default_rng(0), legal)]


def test_an_infinite_inverse_temperature_shares_ties():
    assert boltzmann_probabilities([1, 2, 2], np.inf).tolist() == [0, 0.5, 0.5]


def test_an_illegal_action_may_have_no_value():
    assert boltzmann_probabilities([np.nan, 2], 1, [False, True]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("values", "legal", "cause"),
    [([1], [False], "no action"), ([np.nan], None, "finite"), ([1, 2], [True], "one flag")],
)
def test_impossible_choices_are_refused(values, legal, cause):
    with pytest.raises(ValueError, match=cause):
        boltzmann_probabilities(values, 1, legal)


def test_a_value_moves_by_a_share_of_its_error():
    assert move_towards(0.5, -1, 0.2) == pytest.approx(0.2)
