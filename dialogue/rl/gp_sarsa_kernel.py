"""The compiled steps of GP-SARSA.

Each action has its own dictionary D, and a point x is seen through the features
φ(x) = L⁻¹ k(D, x), where L Lᵀ = k(D, D). Then Q(x) = φ(x)·w with w ~ N(0, I) before any data, and
a new member of the dictionary adds one feature and leaves the others as they were.

Shapes, with `room` the most points that one action's dictionary may hold:
    sizes: (actions,)
    members: (actions, room, inputs), divided by the length scales
    whitening: (actions, room, room), L⁻¹, lower triangular
    means, covariances: (actions, room) and (actions, room, room), the posterior over w
"""

import numpy as np
from numpy.typing import NDArray

from dialogue.rl.compiling import cached_njit

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@cached_njit(fastmath=True, inline="always")
def _dot(left: Floats, right: Floats, size: int) -> float:
    total = 0.0
    for i in range(size):
        total += left[i] * right[i]
    return total


@cached_njit(fastmath=True)
def _project(members: Floats, whitening: Floats, size: int, point: Floats, phi: Floats) -> None:
    for i in range(size):
        distance = 0.0
        for j in range(len(point)):
            distance += (members[i, j] - point[j]) ** 2
        phi[i] = np.exp(-0.5 * distance)
    for i in range(size - 1, -1, -1):
        phi[i] = _dot(whitening[i], phi, i + 1)


@cached_njit(fastmath=True)
def predict(
    sizes: Ints,
    members: Floats,
    whitening: Floats,
    means: Floats,
    covariances: Floats,
    actions: Ints,
    points: Floats,
    with_variance: bool,
) -> Floats:
    """(2, points): the posterior mean and variance, under a prior of variance 1."""
    found = np.zeros((2, len(actions)))
    phi = np.empty(means.shape[1])
    for n, action in enumerate(actions):
        size = sizes[action]
        _project(members[action], whitening[action], size, points[n], phi)
        found[0, n] = _dot(means[action], phi, size)
        if with_variance:
            variance = 1 - _dot(phi, phi, size)
            for i in range(size):
                row = covariances[action, i]
                variance += phi[i] * (2 * _dot(row, phi, i) + row[i] * phi[i])
            found[1, n] = max(variance, 0.0)
    return found


@cached_njit(fastmath=True)
def observe(
    sizes: Ints,
    members: Floats,
    whitening: Floats,
    means: Floats,
    covariances: Floats,
    actions: Ints,
    points: Floats,
    returns: Floats,
    noise_variances: Floats,
    novelty: float,
) -> None:
    """Condition on each return in turn. A negative action is skipped."""
    room = means.shape[1]
    phi, spread = np.empty(room), np.empty(room)
    for n, action in enumerate(actions):
        if action < 0:
            continue
        size, inverse, covariance = sizes[action], whitening[action], covariances[action]
        _project(members[action], inverse, size, points[n], phi)
        # Engel's test: how much of the point the dictionary cannot express.
        residual = 1 - _dot(phi, phi, size)
        if residual > novelty and size < room:
            root = np.sqrt(residual)
            for i in range(size):
                for j in range(i + 1):
                    inverse[size, j] -= phi[i] * inverse[i, j] / root
            for j in range(points.shape[1]):
                members[action, size, j] = points[n, j]
            inverse[size, size], covariance[size, size], phi[size] = 1 / root, 1.0, root
            size += 1
            sizes[action] = size
        for i in range(size):
            spread[i] = _dot(covariance[i], phi, size)
        precision = 1 / (noise_variances[n] + _dot(spread, phi, size))
        surprise = (returns[n] - _dot(means[action], phi, size)) * precision
        for i in range(size):
            means[action, i] += spread[i] * surprise
            row, step = covariance[i], spread[i] * precision
            for j in range(size):
                row[j] -= step * spread[j]
