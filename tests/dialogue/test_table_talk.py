"""What is said during a game, from the line typed to the lesson's rules."""

import io

import pytest

from dialogue.table.game import play
from dialogue.table_talk import TableTeacher
from dialogue.terminal import Terminal
from tests.dialogue.teaching import knows, start


def at_the_table(*lines):
    lesson, out = start("tic-tac-toe", "Win(row, column), Only()"), io.StringIO()
    terminal = Terminal(io.StringIO("".join(f"{line}\n" for line in lines)), out, out)
    teacher = TableTeacher(lesson, terminal, lambda: None)
    assert play(lesson.rulebook(), terminal, level="easy", teacher=teacher) == lesson.rulebook()
    return lesson, out.getvalue()


@pytest.mark.parametrize(("answer", "learned"), [("Affirm()", True), ("Negate()", False)])
def test_a_bare_place_may_be_a_move_so_it_asks(answer, learned):
    lesson, said = at_the_table("Win(corners)", answer)
    assert "Is that what you meant?" in said
    assert knows(lesson, "Win(corners)") is learned


@pytest.mark.parametrize("undo", ["undo", "Undo()"])
def test_undo_takes_back_a_correction_and_then_a_move(undo):
    lesson, said = at_the_table("b2", "Win(diagonal, length(3))", undo)
    assert not knows(lesson, "Win(diagonal)")
    assert "Taken back" not in said
    lesson, said = at_the_table("b2", "Win(diagonal, length(3))", undo, undo)
    assert knows(lesson, "Win(row, column)")
    assert "Taken back" in said


def test_undo_after_a_move_leaves_the_correction():
    lesson, said = at_the_table("Win(diagonal, length(3))", "b2", "undo")
    assert knows(lesson, "Win(diagonal)")
    assert "Taken back" in said


@pytest.mark.parametrize(("line", "goes_on"), [("Finish()", False), ("?Finish()", True)])
def test_one_may_leave_in_ones_own_words(line, goes_on):
    assert ("Commands:" in at_the_table(line, "help")[1]) is goes_on
