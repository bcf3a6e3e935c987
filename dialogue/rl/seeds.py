"""Independent random streams from one seed, addressed by name and not by order of use."""

import hashlib

import numpy as np


def seed_sequence(seed: int, *path: int | str) -> np.random.SeedSequence:
    """Name a stream under `seed`, such as `seed_sequence(7, "graph", run)`."""
    if seed < 0:
        raise ValueError(f"a seed must be 0 or more, not {seed}")
    return np.random.SeedSequence(seed, spawn_key=tuple(_as_number(part) for part in path))


def generator(seed: int, *path: int | str) -> np.random.Generator:
    """Make the generator of the stream that `path` names under `seed`."""
    return np.random.default_rng(seed_sequence(seed, *path))


def derive_seed(seed: int, *path: int | str) -> int:
    """Give a 32-bit seed for that stream, for a library or a file that wants a plain number."""
    return int(seed_sequence(seed, *path).generate_state(1)[0])


def _as_number(part: int | str) -> int:
    if isinstance(part, str):
        # Python's own hash() of a string differs from one process to the next.
        return int.from_bytes(hashlib.sha256(part.encode()).digest()[:8])
    return part
