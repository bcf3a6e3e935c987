"""The search's speed beside OpenSpiel's alpha-beta, and how often it proves a value in a second.

python benchmarks/search.py
"""

import time
from random import Random

import pyspiel
import typer
from open_spiel.python.algorithms.minimax import alpha_beta_search

from games.position import Position
from games.referee import Referee
from games.rulebook import Rulebook, standard_rulebook
from games.search.engine import Search


def quiet_position(rules: Rulebook, pieces: int, rng: Random) -> Position:
    """A position after random moves, none of which won or let the next move win."""
    referee = Referee(rules)

    def is_quiet(position: Position) -> bool:
        replies = map(position.after, position.moves())
        return not referee.verdict(position) and not any(map(referee.verdict, replies))

    position = start = Position.start(rules.equipment)
    while position.occupied.bit_count() < pieces:
        options = [result for result in map(position.after, position.moves()) if is_quiet(result)]
        position = rng.choice(options) if options else start
    return position


def centrality(state: pyspiel.State) -> float:
    """About the cheapest useful estimate of Connect Four: whose pieces are nearer the middle."""
    return sum((-1) ** turn * -abs(column - 3) for turn, column in enumerate(state.history())) / 200


def compare_speed(depth: int, count: int, rng: Random) -> None:
    rules, game = standard_rulebook("connect-four"), pyspiel.load_game("connect_four")
    # A constant is the best case for alpha-beta, as every first move cuts off, but picks no move.
    estimates = {"a simple estimate": centrality, "no estimate": lambda _: 0}
    ours, theirs = 0.0, dict.fromkeys(estimates, 0.0)
    for _ in range(count):
        position = quiet_position(rules, rng.randint(0, 8), rng)
        state = game.new_initial_state()
        for moment in position.history():
            if moment.last:
                state.apply_action((moment.last.cell or 0) % rules.equipment.grid.columns)
        search = Search(rules, table_bits=16)
        began = time.perf_counter()
        search.analyse(position, depth=depth)
        ours += time.perf_counter() - began
        for name, estimate in estimates.items():
            began = time.perf_counter()
            alpha_beta_search(game, state, estimate, depth, maximizing_player_id=0)
            theirs[name] += time.perf_counter() - began
    print(f"Connect Four to depth {depth}, {count} positions: Tutee {ours:.3f} s")
    for name, seconds in theirs.items():
        print(f"  OpenSpiel with {name}: {seconds:.2f} s, {seconds / ours:.0f} times as long")


def prove_values(game: str, pieces: int, count: int, rng: Random) -> None:
    rules, times, proved = standard_rulebook(game), [], 0
    for _ in range(count):
        position, search = quiet_position(rules, pieces, rng), Search(rules)
        began = time.perf_counter()
        proved += search.analyse(position, seconds=1, prove=True).value != "unknown"
        times.append(time.perf_counter() - began)
    print(
        f"{game} with {pieces} pieces: {proved} of {count} proved in a second "
        f"(mean {sum(times) / count:.3f} s, slowest {max(times):.3f} s)"
    )


def main(depth: int = 8, positions: int = 300, seed: int = 0) -> None:
    rng = Random(seed)
    compare_speed(depth, 10, rng)
    prove_values("connect-four", 16, positions, rng)
    prove_values("quarto", 8, positions, rng)


if __name__ == "__main__":
    typer.run(main)
