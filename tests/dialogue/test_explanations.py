"""The answers to "would this win?" and "why?"."""

import pytest

from tests.dialogue.teaching import put, start


def test_would_this_win_is_answered_and_teaches_nothing():
    lesson = start("gobblet", "Win(row), Only()")
    before = lesson.rulebook()
    assert lesson.hear("Ask(span(a2,d2))").text.startswith("Yes: you told me")
    assert lesson.hear("Ask(column(a))").text.startswith("Not by the rules")
    assert lesson.rulebook() == before


def test_why_quotes_the_reply_behind_the_last_verdict():
    lesson = start("gobblet", "Win(row, column)")
    lesson.correct("NoWin(column(c))", "never column c")
    lesson.hear("Ask(column(c))")
    assert "Because you said 'never column c', which rules" in lesson.hear("Why()").text
    lesson.hear("Ask(row(2))")
    assert "Because you said 'Win(row, column)'." in lesson.hear("Why()").text
    lesson.hear("/help")
    assert "you told me 7" in lesson.hear("Why()").text


def test_why_credits_the_example_and_not_a_later_remark():
    lesson = start("quarto", "Win(row(1), all(tall))", "Win(same(height))")
    lesson.hear("Ask(row(1), all(tall))")
    assert "Because you said 'Win(row(1), all(tall))'" in lesson.hear("Why()").text


@pytest.mark.parametrize("change", ["Win(column(a))", "Undo()"])
def test_why_gives_no_grounds_that_have_just_changed(change):
    lesson = start("gobblet", "Win(row, length(4))", "Ask(column(a))")
    assert "rules that out" not in lesson.hear(f"{change}, Why()").text


def test_why_never_quotes_a_reading_that_was_dropped():
    lesson = start("gobblet", "Win(row(1))")
    put(lesson, "Request(translate())")
    for reply in ("?NoWin(row(2))", "Inform([row1])", "Ask(row(2))"):
        lesson.hear(reply)
    assert "you said 'Inform([row1])'" in lesson.hear("Why()").text


def test_why_counts_no_loss_as_a_win():
    assert "don't know any way" in start("gobblet", "Lose(row, length(3))").hear("Why()").text
