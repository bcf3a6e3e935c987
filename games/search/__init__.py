"""One alpha-beta search for every rulebook and equipment: bitboards under Numba."""
