import math
import os
import subprocess
import sys
from random import Random

import pytest

from games.analysis import read_game
from games.equipment import Equipment
from games.errors import InputError
from games.matches import play_match
from games.notation import read_move
from games.players import TwoPlyPlayer
from games.position import Position
from games.referee import Referee
from games.rulebook import Rulebook, Win, standard_games, standard_rulebook
from games.search.budget import Budget
from games.search.engine import Search
from games.search.forecast import Forecaster
from games.search.player import SearchPlayer

PROPERTIES = {"height": ["tall", "short"], "metal": ["gold", "silver", "tin"]}
EQUIPMENT = {
    "owned": {"columns": 4, "rows": 3},
    "dropped": {"columns": 4, "rows": 4, "gravity": True},
    "dropped on an odd board": {"columns": 3, "rows": 5, "gravity": True},
    "dropped on 64 cells": {"columns": 8, "rows": 8, "gravity": True},
    "64 cells": {"columns": 8, "rows": 8},
    "picked": {"columns": 3, "rows": 3, "properties": PROPERTIES, "picker": "opponent"},
    "shared": {"columns": 3, "rows": 2, "properties": PROPERTIES, "gravity": True},
    "endless": {"columns": 3, "rows": 3, "pieces": "shared"},
}


def random_rules(equipment, rng, wins=8):
    def condition():
        cells = sum(1 << cell for cell in rng.sample(range(equipment.grid.size), rng.randint(2, 4)))
        shared = rng.choice(list(equipment.properties))
        value = rng.choice(equipment.properties[shared]) if rng.random() < 0.2 else None
        return Win(cells, shared, value, "lose" if rng.random() < losses else "win")

    losses = rng.choice([0, 0.3])
    return Rulebook("random", equipment, frozenset(condition() for _ in range(wins)))


def random_position(referee, moves, rng):
    position = Position.start(referee.rulebook.equipment)
    for _ in range(moves):
        results = [p for p in map(position.after, position.moves()) if not referee.verdict(p)]
        position = rng.choice(results) if results else position
    return position


def minimax(referee, position, depth, known):
    """The value for player 0, by looking at everything."""
    if verdict := referee.verdict(position):
        return {0: 1, 1: -1, None: 0}[verdict.winner]
    key = (position.planes, position.layers, position.player, position.held, depth)
    if depth and key not in known:
        values = [minimax(referee, position.after(m), depth - 1, known) for m in position.moves()]
        known[key] = min(values) if position.player else max(values)
    return known.get(key, 0)


@pytest.mark.parametrize("kind", EQUIPMENT)
def test_proved_values_and_best_moves_match_exhaustive_minimax(kind):
    equipment, rng, values = Equipment.from_dict({"name": "x", **EQUIPMENT[kind]}), Random(0), set()
    for _ in range(30):
        search = Search(random_rules(equipment, rng), table_bits=8)
        left = 9 if equipment.gravity and equipment.owned else 6
        moves = equipment.grid.size - left if equipment.owned else rng.randint(2, 4)
        position = random_position(search.referee, moves, rng)
        if equipment.grid.size - position.occupied.bit_count() > 9:
            continue
        known, sign = {}, 1 - 2 * position.player
        value = minimax(search.referee, position, 99, known)
        # A node budget sends the search down its direct way to a proof, and none the slow way.
        for limits in ({"nodes": 600, "prove": True}, {}):
            analysis = search.analyse(position, **limits)
            if limits and analysis.value == "unknown":
                continue
            assert analysis.value == ["draw", "win", "loss"][sign * value]
            assert minimax(search.referee, position.after(analysis.best), 98, known) == value
        values.add(analysis.value)
    assert len(values) >= 2


def test_nested_pieces_match_minimax_to_the_same_depth():
    equipment = Equipment.from_dict({"name": "x", "columns": 3, "rows": 3, "sizes": 2, "stacks": 2})
    rng, values = Random(0), set()
    for _ in range(30):
        search = Search(random_rules(equipment, rng, wins=5), table_bits=8)
        position = random_position(search.referee, rng.randint(2, 12), rng)
        value = minimax(search.referee, position, 3, {}) * (1 - 2 * position.player)
        analysis = search.analyse(position, depth=3)
        assert analysis.value == ["unknown", "win", "loss"][value]
        values.add(analysis.value)
    assert values == {"unknown", "win", "loss"}


def test_connect_four_endings_match_minimax():
    search, rng = Search(standard_rulebook("connect-four"), table_bits=12), Random(1)
    for _ in range(25):
        position = Position.start(search.referee.rulebook.equipment)
        player = TwoPlyPlayer(search.referee.rulebook)
        while position.occupied.bit_count() < 32:
            position = position.after(player.choose(position, rng))
            if search.referee.verdict(position):
                position = position.history()[0]
        value = minimax(search.referee, position, 99, {})
        assert search.analyse(position).value == ["draw", "win", "loss"][value]


def test_tic_tac_toe_is_a_draw_and_a_short_search_claims_nothing():
    rules = standard_rulebook("tic-tac-toe")
    assert Search(rules).analyse(Position.start(rules.equipment)).value == "draw"
    for game in ("connect-four", "quarto", "gobblet"):
        rules = standard_rulebook(game)
        analysis = Search(rules).analyse(Position.start(rules.equipment), nodes=5000, prove=True)
        assert analysis.value == "unknown"
        assert analysis.nodes == pytest.approx(5000, abs=1)


def test_a_finished_game_and_an_empty_budget_are_refused():
    rules = standard_rulebook("tic-tac-toe")
    position = Position.start(rules.equipment)
    for limit in ("seconds", "nodes"):
        with pytest.raises(InputError, match=r"more than 0 .*, not 0"):
            Search(rules).analyse(position, **{limit: 0})
    for text in ["a1", "a2", "b1", "b2", "c1"]:
        position = position.after(read_move(position, text))
    with pytest.raises(InputError, match="over"):
        Search(rules).analyse(position)


@pytest.mark.parametrize(("side", "length"), [(5, 4), (8, 5)])
def test_plays_well_on_boards_that_it_was_not_written_for(side, length):
    equipment = Equipment.from_dict({"name": "x", "columns": side, "rows": side})
    grid = equipment.grid
    lines = [
        cells for shape in grid.orientations(2**length - 1) for cells in grid.placements(shape)
    ]
    rules = Rulebook("lines", equipment, frozenset(Win(cells, "color") for cells in lines))
    assert play_match(rules, rules, games=10).share >= 0.9


@pytest.mark.parametrize("game", standard_games())
def test_matches_repeat_and_reward_knowing_the_rules(game):
    truth = standard_rulebook(game)
    shared = next(iter(truth.equipment.properties))
    wrong = Rulebook("wrong", truth.equipment, frozenset({Win(0b11, shared)}))
    score = play_match(truth, truth, games=8, seed=3)
    assert score == play_match(truth, truth, games=8, seed=3)
    assert (sum(score), score.losses) == (8, 0)
    for agent in ("search", "two-ply"):
        assert play_match(wrong, truth, games=8, agent=agent).share < score.share


@pytest.mark.parametrize(
    ("game", "moves", "choices"),
    [
        ("tic-tac-toe", "a1 a2 b1 b2", ["c1"]),
        ("tic-tac-toe", "a1 b2 b1", ["c1"]),
        ("connect-four", "1 1 2 2 3", ["4"]),
        ("quarto", "LTRO a1 LTRH b1 LTQO c1", ["DSRO", "DSRH", "DSQO", "DSQH"]),
    ],
)
def test_two_ply_player_wins_or_blocks_and_breaks_ties_at_random(game, moves, choices):
    rules = standard_rulebook(game)
    position = Position.start(rules.equipment)
    for text in moves.split():
        position = Referee(rules).play(position, read_move(position, text))
    chosen = {TwoPlyPlayer(rules).choose(position, Random(seed)) for seed in range(40)}
    assert chosen == {read_move(position, text) for text in choices}


@pytest.mark.parametrize(("columns", "rows"), [(4, 4), (3, 5), (5, 3), (4, 5)])
def test_pairing_up_the_cells_never_changes_a_value(columns, rows):
    equipment = Equipment.from_dict(
        {"name": "x", "columns": columns, "rows": rows, "gravity": True}
    )
    rng = Random(2)
    for _ in range(60):
        rules = random_rules(equipment, rng, wins=rng.randint(3, 14))
        wins = frozenset(win._replace(outcome="win") for win in rules.wins)
        # A losing pattern that can never be made still switches the pairing argument off.
        never = Win(equipment.grid.full, "color", None, "lose")
        pairing, plain = (Search(Rulebook("x", equipment, w), 12) for w in (wins, wins | {never}))
        position = random_position(plain.referee, rng.randint(0, 6), rng)
        assert pairing.analyse(position).value == plain.analyse(position).value


def test_traps_never_give_up_a_draw_and_win_more_than_plain_best_moves():
    rules = standard_rulebook("tic-tac-toe")
    referee, opponent, wins = Referee(rules), TwoPlyPlayer(rules), {}
    for sets_traps in (False, True):
        players = [SearchPlayer(rules, nodes=50_000, sets_traps=sets_traps), opponent]
        winners = []
        for seed in range(30):
            position, rng = Position.start(rules.equipment), Random(seed)
            while not (verdict := referee.verdict(position)):
                position = position.after(players[position.player].choose(position, rng))
            winners.append(verdict.winner)
        assert 1 not in winners
        wins[sets_traps] = winners.count(0)
    assert wins[True] > wins[False]


@pytest.mark.parametrize(
    "kind", ["owned", "dropped on an odd board", "dropped on 64 cells", "64 cells"]
)
def test_forecasts_and_traps_keep_to_minimax_under_any_rules(kind):
    equipment, rng = Equipment.from_dict({"name": "x", **EQUIPMENT[kind]}), Random(3)
    values = set()
    for _ in range(25):
        rules = random_rules(equipment, rng, wins=4)
        referee = Referee(rules)
        position = random_position(referee, equipment.grid.size - 5, rng)
        if equipment.grid.size - position.occupied.bit_count() > 6:
            continue
        known, sign = {}, 1 - 2 * position.player
        value = minimax(referee, position, 99, known)
        values.add(sign * value)
        replies = Forecaster(rules).replies(position, Budget(math.inf, math.inf), rng)
        assert (not replies) == (sign * value == 1)
        if replies:
            assert sum(reply.chance for reply in replies) == pytest.approx(1)
            likeliest = max(replies, key=lambda reply: reply.chance).move
            assert minimax(referee, position.after(likeliest), 98, known) == value
        move = SearchPlayer(rules, nodes=20_000, table_bits=8).choose(position, rng)
        assert minimax(referee, position.after(move), 98, known) == value
    assert 0 in values


@pytest.mark.parametrize("nodes", [1, 300, 30_000])
def test_a_player_that_sets_traps_blocks_and_repeats_on_any_budget(nodes):
    rules = standard_rulebook("connect-four")
    for line, choices in (("1 4 2 4 7 4", ["4"]), ("1 4 4 4", list("1234567"))):
        position = read_game(Referee(rules), line)
        moves = {SearchPlayer(rules, nodes=nodes).choose(position, Random(0)) for _ in range(2)}
        assert len(moves) == 1
        assert moves <= {read_move(position, text) for text in choices}


def test_shared_pieces_count_the_safe_ones_that_are_left():
    rules = standard_rulebook("quarto")
    # Three light pieces in a row: of the eight dark ones, one is placed and seven are safe.
    position = read_game(Referee(rules), "LTRO a1 LSQO b1 LTQH c1 DSRH")
    assert Search(rules).analyse(position, depth=1).score > 0
    assert Search(rules, estimates=False).analyse(position, depth=1).score == 0


def test_the_search_compiles_for_any_processor_and_without_a_cache():
    script = (
        "from games.position import Position\n"
        "from games.rulebook import standard_rulebook\n"
        "from games.search.compiling import can_cache\n"
        "from games.search.engine import Search\n"
        "rules = standard_rulebook('connect-four')\n"
        "print(can_cache(), Search(rules).analyse(Position.start(rules.equipment), depth=11).nodes)"
    )
    # This locator finds a place only for code that was typed into IPython.
    nowhere = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | nowhere)
    rules = standard_rulebook("connect-four")
    nodes = Search(rules).analyse(Position.start(rules.equipment), depth=11).nodes
    assert printed.split() == [b"False", b"%d" % nodes]
