"""Policies: what the agent asks next, and when it stops."""
