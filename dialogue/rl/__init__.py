"""Reinforcement-learning parts shared by the dialogue policies and the naming game."""
