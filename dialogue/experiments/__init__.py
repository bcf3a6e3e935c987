"""Comparisons of parts, and the figures and tables of Zare et al. (2020)."""
