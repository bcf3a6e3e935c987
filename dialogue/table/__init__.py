"""Playing a game against the agent, in a terminal."""
