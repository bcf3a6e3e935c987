"""Collects translations, ratings and labels from people (Zare et al., section 8)."""
