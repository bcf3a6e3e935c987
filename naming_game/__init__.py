"""How a population agrees on a vocabulary, after Leung, Turrini and Nowé (2025)."""
