"""What is read back after the teacher could not judge the agent's own rules."""

import pytest

from dialogue import phrases
from dialogue.lesson import Lesson
from nlu_nlg.mrl import Meaning
from nlu_nlg.mrl.acts import ReadBack
from nlu_nlg.mrl.grounding import stated_rulebook


def review(lesson):
    options = lesson.notebook.manager.reasoner.choices().options
    return next((one.question for one in options if one.scope == "review"), None)


def wins_read(lesson):
    claims = lesson.turn.meaning.first(ReadBack).claims
    return stated_rulebook(Meaning(claims), lesson.equipment).wins


@pytest.fixture
def unjudged():
    lesson = Lesson("gobblet", nlg="plain")
    lesson.receive("Win(row(1)), Win(row(3)), Win(column(b))")
    assert not review(lesson).rival
    lesson.proceed(review(lesson))
    assert wins_read(lesson) == lesson.rulebook().wins
    lesson.receive("Unknown()")
    return lesson


def test_a_rival_is_announced_and_holds_what_was_shown(unjudged):
    turn = unjudged.proceed(review(unjudged))
    shown = {one.cells for one in unjudged.notebook.manager.demonstrations}
    assert phrases.ANOTHER_GUESS in turn.remarks
    assert wins_read(unjudged) != unjudged.rulebook().wins
    assert shown <= {win.cells for win in wins_read(unjudged)}


def test_a_rival_that_is_agreed_to_becomes_the_rules(unjudged, tmp_path):
    unjudged.proceed(review(unjudged))
    read = wins_read(unjudged)
    unjudged.receive("Repeat()")
    assert wins_read(unjudged) == read
    unjudged.receive("Affirm()")
    unjudged.save(tmp_path / "lesson.json")
    assert unjudged.sure
    assert unjudged.rulebook().wins == read == Lesson.open(tmp_path / "lesson.json").rulebook().wins


def test_rivals_count_among_the_three_and_are_no_final_check(unjudged):
    read = {unjudged.rulebook().wins}
    while question := review(unjudged):
        assert unjudged.notebook.manager.reasoner.choices().final_check is None
        unjudged.proceed(question)
        read.add(wins_read(unjudged))
        unjudged.receive("Unknown()")
    assert len(read) == 3


def test_a_rival_is_not_put_again_after_a_correction_at_the_table(unjudged, tmp_path):
    unjudged.proceed(review(unjudged))
    unjudged.correct("Win(corners)")
    unjudged.save(tmp_path / "lesson.json")
    reopened = Lesson.open(tmp_path / "lesson.json", nlg="plain")
    assert phrases.ANOTHER_GUESS not in reopened.turn.remarks
    reopened.receive("Affirm()")
    assert reopened.rulebook() == unjudged.rulebook()


def test_undoing_a_yes_to_a_rival_puts_it_again(unjudged):
    own = unjudged.rulebook()
    unjudged.proceed(review(unjudged))
    read = wins_read(unjudged)
    unjudged.receive("Affirm()")
    unjudged.receive("Undo()")
    assert (unjudged.rulebook(), wins_read(unjudged)) == (own, read)
