"""Connect Four against OpenSpiel's C++ MCTS bot, at equal time a move.

Each opening of two to four random moves is played twice, once from each side. Finished games
are kept in the output folder, so a run that is stopped goes on where it was.

    python benchmarks/search_strength.py --out DIR
"""

import time
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

import pyspiel
import typer

from dialogue.rl.runs import run_jobs
from games.notation import read_move
from games.position import Position
from games.rulebook import standard_rulebook
from games.search.player import SearchPlayer

COLUMNS = 7


def openings(count: int, seed: int) -> list[tuple[int, ...]]:
    """Different openings, as columns from 0."""
    rng = Random(seed)
    found: dict[tuple[int, ...], None] = {}
    while len(found) < count:
        found[tuple(rng.choices(range(COLUMNS), k=rng.randint(2, 4)))] = None
    return list(found)


def play_game(config: dict[str, Any]) -> dict[str, Any]:
    """Our points from one game, which OpenSpiel referees, and each side's seconds a move."""
    game, rules = pyspiel.load_game("connect_four"), standard_rulebook("connect-four")
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(1, config["seed"]),
        uct_c=2,
        max_simulations=10**9,
        max_memory_mb=1000,
        solve=True,
        seed=config["seed"],
        verbose=False,
        max_wall_clock_time=config["seconds"],
    )
    player, rng = SearchPlayer(rules, seconds=config["seconds"]), Random(config["seed"])
    state, position = game.new_initial_state(), Position.start(rules.equipment)
    opening = list(config["opening"])
    seconds: dict[str, list[float]] = {"tutee": [], "mcts": []}
    while not state.is_terminal():
        began = time.perf_counter()
        if opening:
            column = opening.pop(0)
        elif state.current_player() == config["seat"]:
            cell = player.choose(position, rng).cell
            column = (cell or 0) % COLUMNS
            seconds["tutee"].append(time.perf_counter() - began)
        else:
            column = bot.step(state)
            seconds["mcts"].append(time.perf_counter() - began)
        state.apply_action(column)
        position = position.after(read_move(position, str(column + 1)))
    points = (state.returns()[config["seat"]] + 1) / 2
    return {"points": points, "moves": state.history(), **seconds}


def main(
    out: Path = typer.Option(...),  # noqa: B008
    games: int = 200,
    seconds: float = 0.2,
    seed: int = 0,
    jobs: int = 2,
) -> None:
    configs = [
        {"opening": opening, "seat": seat, "seconds": seconds, "seed": seed + 2 * number + seat}
        for number, opening in enumerate(openings(games // 2, seed))
        for seat in (0, 1)
    ]
    SearchPlayer(standard_rulebook("connect-four"))
    results = run_jobs(play_game, configs, out, workers=jobs, description="games")
    points = [result["points"] for result in results]
    print(
        f"{mean(points):.1%} of the points: {points.count(1)} wins, {points.count(0.5)} draws, "
        f"{points.count(0)} losses"
    )
    hopeless = sum(result["points"] == 0 and len(result["tutee"]) == 1 for result in results)
    print(f"{hopeless} of the losses came after one move of ours")
    for side in ("tutee", "mcts"):
        times = [move for result in results for move in result[side]]
        print(f"{side}: {mean(times):.3f} s a move, at most {max(times):.3f}")


if __name__ == "__main__":
    typer.run(main)
