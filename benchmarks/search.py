"""The search's speed beside OpenSpiel's alpha-beta, its proofs, and what its estimate is worth.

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
    """Time both searches with an estimate at the horizon, and both with none.

    A level horizon is the best case for alpha-beta, as every first move cuts off, but it picks
    no move. Each of our searches starts with an empty table.
    """
    rules, game = standard_rulebook("connect-four"), pyspiel.load_game("connect_four")
    horizons = {True: centrality, False: lambda _: 0}
    ours, theirs = dict.fromkeys(horizons, 0.0), dict.fromkeys(horizons, 0.0)
    for _ in range(count):
        position = quiet_position(rules, rng.randint(0, 8), rng)
        state = game.new_initial_state()
        for moment in position.history():
            if moment.last:
                state.apply_action((moment.last.cell or 0) % rules.equipment.grid.columns)
        for estimates, estimate in horizons.items():
            search = Search(rules, table_bits=16, estimates=estimates)
            began = time.perf_counter()
            search.analyse(position, depth=depth)
            ours[estimates] += time.perf_counter() - began
            began = time.perf_counter()
            alpha_beta_search(game, state, estimate, depth, maximizing_player_id=0)
            theirs[estimates] += time.perf_counter() - began
    print(f"Connect Four to depth {depth}, {count} positions")
    for name, our, their in (
        ("Each with its estimate", ours[True], theirs[True]),
        ("Neither with an estimate", ours[False], theirs[False]),
        ("Only Tutee with an estimate", ours[True], theirs[False]),
    ):
        print(f"  {name}: {our:.4f} s against {their:.2f} s, {their / our:.0f} times as fast")


def value_of_estimate(game: str, games: int, rng: Random) -> None:
    """Play the search against itself without estimates, each opening from both sides."""
    rules, points = standard_rulebook(game), 0.0
    for _ in range(games // 2):
        opening = quiet_position(rules, 2, rng)
        for seat in (0, 1):
            searches = [Search(rules, 12, estimates=player == seat) for player in (0, 1)]
            position = opening
            while not (verdict := searches[0].referee.verdict(position)):
                found = searches[position.player].analyse(position, nodes=1_500, rng=rng)
                position = position.after(found.best)
            points += 0.5 if verdict.winner is None else verdict.winner == seat
    print(f"{game}, with the estimate against without: {points / games:.1%} of {games} games")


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
    value_of_estimate("quarto", 1_000, rng)


if __name__ == "__main__":
    typer.run(main)
