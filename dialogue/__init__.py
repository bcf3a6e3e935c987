"""The agent that learns a game by talking, and the `tutee` command."""
