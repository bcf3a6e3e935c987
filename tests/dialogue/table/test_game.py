import io
from dataclasses import replace

import pytest

from dialogue.table.game import play
from dialogue.table.workshop import ask_equipment
from dialogue.terminal import Terminal
from games.errors import InputError
from games.rulebook import Rulebook, Win, standard_games, standard_rulebook

TIC_TAC_TOE = standard_rulebook("tic-tac-toe")
GRID = TIC_TAC_TOE.equipment.grid


def piped(*lines):
    out = io.StringIO()
    return Terminal(io.StringIO("".join(line + "\n" for line in lines)), out, out), out


def transcript(rules, *lines, **options):
    terminal, out = piped(*lines)
    play(rules, terminal, **options)
    return out.getvalue()


def only(*wins):
    return replace(TIC_TAC_TOE, wins=frozenset(wins))


class Corrector:
    """Takes a claimed win away, or makes the last cell win alone."""

    def __init__(self, rules):
        self.rules, self.heard = rules, []

    def hear(self, text, board, last_cell, claimed):
        self.heard.append((text, sorted(board), last_cell, claimed))
        if "w" not in text:
            return None
        wins = self.rules.wins ^ {claimed or Win(1 << last_cell, "color")}
        self.rules = Rulebook("corrected", self.rules.equipment, wins)
        return self.rules


@pytest.mark.parametrize("game", standard_games())
def test_each_game_is_played_to_its_end_and_the_result_explained(game):
    rules = standard_rulebook(game)
    cells = rules.equipment.grid.names(rules.equipment.grid.full)
    tries = {
        "quarto": [
            t
            for p, c in zip(rules.equipment.pieces, cells * 9, strict=False)
            for t in (" ".join(p.values()), c)
        ],
        "gobblet": [f"{size} {cell}" for cell in cells for size in "1234"],
    }.get(game, cells)
    text = transcript(rules, *tries * 4)
    assert "I win: " in text
    assert "and the rule is that pieces of the same" in text
    assert text == transcript(rules, *tries * 4)


def test_the_rules_are_told_and_the_chats_slash_commands_work():
    text = transcript(TIC_TAC_TOE, "/rules", "/help", "b2", "/undo", "/stop", "never read")
    for message in ("any row, column or diagonal of three", "Commands:", "Taken back"):
        assert message in text
    assert "never read" not in text


def test_bad_moves_get_different_messages_and_the_same_player_moves_again():
    text = transcript(standard_rulebook("quarto"), "[/oops]", "a1", "tall", "", "x" * 10**6)
    for message in ("can't read '[/oops]'", "time to pick", "could mean", "limit of 10,000"):
        assert message in text
    assert text.count("pick a piece for me> ") == 6
    assert "I play" not in text


def test_the_last_move_is_marked_and_can_be_taken_back():
    text = transcript(TIC_TAC_TOE, "undo", "b2", "take it back", "b2", level="easy")
    assert text.count("no move of yours") == 1
    assert text.count("[O]") == 2
    assert "is taken" not in text


def test_hints_levels_resigning_and_a_new_game():
    rules = only(Win(GRID.mask(["c3"]), "color"))
    text = transcript(rules, "hint", "level hard", "resign", "again", "no", "help")
    assert "You could play c3. That wins" in text
    assert "at the hard level. You are O" in text
    assert "I win: you resigned" in text
    assert "I win: c3 is light" in text
    assert "Commands" not in text
    with pytest.raises(InputError, match="Did you mean 'hard'"):
        transcript(rules, level="hrad")


def test_a_losing_pattern_is_explained():
    text = transcript(only(Win(1, "color", "light", "lose")), "a1")
    assert "I win: a1 is light, and the rule is that light pieces there lose." in text


def test_i_just_won_is_about_the_persons_move_and_takes_the_reply_back():
    teacher = Corrector(TIC_TAC_TOE)
    terminal, out = piped("b2", "hmm", "I just won")
    assert play(TIC_TAC_TOE, terminal, teacher=teacher) == teacher.rules
    assert teacher.heard[1] == ("I just won", [4], 4, None)
    assert "can't read 'hmm'" in out.getvalue()
    assert "You win: b2 is light" in out.getvalue()


def test_a_win_that_is_denied_lets_the_game_go_on():
    rules = only(Win(1, "color"))
    teacher = Corrector(rules)
    text = transcript(rules, "that's not a win", "b2", first=False, teacher=teacher, level="easy")
    assert teacher.heard == [("that's not a win", [0], 0, Win(1, "color"))]
    assert text.split("the game goes on")[1].count("I play") == 1


def test_questions_make_equipment():
    terminal, out = piped(
        *["Quarto", "My Game", "9x9", "3 rows and five columns", "maybe", "nope", "shared"],
        *["size", "Size: big or small", "colour red, big", "colour red, green, blue", ""],
        *["yes", "the other player"],
    )
    assert ask_equipment(terminal).as_dict() == {
        "name": "my-game",
        "columns": 5,
        "rows": 3,
        "gravity": False,
        "pieces": "shared",
        "picker": "opponent",
        "distinct": True,
        "properties": {"size": ["big", "small"], "color": ["red", "green", "blue"]},
    }
    for message in ("another name", "limit of 64", "yes or no", "two values", "used twice"):
        assert message in out.getvalue()


def test_questions_can_be_short_or_cancelled():
    equipment = ask_equipment(piped("drop", "8", "y", "their own")[0])
    assert (equipment.grid.size, equipment.gravity, equipment.owned) == (64, True, True)
    assert ask_equipment(piped("drop", "cancel")[0]) is None
    assert ask_equipment(piped("drop")[0]) is None
