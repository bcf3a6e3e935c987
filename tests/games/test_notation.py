import pytest

from games.analysis import read_game
from games.errors import AmbiguousMoveError, IllegalMoveError, UnreadableMoveError
from games.notation import read_move, write_move
from games.referee import Referee
from games.rulebook import standard_rulebook


def after(game, moves):
    return read_game(Referee(standard_rulebook(game)), moves)


@pytest.mark.parametrize(
    ("game", "moves", "texts", "meant"),
    [
        ("connect-four", "", ["1", "A", "a1", "column a", "I'll drop it in column 1."], "1"),
        ("quarto", "", ["dsqh", "HQSD", "a dark, short, square, hollow one"], "DSQH"),
        ("quarto", "LTRO", ["B2", "put it on b2", "ltro b2"], "b2"),
        ("gobblet", "", ["4 b2", "b2", "size 4 on b2"], "4b2"),
        ("gobblet", "4a1 4d4", ["a1 b2", "a1b2", "move a1 to b2", "a1->b2"], "a1-b2"),
    ],
)
def test_a_move_can_be_put_in_several_ways(game, moves, texts, meant):
    position = after(game, moves)
    assert {write_move(position.equipment, read_move(position, text)) for text in texts} == {meant}


@pytest.mark.parametrize("game", ["connect-four", "quarto", "gobblet"])
@pytest.mark.parametrize(
    "text", ["asdfgh", "I just won", "it's a win", "I lost", "9 in a row wins", "a1 b1 c1", "²", ""]
)
def test_talk_is_not_a_move(game, text):
    with pytest.raises(UnreadableMoveError):
        read_move(after(game, ""), text)


@pytest.mark.parametrize(
    ("game", "moves", "text", "cause"),
    [
        ("connect-four", "1 1 1 1 1 1", "1", "Column a is full"),
        ("connect-four", "", "8", "no such column"),
        ("connect-four", "", "c3", "falls to c1"),
        ("tic-tac-toe", "b2", "b2", "b2 is taken"),
        ("tic-tac-toe", "", "e9", "no cell 'e9'"),
        ("quarto", "LTRO a1", "LTRO", "No light tall round solid piece is left"),
        ("quarto", "", "a1", "pick a piece"),
        ("quarto", "LTRO", "dark b2", "piece to place is LTRO"),
        ("gobblet", "", "2 a1", "size 2 on top"),
        ("gobblet", "4a1", "a1 b1", "no piece on top at a1"),
        ("gobblet", "4a1 4b1", "a1 b1", "larger piece"),
        ("gobblet", "4a1 4b1 3c1", "4 c1", "one of three"),
    ],
)
def test_an_illegal_move_is_explained(game, moves, text, cause):
    with pytest.raises(IllegalMoveError, match=cause):
        read_move(after(game, moves), text)


def test_an_ambiguous_move_lists_what_it_could_mean():
    with pytest.raises(AmbiguousMoveError, match="LTRO, LTRH"):
        read_move(after("quarto", ""), "light tall round")
    with pytest.raises(AmbiguousMoveError, match="4b2, a1-b2, 3b2"):
        read_move(after("gobblet", "4a1 4d4"), "b2")
