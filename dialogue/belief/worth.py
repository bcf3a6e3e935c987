"""What the answer to a question is expected to teach."""

from typing import NamedTuple

import numpy as np

from dialogue.belief.arrays import Flags, Floats, draw, draw_evenly
from dialogue.belief.posterior import Posterior
from dialogue.belief.tally import REPEAT, WRONG_ANSWER, WRONG_ITEM
from dialogue.belief.teacher import INFORMATIVENESS

_IMAGINED_LISTS = 32
_MOST_ANSWERS = 64
_SETTLED = 0.004
_MOST_PAIRS = 192


class Worth(NamedTuple):
    """Expected gains.

    Attributes:
        information: Between the answer and the rulebook, in nats.
        f1: The fall in the squared error of the marginals, for each win of the game.
        exactness: The rise in the probability of the likeliest rulebook.
    """

    information: float
    f1: float
    exactness: float

    @property
    def overall(self) -> float:
        """One number, by which questions of a kind are ranked."""
        return self.f1 + 0.02 * self.information + 0.1 * self.exactness


class Appraiser:
    """Values questions against one posterior, by how each answer would reweigh its samples."""

    def __init__(self, posterior: Posterior, rng: np.random.Generator) -> None:
        self.posterior, self.rng = posterior, rng
        self.weights = weights = posterior.weights.astype(np.float32) + np.float32(1e-20)
        marginals = posterior.marginals
        self.variances: Floats = marginals * (1 - marginals)
        doubtful = (self.variances > _SETTLED).nonzero()[0]
        # Among very many doubtful pairs, an even spread stands for them all.
        stride = -(-len(doubtful) // _MOST_PAIRS) or 1
        doubtful = doubtful[::stride]
        columns = np.column_stack([posterior.wins[:, doubtful], np.sqrt(posterior.unseen / stride)])
        columns = columns.astype(np.float32)
        self._centred = columns - weights @ columns
        self._scale = stride / max(float(weights @ posterior.sizes), 1.0)

    def _worth(self, joint: Floats, chance: float = 1.0) -> Worth:
        """`joint` is (answer, sample) probabilities, and an answer comes with `chance`."""
        answers = joint.sum(axis=1)
        likely = answers > 1e-6
        small, answers = joint[likely].astype(np.float32), answers[likely].astype(np.float32)
        ratios = small / (answers[:, None] * self.weights) + np.float32(1e-12)
        moves = small @ self._centred
        return Worth(
            chance * max(float(np.vdot(small, np.log(ratios))), 0.0),
            chance * self._scale * float((moves * moves).sum(axis=1) @ (1 / answers)),
            chance * max(float(small.max(axis=1, initial=0).sum() - self.weights.max()), 0.0),
        )

    def yes_or_no(self, wins: Flags) -> list[Worth]:
        """The worth of asking about each board, given (sample, board) whether it wins."""
        yes = (
            np.where(wins.T, np.float32(1 - WRONG_ANSWER), np.float32(WRONG_ANSWER)) * self.weights
        )
        chance = yes.sum(axis=1)
        moves = yes @ self._centred
        gains = [
            entropy(chance) - entropy(np.array(WRONG_ANSWER)),
            self._scale * (moves * moves).sum(axis=1) / (chance * (1 - chance)),
            yes.max(axis=1) + (self.weights - yes).max(axis=1) - self.weights.max(),
        ]
        answered = (np.array(gains).T.clip(min=0) * self.posterior.informativeness).tolist()
        return [Worth(*row) for row in answered]

    def listing(self, wins: Flags) -> Worth:
        """The worth of an open question, given (sample, item) whether each belongs in the list."""
        posterior = self.posterior
        truths = draw_evenly(posterior.weights, _IMAGINED_LISTS, self.rng)
        x = INFORMATIVENESS[draw(posterior.levels[truths], self.rng), None]
        named = wins[truths] & (self.rng.random((len(truths), wins.shape[1])) < x)
        logs = np.where(named, -np.log(WRONG_ITEM), np.log(1 - x)) @ wins.T
        joint = np.exp(logs - logs.max(axis=1, keepdims=True)) * self.weights
        return self._worth(joint / (joint.sum(axis=1, keepdims=True) * len(truths)))

    def _one_of(self, answers: Floats, chance: float = 1.0) -> Worth:
        """The teacher picks one answer, in proportion to the (sample, answer) weights."""
        scaled = self.weights / (answers.sum(axis=1) + np.float32(1e-9))
        chances = scaled @ answers
        picked = np.flatnonzero(chances > 1e-6)
        stands_for = np.ones(len(picked))
        if len(picked) > _MOST_ANSWERS:
            drawn = draw_evenly(chances.astype(np.float64), _MOST_ANSWERS, self.rng)
            picked, counts = np.unique(drawn, return_counts=True)
            stands_for = counts / (_MOST_ANSWERS * chances[picked])
        return self._worth(answers[:, picked].T * scaled * stands_for[:, None], chance)

    def demonstration(self) -> Worth:
        """The answer is any win, and most likely one that has not been shown."""
        posterior, tally = self.posterior, self.posterior.tally
        freshness = np.ones((len(posterior.space.cells), tally.held.shape[1]), np.float32)
        for slot, properties in tally.needs:
            if tally.shown[slot].any():
                freshness[slot] *= 1 - (1 - REPEAT / 2) * self._share(slot, properties)
        unseen = posterior.unseen.astype(np.float32)
        answers = np.column_stack([posterior.wins * freshness.ravel(), unseen])
        if posterior.in_order and posterior.in_order[0].tally is tally:
            answers[posterior.orderly] = self._next_in_order(answers[posterior.orderly])
        return self._one_of(answers)

    def _share(self, slot: int, properties: int) -> Floats:
        """The chance that each property was the one by which a demonstration won."""
        held = self.posterior.tally.held[properties]
        chances = self.posterior.marginals.reshape(-1, len(held))[slot] * held
        share: Floats = chances / (chances.sum() + 1e-9)
        return share

    def _next_in_order(self, chances: Floats) -> Floats:
        """For each sample, the one win that an orderly teacher would show next."""
        teacher = self.posterior.in_order[0]
        names = len(teacher.names)
        last = teacher.ranks[teacher.tally.sightings[-1].witnesses[0].slot]
        later = (teacher.ranks - last) % len(teacher.ranks)
        order = np.argsort((later[:, None] * names + np.argsort(np.argsort(teacher.names))).ravel())
        ahead = chances[:, order] > 0
        repeats = sum(
            teacher.ranks[one.witnesses[0].slot] == last for one in teacher.tally.sightings
        )
        skipped = np.minimum(repeats, ahead[:, :names].sum(axis=1, keepdims=True))
        following = np.zeros_like(chances)
        following[
            np.arange(len(chances)), order[(ahead.cumsum(axis=1) > skipped).argmax(axis=1)]
        ] = 1
        return following

    def read_back(self, guess: Flags) -> Worth:
        """The answer is yes, or any one of the differences from the (pair,) guess."""
        posterior = self.posterior
        differs = posterior.wins != guess
        agrees = ~differs.any(axis=1) & (posterior.unseen == 0)
        answers = np.column_stack([differs, posterior.unseen.astype(np.float32), agrees])
        return self._one_of(answers, posterior.informativeness)


def entropy(chance: Floats) -> Floats:
    """Of a yes or no, in nats."""
    chance = chance.clip(1e-6, 1 - 1e-6)
    nats: Floats = -chance * np.log(chance) - (1 - chance) * np.log(1 - chance)
    return nats
