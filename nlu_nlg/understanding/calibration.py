"""Fits the NLU's confidence to held-out replies, and measures how well it fits."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# Shares of the dev rows. Where no threshold keeps to both, the limit on asking wins.
_WRONG_YET_ACTED, _ASKED_AGAIN = 0.005, 0.08
_LOWEST_THRESHOLD = 0.6
_BINS = (0.0, 0.5, 0.7, 0.9, 0.97, 0.995, 1.0)


def fit_pooling(scores: Floats, truth: NDArray[np.int64]) -> tuple[float, float]:
    """The seq2seq's temperature (Guo et al., 2017) and the second opinion's weight.

    Args:
        scores: (2, replies, acts), the log probabilities by each.
    """

    def loss(weights: Floats) -> float:
        pooled = log_softmax(np.tensordot(weights, scores, 1), axis=1)
        return float(-pooled[np.arange(len(truth)), truth].mean())

    first, second = minimize(loss, [1.0, 0.0], bounds=[(0.2, 2), (0, 1)]).x
    return float(1 / first), float(second)


def choose_threshold(confidence: Floats, right: Flags) -> float:
    """The lowest confidence to act on that lets few enough errors through, or asks too often."""
    threshold = _LOWEST_THRESHOLD
    for candidate in np.arange(_LOWEST_THRESHOLD, 0.9951, 0.005).round(3):
        asked = np.mean(confidence < candidate)
        # Without a standard error to spare, half of all new samples would be over the limit.
        if asked + np.sqrt(asked * (1 - asked) / len(confidence)) > _ASKED_AGAIN:
            break
        threshold = float(candidate)
        if np.mean(~right & (confidence >= candidate)) <= _WRONG_YET_ACTED:
            break
    return threshold


def reliability(confidence: Floats, right: Flags) -> list[dict[str, float]]:
    """For each band of confidence that occurs: its rows, their mean confidence and accuracy."""
    bands = np.digitize(confidence, _BINS[1:-1])
    return [
        {
            "from": _BINS[band],
            "to": _BINS[band + 1],
            "rows": int(np.sum(bands == band)),
            "confidence": float(confidence[bands == band].mean()),
            "accuracy": float(right[bands == band].mean()),
        }
        for band in np.unique(bands).tolist()
    ]
