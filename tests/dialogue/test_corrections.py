"""How a lesson takes a reply that goes against what it has learned."""

import pytest

from dialogue.lesson import Lesson
from games.rulebook import standard_rulebook
from nlu_nlg.mrl import parse
from tests.dialogue.teaching import AGENTS, knows, put, rejects, start, wins


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(("answer", "stays"), [("Affirm()", False), ("Negate()", True)])
def test_a_contradiction_is_quoted_and_the_teacher_settles_it(agent, answer, stays, tmp_path):
    lesson = start("gobblet", "Win(row(1))", agent=agent)
    put(lesson, "RequestNewWinCondition()")
    turn = lesson.hear("NoWin(row(1))")
    assert turn.mrl == "Conflict(1)"
    assert "you said 'Win(row(1))'" in turn.text
    lesson.hear(answer)
    assert knows(lesson, "Win(row(1))") is stays
    lesson.save(tmp_path / "lesson.json")
    assert Lesson.open(tmp_path / "lesson.json").rulebook() == lesson.rulebook()


def test_an_exception_to_an_earlier_rule_is_no_contradiction():
    lesson = start("gobblet", "Win(row, column)")
    put(lesson, "RequestNewWinCondition()")
    lesson.hear("NoWin(row(top))")
    assert lesson.rulebook().wins == wins("Win(row, column), NoWin(row(top))", lesson)


ALL = "Win(row, column, diagonal, length(4), same(any))"
TALL = "Win(row, length(4), only(tall))"


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(
    ("game", "first", "then", "rules"),
    [
        ("connect-four", ALL, "Negate(), Win(length(5))", "Win(line, length(5))"),
        ("quarto", ALL, "Negate(), Win(same(color))", "Win(line, same(color))"),
        ("quarto", ALL, "Negate(), Win(row, length(4), same(color))", "Win(row, same(color))"),
        ("quarto", "Win(row, column)", "Win(same(fill))", "Win(row, column, same(fill))"),
        ("gobblet", "Win(row, column)", "Win(length(3))", "Win(row, column, length(3))"),
        ("gobblet", ALL, "Affirm(), Win(corners), Only()", "Win(line, corners)"),
        ("gobblet", "Win(row), NoWin(same(height))", "Win(column)", "Win(row, column)"),
        ("quarto", TALL, "Win(row, only(short))", "Win(row, only(short))"),
        ("quarto", TALL, "Win(row, same(height))", "Win(row, same(height))"),
        ("quarto", TALL, "Win(column)", "Win(row, column, only(tall))"),
        ("quarto", "Win(row, same(fill))", "Lose(block)", "Win(row, same(fill)), Lose(block)"),
        (
            "gobblet",
            "Win(line), Lose(line, length(3))",
            "NoWin(diagonal)",
            "Win(row, column), Lose(line, length(3))",
        ),
    ],
)
def test_a_reply_to_a_read_back_is_read_with_the_rules_so_far(agent, game, first, then, rules):
    lesson = start(game, first, agent=agent)
    put(lesson, "ReadBack()")
    lesson.hear(then)
    assert lesson.rulebook().wins == wins(rules, lesson)


@pytest.mark.parametrize("agent", AGENTS)
def test_it_says_that_a_new_property_joins_the_old_one(agent):
    lesson = start("quarto", "Win(row, length(4), same(height))", agent=agent)
    put(lesson, "ReadBack()")
    assert "I have kept height too" in lesson.hear("Negate(), Win(same(color))").text
    assert lesson.rulebook().wins == wins("Win(row, same(color, height))", lesson)


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ("Win(column, length(5))", "Win(column, length(5))"),
        ("Win(column, length(5), same(color))", "Win(column, length(5))"),
        ("Win(row, column, length(4)), Win(column, length(5))", "Win(column, length(4))"),
        (
            "Win(column(a), length(5))",
            "Win(column), NoWin(column(a), length(4)), Win(column(a), length(5))",
        ),
        (
            "Win(column, length(5)), Win(column(a), length(4))",
            "Win(column, length(5)), Win(column(a), length(4))",
        ),
    ],
)
def test_a_longer_line_in_one_place_leaves_the_others_alone(change, rules):
    lesson = start("connect-four", "Win(row, column, length(4))", f"Negate(), {change}")
    assert lesson.rulebook().wins == wins(f"Win(row, length(4)), {rules}", lesson)


def test_an_objection_that_changes_nothing_does_not_end_the_lesson():
    lesson = start("gobblet", "Win(row, length(4), same(color))")
    assert "any horizontal row" in lesson.turn.text
    assert lesson.hear("Negate(), Win(row)").mrl == "RequestCorrection()"


def test_an_amended_summary_is_read_back():
    lesson = start("connect-four", "Win(row, column, length(4))")
    assert "not four along the top row" in lesson.hear("Affirm(), NoWin(row(top))").text


@pytest.mark.parametrize(
    ("more", "cells", "is_queried"),
    [("", "a1,a2,a3,a4", False), ("", "a1,b1,c1,d1", True), (", Win(column)", "a1,a2,a3,a4", True)],
)
def test_in_a_row_need_not_have_meant_every_direction(more, cells, is_queried):
    lesson = start("gobblet", f"Win(line, length(4)){more}")
    put(lesson, f"Confirm(board([{cells}], [color]))")
    assert (lesson.hear("Negate()").meaning.act == "Conflict") is is_queried
    assert knows(lesson, f"Win(cells({cells}))") is is_queried


def test_what_was_shown_outright_is_no_mere_reading_of_in_a_row():
    lesson = start("gobblet", "Win(span(a1,a4)), Win(line, length(4))", "NoWin(span(a1,a4))")
    assert lesson.turn.mrl == "Conflict(1)"


def test_longer_rules_in_full_take_the_place_of_the_old_ones():
    rules = "Win(row, column, length(4), same(height))"
    lesson = start("quarto", "Win(line, length(3), same(any))")
    put(lesson, "ReadBack()")
    lesson.hear(f"Negate(), {rules}")
    assert lesson.rulebook().wins == wins(rules, lesson)


def test_the_same_rules_again_after_a_no_get_one_more_question():
    lesson = start("gobblet", "Win(row, length(4))", "Negate()", "Win(row, length(4))")
    assert "leaves my rules as they were" in lesson.turn.text
    assert lesson.turn.mrl == "RequestCorrection()"
    assert lesson.hear("Win(row, length(4))").mrl != "RequestCorrection()"


@pytest.mark.parametrize("agent", AGENTS)
def test_not_turned_leaves_the_shape_its_own_way_up(agent):
    lesson = start("gobblet", "Win(cells(a1,a2,b1), anywhere, turned)", agent=agent)
    put(lesson, "ReadBack()")
    lesson.hear("Negate(), NoWin(this, turned)")
    assert lesson.rulebook().wins == wins("Win(cells(a1,a2,b1), anywhere)", lesson)


def test_not_turned_is_about_the_demonstration_and_not_the_turned_board():
    lesson = start("gobblet", "Win(row(1))")
    put(lesson, "Confirm(rotate((0,0), 90))")
    lesson.hear("Negate(), NoWin(this, turned)")
    assert knows(lesson, "Win(row(1))")
    assert rejects(lesson, "Win(column)")


def test_a_loss_can_be_taken_back():
    lesson = start("gobblet", "Win(line, length(4)), Lose(line, length(3))")
    put(lesson, "ReadBack()")
    lesson.hear("Negate(), NoWin(row, column, length(3))")
    assert lesson.rulebook().wins == wins("Win(line), Lose(diagonal, length(3))", lesson)


@pytest.mark.parametrize("between", [[], ["/rules"]])
@pytest.mark.parametrize(
    ("said", "fix", "meant"),
    [
        ("Win(row(top), all(tall))", "Win(row(1))", "Win(row(1), all(tall))"),
        ("Win(row, length(4), same(fill))", "Win(length(3))", "Win(row, length(3), same(fill))"),
        ("Win(row, same(fill))", "Win(same(shape))", "Win(row, same(shape))"),
        (
            "Win(column, same(any)), NoWin(column(a))",
            "Win(column(last))",
            "Win(column, same(any)), NoWin(column(last))",
        ),
        ("Win(row), NoWin(diagonal)", "Win(diagonal, same(fill))", "Win(diagonal, same(fill))"),
    ],
)
def test_sorry_i_meant_mends_one_part_of_the_last_message(said, between, fix, meant, tmp_path):
    lesson = start("quarto", said, *between, f"Undo(), {fix}")
    assert [str(step.meaning) for step in lesson.notebook.steps] == [str(parse(meant))]
    lesson.save(tmp_path / "lesson.json")
    assert Lesson.open(tmp_path / "lesson.json").rulebook() == lesson.rulebook()


@pytest.mark.parametrize("slip", ["Win(cells(a1,b2,c9))", "?Win(cells(a1,b2,c3))", "asdf"])
def test_mending_a_message_that_taught_nothing_undoes_nothing(slip):
    lesson = start("gobblet", "Win(row(1))", slip, "Undo(), Win(cells(a1,b2,c4))")
    assert knows(lesson, "Win(row(1), cells(a1,b2,c4))")


@pytest.mark.parametrize("after", [["Affirm()"], ["Negate()", "Undo(), Win(row(1))"]])
def test_a_mend_that_was_queried_still_mends_the_message_before_it(after):
    lesson = start("quarto", "Win(row(2), all(tall))", "?Undo(), Win(row(1))", *after)
    assert [str(step.meaning) for step in lesson.notebook.steps] == ["Win(row(1), all(tall))"]


@pytest.mark.parametrize("first", ["Moves()", "Why()", "ShowRules()"])
def test_a_rule_after_a_remark_is_queried_and_not_dropped(first):
    lesson = start("gobblet", f"?{first}, Win(corners)")
    assert rejects(lesson, "Win(corners)")
    lesson.hear("Affirm()")
    assert knows(lesson, "Win(corners)")
    assert knows(start("gobblet", "?Win(row(1))", f"{first}, Win(corners)"), "Win(corners)")


def test_a_rule_told_with_the_moves_is_not_asked_for_again():
    assert "tell me how to win" not in start("gobblet", "Moves(), Win(row)").turn.text
    assert "tell me how to win" in start("gobblet", "Moves()").turn.text


@pytest.mark.parametrize("asked", ["ReadBack", "Confirm(translate(row2))", "Confirm(color)"])
@pytest.mark.parametrize("answer", ["Affirm()", "Negate()"])
def test_an_answer_counts_the_same_with_a_question_after_it(asked, answer):
    def learned(reply):
        is_review = asked == "ReadBack"
        lesson = start("quarto", "Win(row, same(color)), Only()" if is_review else "Win(row(1))")
        if not is_review:
            put(lesson, asked)
        lesson.hear(reply)
        return [step.observation.facts for step in lesson.notebook.steps]

    assert len(learned(answer)) == 2
    assert learned(f"{answer}, Ask(column(b))") == learned(answer)


def test_a_mended_question_is_still_a_question():
    lesson = start("gobblet", "Win(row), Only()", "Ask(column(a))")
    assert lesson.hear("Undo(), Win(row(2))").text.startswith("Yes")
    assert len(lesson.notebook.steps) == 1


def test_a_mended_variant_still_starts_from_the_last_game():
    last = standard_rulebook("connect-four")
    replies = ("Like(), Win(length(5))", "Undo(), Win(length(6))")
    lesson = start("connect-four", *replies, last_game=lambda equipment: last)
    assert lesson.rulebook().wins == wins("Win(line, length(6))", lesson)
