"""Time GP-SARSA against a textbook NumPy one, and over a long training.

Run: python benchmarks/gp_sarsa.py
"""

import argparse
from time import process_time

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from dialogue.rl.gp_sarsa import GPSarsa, Settings

Floats = NDArray[np.float64]

ACTIONS, INPUTS, TURNS, DICTIONARY = 8, 9, 10, 500
SETTINGS = Settings((0.5,) * INPUTS, discount=0.95, room=-(-DICTIONARY // ACTIONS))
EVERY_ACTION = np.arange(ACTIONS)


class Textbook:
    """The episodic algorithm of Gašić and Young (2014), over one dictionary for all actions.

    The kernel is vectorised. Its dictionary is given, so it is spared the cost of growing one.
    """

    def __init__(self, actions: NDArray[np.int64], members: Floats) -> None:
        self.actions, self.members = actions, members
        gram = np.array([self.kernel(*member) for member in zip(actions, members, strict=True)])
        self.inverse = np.linalg.inv(gram)
        self.mu, self.big_c = np.zeros(len(gram)), np.zeros_like(gram)

    def kernel(self, action: int, point: Floats) -> Floats:
        gaps = (self.members - point) / SETTINGS.lengths
        likeness: Floats = np.exp(-0.5 * (gaps * gaps).sum(axis=1)) * (self.actions == action)
        return likeness

    def posterior(self, action: int, point: Floats) -> tuple[float, float]:
        k = self.kernel(action, point)
        return k @ self.mu, np.sqrt(max(1 - k @ self.big_c @ k, 0))

    def choose(self, points: Floats, rng: np.random.Generator) -> int:
        return int(np.argmax([rng.normal(*self.posterior(a, p)) for a, p in enumerate(points)]))

    def update(self, actions: list[int], points: list[Floats], rewards: list[float]) -> None:
        gamma, noise = SETTINGS.discount, SETTINGS.noise**2
        c, d, precision = np.zeros_like(self.mu), 0.0, 0.0
        k = self.kernel(actions[0], points[0])
        g = self.inverse @ k
        for step, reward in enumerate(rewards, start=1):
            ends = step == len(rewards)
            k_next = np.zeros_like(k) if ends else self.kernel(actions[step], points[step])
            g_next = self.inverse @ k_next
            h, delta, carry = g - gamma * g_next, k - gamma * k_next, gamma * noise * precision
            d = carry * d + reward - delta @ self.mu
            c_next = carry * c + h - self.big_c @ delta
            own = noise if ends else (1 + gamma**2) * noise
            precision = 1 / (own + delta @ (c_next + carry * c) - carry * gamma * noise)
            self.mu += c_next * precision * d
            self.big_c += np.outer(c_next * precision, c_next)
            c, k, g = c_next, k_next, g_next


class Ours:
    def __init__(self) -> None:
        self.learner = GPSarsa(ACTIONS, SETTINGS)
        self.update = self.learner.update

    def choose(self, points: Floats, rng: np.random.Generator) -> int:
        return int(self.learner.sample(EVERY_ACTION, points, rng).argmax())


def per_turn(learner: Ours | Textbook, dialogues: int, seed: int) -> tuple[float, float]:
    """The microseconds that a turn's choice takes, and its share of the update."""
    rng, choosing, updating = np.random.default_rng(seed), 0.0, 0.0
    for _ in range(dialogues):
        offers, rewards = rng.random((TURNS, ACTIONS, INPUTS)), rng.normal(size=TURNS).tolist()
        start = process_time()
        actions = [learner.choose(points, rng) for points in offers]
        chosen = process_time()
        learner.update(actions, [p[a] for p, a in zip(offers, actions, strict=True)], rewards)
        choosing, updating = choosing + chosen - start, updating + process_time() - chosen
    return choosing / dialogues / TURNS * 1e6, updating / dialogues / TURNS * 1e6


def filled() -> tuple[Ours, Textbook, float]:
    """Both with the same full dictionary and data, and how far apart their values then are."""
    rng, ours = np.random.default_rng(0), Ours()
    actions = np.repeat(EVERY_ACTION, SETTINGS.room)
    members = rng.random((len(actions), INPUTS))
    textbook = Textbook(actions, members)
    for episode in np.array_split(rng.permutation(len(actions)), len(actions) // TURNS):
        steps = actions[episode].tolist(), list(members[episode]), rng.random(len(episode)).tolist()
        ours.update(*steps)
        textbook.update(*steps)
    probes = rng.random((ACTIONS, INPUTS))
    theirs = np.array([textbook.posterior(*probe) for probe in enumerate(probes)]).T
    return ours, textbook, np.abs(theirs - ours.learner.posterior(EVERY_ACTION, probes)).max()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dialogues", type=int, default=10_000)
    tenth = max(parser.parse_args().dialogues // 10, 1)
    ours, textbook, gap = filled()
    print(f"{len(ours.learner)} points, {ACTIONS} actions; the posteriors differ by {gap:.0e}")
    per_turn(ours, 1, 0)  # compiles
    times = np.array([per_turn(textbook, 100, 1), per_turn(ours, 1000, 1)])
    for name, (slow, fast) in zip(
        ("choice", "update", "both"), [*times.T, times.sum(axis=1)], strict=True
    ):
        print(f"{name:6} textbook {slow:7.1f} µs  ours {fast:5.1f} µs  {slow / fast:5.1f}×")
    fresh = Ours()
    costs = [sum(per_turn(fresh, tenth, seed)) for seed in range(10)]
    print(f"µs a turn in each {tenth:,} dialogues:", *(f"{cost:.1f}" for cost in costs))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
