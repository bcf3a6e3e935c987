"""Lets `python -m naming_game` stand for `naming-game`."""

from naming_game.cli import main

if __name__ == "__main__":
    main()
