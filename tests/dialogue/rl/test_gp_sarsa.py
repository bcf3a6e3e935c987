import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel

from dialogue.rl.compiling import cached_njit
from dialogue.rl.gp_sarsa import NO_ACTION, GPSarsa, Settings

DENSE = Settings((0.4, 0.7), signal=2.0, noise=0.5, discount=0.9, novelty=0.0)


def episodes(seed, count=8, actions=2):
    rng = np.random.default_rng(seed)
    for length in rng.integers(1, 7, count):
        yield rng.integers(actions, size=length), rng.random((length, 2)), rng.normal(size=length)


def learned(data, settings=DENSE):
    learner = GPSarsa(2, settings)
    for episode in data:
        learner.update(*episode)
    return learner


def reference(data, action, noise_variance=0.25):
    rows = [
        (point, sum(0.9**k * reward for k, reward in enumerate(rewards[step:])))
        for actions, points, rewards in data
        for step, point in enumerate(points)
        if actions[step] == action
    ]
    kernel = ConstantKernel(4.0) * RBF([0.4, 0.7])
    process = GaussianProcessRegressor(kernel, alpha=noise_variance, optimizer=None)
    return process.fit(*map(np.array, zip(*rows, strict=True)))


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 1000))
def test_without_sparsification_it_is_scikit_learns_process_on_the_returns(seed):
    data, probes = list(episodes(seed)), np.random.default_rng(seed).random((20, 2))
    learner = learned(data)
    for action in (0, 1):
        expected = reference(data, action).predict(probes, return_std=True)
        np.testing.assert_allclose(learner.posterior([action] * 20, probes), expected, atol=1e-5)


def test_forgetting_is_the_same_as_noisier_returns():
    data, probes = list(episodes(1)), np.random.default_rng(1).random((20, 2))
    learner = learned(data)
    learner.forget(0.25)
    expected = reference(data, 0, noise_variance=1.0).predict(probes, return_std=True)
    np.testing.assert_allclose(learner.posterior([0] * 20, probes), expected, atol=1e-5)


def test_a_cut_off_episode_bootstraps_and_one_that_ends_does_not():
    here, there = [0.0, 0.0], [9.0, 9.0]
    cut, ended = GPSarsa(1, DENSE), GPSarsa(1, DENSE)
    for _ in range(200):
        for learner, following in ((cut, (0, there)), (ended, None)):
            learner.update([0], [there], [10.0])
            learner.update([0], [here], [1.0], following)
    assert cut.mean([0], [here])[0] == pytest.approx(1 + 0.9 * 10, abs=0.1)
    assert ended.mean([0], [here])[0] == pytest.approx(1, abs=0.1)


def test_a_step_of_no_action_passes_its_reward_back():
    learner = GPSarsa(1, DENSE)
    for _ in range(100):
        learner.update([0, NO_ACTION], [[0, 0], [1, 1]], [0.0, 5.0])
    assert len(learner) == 1
    assert learner.mean([0], [[0, 0]])[0] == pytest.approx(4.5, abs=0.01)


def test_the_sparse_dictionary_is_small_and_close():
    data, probes = list(episodes(2, count=30)), np.random.default_rng(2).random((20, 2))
    sparse = learned(data, Settings((0.4, 0.7), 2.0, 0.5, 0.9, novelty=0.001))
    assert len(sparse) < sum(len(rewards) for *_, rewards in data) / 2
    np.testing.assert_allclose(
        sparse.mean([0] * 20, probes), reference(data, 0).predict(probes), atol=0.25
    )


def test_an_install_with_nowhere_to_cache_still_compiles(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])
    assert cached_njit()(lambda: 1)() == 1


def test_the_dictionary_never_outgrows_its_room():
    assert len(learned(episodes(3, count=50), Settings((0.05, 0.05), room=7))) == 14


def test_frozen_values_and_restored_arrays_give_the_same_means():
    learner = learned(episodes(4), Settings((0.4, 0.7)))
    actions, probes = [0, 1] * 5, np.random.default_rng(4).random((10, 2))
    copy = GPSarsa(2, learner.settings)
    copy.restore(learner.arrays())
    expected = learner.mean(actions, probes)
    np.testing.assert_allclose(learner.values().mean(actions, probes), expected, atol=1e-9)
    np.testing.assert_array_equal(copy.mean(actions, probes), expected)
    with pytest.raises(ValueError, match="other settings"):
        GPSarsa(3, learner.settings).restore(learner.arrays())


def test_drawing_values_finds_the_best_action_in_each_state():
    rng, learner = np.random.default_rng(0), GPSarsa(2, Settings((0.3,), noise=0.2))
    for state in rng.random(300):
        action = int(learner.sample([0, 1], [[state]] * 2, rng).argmax())
        learner.update([action], [[state]], [state if action else 1 - state])
    assert [learner.mean([0, 1], [[state]] * 2).argmax() for state in (0.2, 0.8)] == [0, 1]


@pytest.mark.parametrize(
    "episode",
    [([2], [[0, 0]], [0]), ([0], [[0]], [0]), ([0], [[0, 0]], [np.nan]), ([0], [[0, 0]], [0, 1])],
)
def test_a_malformed_episode_is_refused(episode):
    with pytest.raises(ValueError):
        GPSarsa(2, DENSE).update(*episode)
