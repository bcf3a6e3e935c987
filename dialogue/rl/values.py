"""Updates of estimated values. Plain arithmetic, so that Numba can compile it unchanged."""


def move_towards(value: float, target: float, rate: float) -> float:
    """Move an estimate by the share `rate` of its error: Leung et al. (2025), Eq. 1."""
    return value + rate * (target - value)
