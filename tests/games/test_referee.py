from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.equipment import load_equipment
from games.errors import IllegalMoveError
from games.notation import read_move, write_move
from games.position import Move, Position
from games.referee import DRAW, Referee
from games.rulebook import Rulebook, Win, standard_games, standard_rulebook

LINES = [
    *([4 * row + column for column in range(4)] for row in range(4)),
    *([4 * row + column for row in range(4)] for column in range(4)),
    [0, 5, 10, 15],
    [3, 6, 9, 12],
]


def played(rules, moves):
    rules = standard_rulebook(rules) if isinstance(rules, str) else rules
    referee, position = Referee(rules), Position.start(rules.equipment)
    for text in moves.split():
        position = referee.play(position, read_move(position, text))
    return referee.verdict(position)


def house_rules(equipment, *wins):
    equipment = load_equipment(equipment)
    return Rulebook(
        "house",
        equipment,
        frozenset(Win(equipment.grid.mask(cells.split()), *rest) for cells, *rest in wins),
    )


class PlainQuarto:
    """Pieces are numbers whose four bits are their properties."""

    def __init__(self):
        self.board, self.left, self.held, self.player = [None] * 16, set(range(16)), None, 0
        self.result = None

    def moves(self):
        if self.held is None:
            return {(None, piece, None) for piece in self.left}
        return {(cell, None, None) for cell in range(16) if self.board[cell] is None}

    def play(self, cell, piece, _):
        if cell is None:
            self.left.remove(piece)
            self.held, self.player = piece, 1 - self.player
            return
        self.board[cell], self.held = self.held, None
        if None not in self.board:
            self.result = "draw"
        for line in LINES:
            pieces = [self.board[cell] for cell in line]
            if None not in pieces and any(
                len({p & bit for p in pieces}) == 1 for bit in (1, 2, 4, 8)
            ):
                self.result = self.player


class PlainGobblet:
    """Each cell is a list of (owner, size), with the visible piece last."""

    def __init__(self):
        self.board, self.player, self.result = [[] for _ in range(16)], 0, None
        self.stacks = [[[0, 1, 2, 3] for _ in range(3)] for _ in range(2)]
        self.seen = Counter()

    def count(self, line, owner):
        return sum(bool(self.board[cell]) and self.board[cell][-1][0] == owner for cell in line)

    def moves(self):
        me, moves = self.player, set()
        for cell, pile in enumerate(self.board):
            top = pile[-1][1] if pile else -1
            in_a_three = self.count([cell], 1 - me) and any(
                cell in line and self.count(line, 1 - me) == 3 for line in LINES
            )
            for stack in self.stacks[me]:
                if stack and stack[-1] > top and (not pile or in_a_three):
                    moves.add((cell, stack[-1], None))
            for source, other in enumerate(self.board):
                if other and other[-1][0] == me and other[-1][1] > top:
                    moves.add((cell, other[-1][1], source))
        return moves

    def play(self, cell, size, source):
        me, other = self.player, 1 - self.player
        if source is None:
            next(stack for stack in self.stacks[me] if stack[-1:] == [size]).pop()
        else:
            self.board[source].pop()
        self.board[cell].append((me, size))
        self.player = other
        self.seen[str(self.board), other] += 1
        if self.seen[str(self.board), other] == 3:
            self.result = "draw"
        for owner in (me, other):
            if any(self.count(line, owner) == 4 for line in LINES):
                self.result = owner


def result_of(verdict):
    return verdict and ("draw" if verdict.winner is None else verdict.winner)


@pytest.mark.parametrize(
    ("game", "plain", "games"), [("quarto", PlainQuarto, 500), ("gobblet", PlainGobblet, 80)]
)
def test_agrees_with_a_plain_second_implementation(game, plain, games):
    referee, rng, results = Referee(standard_rulebook(game)), Random(0), set()
    for _ in range(games):
        oracle, position = plain(), Position.start(referee.rulebook.equipment)
        while oracle.result is None:
            moves = referee.moves(position)
            assert (len(moves), set(moves)) == (len(oracle.moves()), oracle.moves())
            move = rng.choice(moves)
            # Taking moves back now and then makes positions repeat.
            earlier = position.previous and position.previous.last
            if earlier and earlier.source is not None and rng.random() < 0.6:
                back = Move(earlier.source, earlier.piece, earlier.cell)
                move = back if back in moves else move
            position = position.after(move)
            oracle.play(*move)
            assert position.player == oracle.player
            assert result_of(referee.verdict(position)) == oracle.result
        results.add(oracle.result)
    assert results == {0, 1, "draw"}


@pytest.mark.parametrize("game", ["connect-four", "tic-tac-toe"])
def test_agrees_with_openspiel_on_ten_thousand_games(game):
    pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is a development dependency")
    oracle = pyspiel.load_game(game.replace("-", "_"))
    referee, rng = Referee(standard_rulebook(game)), Random(0)
    actions = oracle.num_distinct_actions()
    for _ in range(10_000):
        state, position = oracle.new_initial_state(), Position.start(referee.rulebook.equipment)
        while moves := referee.moves(position):
            assert sorted(move.cell % actions for move in moves) == state.legal_actions()
            move = rng.choice(moves)
            position = position.after(move)
            state.apply_action(move.cell % actions)
        assert state.is_terminal()
        assert state.returns()[0] == {0: 1, 1: -1, None: 0}[referee.verdict(position).winner]


@pytest.mark.parametrize(
    ("game", "totals"),
    [
        ("tic-tac-toe", [9, 72, 504, 3024, 15120, 54720]),
        ("connect-four", [7, 49, 343, 2401]),
        ("quarto", [16, 16 * 16, 16 * 16 * 15]),
        # Then either of two reserve sizes, or the piece in play, goes to one of 14 cells.
        ("gobblet", [16, 16 * 15, 16 * 15 * 3 * 14]),
    ],
)
def test_perft(game, totals):
    referee = Referee(standard_rulebook(game))
    level = [Position.start(referee.rulebook.equipment)]
    for total in totals:
        level = [position.after(move) for position in level for move in referee.moves(position)]
        assert len(level) == total


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(standard_games()), st.integers(0, 2**32))
def test_listed_moves_apply_and_read_back_and_others_raise(game, seed):
    referee, rng = Referee(standard_rulebook(game)), Random(seed)
    equipment = referee.rulebook.equipment
    position = Position.start(equipment)
    while moves := referee.moves(position):
        if position.last and position.last not in moves:
            with pytest.raises(IllegalMoveError):
                referee.play(position, position.last)
        move = rng.choice(moves)
        assert read_move(position, write_move(equipment, move)) == move
        position = referee.play(position, move)
    rule = referee.verdict(position).rule
    assert rule is None or rule.holds(position.pieces())
    with pytest.raises(IllegalMoveError, match="over"):
        referee.play(position, Move(0))


def test_first_player_wins_on_a_diagonal():
    verdict = played("connect-four", "1 2 2 3 3 4 3 4 5 4 4")
    assert verdict.winner == 0
    assert load_equipment("connect-four").grid.names(verdict.rule.cells) == ["a1", "b2", "c3", "d4"]


def test_a_win_that_fills_the_board_is_not_a_draw():
    assert played("tic-tac-toe", "a1 b1 c1 a2 b2 c2 b3 a3 c3").winner == 0
    assert played("tic-tac-toe", "a1 b1 c1 b2 a2 c2 b3 a3 c3") == DRAW


def test_lifting_a_piece_uncovers_a_win_unless_it_lands_in_the_line():
    before = "4a4 4a1 4b4 3b1 3c3 2c1 a4-c1 1d1"
    assert played("gobblet", before) is None
    assert played("gobblet", before + " c1-d4").winner == 1
    assert played("gobblet", before + " c1-b1") is None


def test_threefold_repetition_draws():
    moves = "4a1 4d4" + " a1-a2 d4-d3 a2-a1 d3-d4" * 2
    assert played("gobblet", moves.rsplit(maxsplit=1)[0]) is None
    assert played("gobblet", moves) == DRAW


def test_only_the_named_value_counts():
    rules = house_rules("quarto", ("a1 b1", "height", "tall"))
    assert played(rules, "LSRO a1 DSQH b1") is None
    assert played(rules, "LTRO a1 DTQH b1").winner == 0


def test_a_losing_pattern_loses_unless_the_same_move_wins():
    rules = house_rules("tic-tac-toe", ("a1 b1", "color", None, "lose"), ("a1 b1 c1", "color"))
    assert played(rules, "a1 a3 b1").winner == 1
    assert played(rules, "a1 a3 c1 b3 b1").winner == 0
