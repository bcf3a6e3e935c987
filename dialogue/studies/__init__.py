"""Runs a study with people, and reports on it (Zare et al., section 9)."""
