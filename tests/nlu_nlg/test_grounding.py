import pytest

from games.equipment import load_equipment
from games.errors import InputError
from games.rulebook import standard_rulebook
from nlu_nlg.mrl import parse
from nlu_nlg.mrl.grounding import Incomplete, stated_rulebook


def stated(mrl, game="gobblet"):
    return stated_rulebook(parse(mrl), load_equipment(game))


def cells(mrl, game="gobblet"):
    return {" ".join(win["cells"]) for win in stated(mrl, game).as_dict()["wins"]}


@pytest.mark.parametrize("game", ["quarto", "connect-four", "gobblet"])
def test_four_in_any_direction_is_each_standard_game(game):
    rules = stated("Win(row, column, diagonal, length(4), same(any))", game)
    assert rules.wins == standard_rulebook(game).wins


@pytest.mark.parametrize("pattern", ["cells(A1,B1,C1,D1)", "span(a1,d1)", "span(d1,a1)", "row(1)"])
def test_three_ways_to_name_the_bottom_row(pattern):
    assert cells(f"Win({pattern})") == {"a1 b1 c1 d1"}


@pytest.mark.parametrize(
    ("mrl", "game", "count"),
    [
        ("Win(line, length(4)), NoWin(row(1))", "connect-four", 65),
        ("Win(line, length(4)), NoWin(column(middle))", "connect-four", 66),
        ("Win(line, block, length(4))", "connect-four", 99),
        ("Win(line, length(3)), NoWin(span(a1,d4))", "gobblet", 22),
        ("Win(line), NoWin(touching(corners))", "gobblet", 4),
        ("Win(line), NoWin(cells(a1))", "gobblet", 7),
        ("Win(line, same(any)), NoWin(same(fill))", "quarto", 30),
        ("Win(row), Win(same(height))", "quarto", 4),
        ("Win(row, same(height)), Win(corners)", "quarto", 5),
        ("Win(block, within(half(top)))", "gobblet", 3),
        ("Win(cells(a1,b1,b2), anywhere, turned)", "gobblet", 36),
    ],
)
def test_how_many_wins_a_statement_means(mrl, game, count):
    assert len(stated(mrl, game).wins) == count


def test_the_narrower_claim_holds_in_either_order():
    assert cells("NoWin(diagonal), Win(rising)") == {"a1 b2 c3 d4"}
    assert cells("NoWin(rising), Win(diagonal)") == {"a4 b3 c2 d1"}


@pytest.mark.parametrize(
    "mrl", ["Win(row, only(tall))", "Win(row, same(height)), NoWin(all(short))"]
)
def test_only_one_value_counts(mrl):
    assert {(w.shared, w.value) for w in stated(mrl, "quarto").wins} == {("height", "tall")}


def test_one_value_wins_and_the_other_loses():
    wins = stated("Win(row, all(tall)), Lose(all(short))", "quarto").wins
    assert {(win.value, win.outcome) for win in wins} == {("tall", "win"), ("short", "lose")}


@pytest.mark.parametrize(
    ("mrl", "cause"),
    [
        ("Win(cells(a1,e9))", "e9"),
        ("Win(cells(a1,b1,a1))", "a1 is named twice"),
        ("Win(span(a1,c2))", "no straight line"),
        ("Win(row(7))", "4 rows"),
        ("Win(line, length(5))", "does not fit"),
        ("Win(row, same(height))", "height"),
    ],
)
def test_what_does_not_fit_the_equipment_is_named(mrl, cause):
    with pytest.raises(InputError, match=cause):
        stated(mrl)


def test_no_length_is_assumed_where_the_board_gives_none():
    with pytest.raises(Incomplete):
        stated("Win(row)", "connect-four")
