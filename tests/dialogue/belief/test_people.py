"""Lessons as people give them: typed, partial, general, and sometimes changed."""

import numpy as np
import pytest

from dialogue.belief.reasoner import BeliefReasoner
from dialogue.evidence import Board, Judged, Observation, Question
from dialogue.manager import OPENING, Manager
from dialogue.questions import layout
from games.equipment import load_equipment
from games.rulebook import Win
from nlu_nlg.mrl import parse
from nlu_nlg.mrl.acts import Confirm, ReadBack
from nlu_nlg.mrl.grounding import stated_rulebook


class Teaching:
    def __init__(self, equipment):
        self.equipment = load_equipment(equipment)
        self.manager = Manager(self.equipment, BeliefReasoner, 0)
        self.reasoner = self.manager.reasoner

    def say(self, mrl, question=OPENING, confidence=1.0):
        self.manager.observe(self.manager.read(question, parse(mrl), confidence))
        return self

    def answer(self, cells, shared, yes, confidence=1.0):
        board = Board(self.mask(cells), frozenset([shared]))
        question = Question(Confirm(layout(board, self.equipment)))
        self.manager.observe(Observation(question, (Judged(board, yes),), confidence))
        return self

    def read_back(self, mrl):
        return self.say(mrl, self.manager.prepared(Question(ReadBack(()))))

    def mask(self, cells):
        return self.equipment.grid.mask(cells.split())

    def knows(self, cells, shared="color"):
        return Win(self.mask(cells), shared) in self.wins

    def chance(self, cells, shared="color"):
        known = float(self.knows(cells, shared))
        return dict(self.reasoner.doubts()).get(Win(self.mask(cells), shared), known)

    def stated(self, mrl):
        return stated_rulebook(parse(mrl), self.equipment).wins

    @property
    def wins(self):
        return self.manager.rulebook().wins

    @property
    def scopes(self):
        return {option.scope for option in self.reasoner.choices().options}


@pytest.mark.parametrize("confidence", [1.0, 0.8])
@pytest.mark.parametrize(
    ("equipment", "rules"),
    [
        ("quarto", "Win(row, column, diagonal, length(4), same(any))"),
        ("quarto", "Win(row, column, length(4), same(height)), NoWin(row(top))"),
        ("quarto", "Win(row, length(3), same(color)), Win(block, same(fill, shape))"),
        ("quarto", "Win(row, column, length(3), same(height)), Win(corners, same(color)), Only()"),
        ("gobblet", "Win(row(1), row(2), row(3), length(4), same(color)), Only()"),
        ("gobblet", "Win(cells(a1,b1,b2), anywhere, turned, same(color))"),
        ("connect-four", "Win(row, rising, length(5), same(color)), NoWin(touching(cells(d3)))"),
        ("connect-four", "Win(ell, tee, zigzag, plus, diamond, block, corners, same(color))"),
        ("connect-four", "Win(row, column, length(4), same(color), within(half(bottom)))"),
    ],
)
def test_a_statement_of_all_the_rules_is_learned_at_once(equipment, rules, confidence):
    lesson = Teaching(equipment).say(rules, confidence=confidence)
    assert lesson.wins == lesson.stated(rules)
    assert "inferred" not in lesson.reasoner.conclusions().values()
    # What may have been misheard can be checked, but nobody is asked to start again.
    assert lesson.scopes == {"review", "finish"} or (confidence < 1 and "new" not in lesson.scopes)


def test_a_typed_demonstration_leaves_other_properties_open():
    lesson = Teaching("quarto").say("Win(row(1), all(tall))")
    assert lesson.reasoner.conclusions()[Win(lesson.mask("a1 b1 c1 d1"), "height")] == "shown"
    assert lesson.knows("a2 b2 c2 d2", "height")
    assert 0.3 < lesson.chance("a1 b1 c1 d1", "color") < 0.8
    assert not lesson.reasoner.sure()


def test_typed_demonstrations_in_order_are_no_evidence_of_a_skipped_column():
    lesson = Teaching("gobblet").say("Win(row(1))").say("Win(row(2))")
    assert lesson.chance("a1 a2 a3 a4") > 0.3


def test_a_vague_line_counts_in_all_directions_and_is_asked_about():
    rules = "Win(line, length(4), same(color))"
    lesson = Teaching("connect-four").say(rules)
    assert lesson.wins == lesson.stated(rules)
    assert "earlier" in lesson.scopes
    lesson.answer("b1 c2 d3 e4", "color", False)
    assert not lesson.knows("a1 b2 c3 d4")
    assert lesson.knows("a1 b1 c1 d1")


def test_lines_without_a_property_win_by_the_one_named_later():
    lesson = Teaching("quarto").say("Win(row, column, length(4))")
    assert {win.cells for win in lesson.wins} == {
        win.cells for win in lesson.stated("Win(row, column, length(4))")
    }
    lesson.say("Win(same(height)), Only()")
    assert lesson.wins == lesson.stated("Win(row, column, length(4), same(height))")


def test_a_further_property_extends_what_was_told():
    lesson = Teaching("quarto").say("Win(row, length(4), same(color))").say("Win(same(fill))")
    assert lesson.wins == lesson.stated("Win(row, length(4), same(color, fill))")


def test_a_further_property_extends_what_was_shown():
    lesson = Teaching("quarto").say("Win(row(1), all(tall))").say("Win(same(fill))")
    assert lesson.knows("a1 b1 c1 d1", "fill") and lesson.knows("a1 b1 c1 d1", "height")


def test_later_words_overrule_earlier_ones():
    lesson = Teaching("gobblet").say("Win(row(1))").say("Win(row, column, length(4), same(color))")
    assert not lesson.say("NoWin(row(1))").knows("a1 b1 c1 d1")
    assert lesson.knows("a2 b2 c2 d2")
    assert lesson.say("Win(row(1))").knows("a1 b1 c1 d1")
    assert not lesson.answer("a1 a2 a3 a4", "color", False).knows("a1 a2 a3 a4")
    assert lesson.knows("b1 b2 b3 b4")


def test_a_demonstration_reopens_what_a_statement_left_out():
    lesson = Teaching("connect-four").say("Win(row, length(4), same(color)), Only()")
    lesson.say("Win(span(a1,a4))")
    assert lesson.knows("a1 a2 a3 a4") and lesson.knows("c2 c3 c4 c5")
    assert not lesson.knows("a1 b2 c3 d4")


def test_an_agreed_read_back_is_the_rulebook_until_more_is_taught():
    lesson = Teaching("quarto").say("Win(row(1), all(tall))")
    read = lesson.wins
    assert lesson.read_back("Affirm()").wins == read
    assert lesson.reasoner.sure()
    assert lesson.scopes == {"finish"}
    lesson.say("Win(cells(a1,a2,b1,b2), all(tall))")
    assert read < lesson.wins
    assert lesson.knows("c3 c4 d3 d4", "height")


def test_a_correction_holds_at_once():
    lesson = Teaching("gobblet").say("Win(row, column, length(4), same(color))")
    lesson.read_back("Negate(), Win(diagonal)")
    assert lesson.wins == lesson.stated("Win(line, length(4))")
    lesson.read_back("Negate(), NoWin(row(top))")
    assert lesson.wins == lesson.stated("Win(line, length(4)), NoWin(row(top))")


def test_a_bare_no_to_a_read_back_reopens_the_lesson():
    lesson = Teaching("gobblet").say("Win(row, column, length(4), same(color))")
    lesson.read_back("Negate()")
    assert not lesson.reasoner.sure()
    assert "new" in lesson.scopes and "review" not in lesson.scopes


def test_no_demonstration_is_requested_once_there_are_no_more():
    lesson = Teaching("gobblet").say("Win(row(1))")
    assert "new" in lesson.scopes
    assert "new" not in lesson.say("Negate()").scopes


def test_an_answer_weighs_as_much_as_it_was_understood():
    chances = [
        Teaching("gobblet")
        .say("Win(row(1))")
        .answer("a1 a2 a3 a4", "color", False, confidence)
        .chance("a1 a2 a3 a4")
        for confidence in (1.0, 0.7, 0.3, 0.0)
    ]
    assert np.all(np.diff(chances) > 0)
    assert chances[0] < 0.1 and chances[-1] > 0.5


def test_nothing_is_concluded_from_nothing():
    lesson = Teaching("quarto")
    assert lesson.scopes == {"new", "finish"}
    lesson.say("NoWin(diagonal)").say("Unknown()")
    assert not lesson.wins and not lesson.reasoner.sure() and not lesson.reasoner.doubts()
    assert lesson.scopes == {"new", "finish"}
    assert not lesson.say("Win(row(1), all(tall))").knows("a1 b2 c3 d4", "height")


def test_an_exception_leaves_the_rest_of_a_vague_or_agreed_rule_alone():
    expected = "Win(line, length(4)), NoWin(row(top))"
    vague = Teaching("gobblet").say("Win(line, length(4), same(color))")
    assert vague.say("NoWin(row(top))").wins == vague.stated(expected)
    agreed = Teaching("gobblet").say("Win(row(1))").read_back("Affirm()")
    assert agreed.say("NoWin(row(top))").wins == agreed.stated(expected)


def test_a_no_ends_a_vague_direction_whose_property_was_never_said():
    lesson = Teaching("quarto").say("Win(line, length(4))").say("Win(same(height)), Only()")
    assert lesson.wins == lesson.stated("Win(line, length(4), same(height))")
    assert not lesson.answer("a1 a2 a3 a4", "height", False).knows("b1 b2 b3 b4", "height")


def test_a_person_is_taken_at_their_word_against_a_strong_pattern():
    lesson = Teaching("connect-four")
    for cells in ("a1,d1", "b2,e2", "c3,f3", "a4,d4", "d5,g5", "b6,e6"):
        lesson.say(f"Win(span({cells}))")
    assert not lesson.answer("c2 d2 e2 f2", "color", False).knows("c2 d2 e2 f2")
    assert lesson.knows("d2 e2 f2 g2")


def test_shapes_past_the_limit_are_kept_as_they_were_shown():
    lesson, rng = Teaching("connect-four"), np.random.default_rng(0)
    grid = lesson.equipment.grid
    shown = [[grid.name(cell) for cell in rng.permutation(42)[:4].tolist()] for _ in range(12)]
    for cells in shown:
        lesson.say(f"Win(cells({','.join(cells)}))")
    assert all(lesson.knows(" ".join(cells)) for cells in shown)
    assert not lesson.say(f"NoWin(cells({','.join(shown[-1])}))").knows(" ".join(shown[-1]))


def test_a_known_shape_is_recognised_on_a_board_from_a_game():
    light, dark = "a1 a2 b1 b2 e1 f1 g1", "c1 c2 d1 f2 e2 a3 g2"
    pieces = [f"piece({cell}, light)" for cell in light.split()]
    pieces += [f"piece({cell}, dark)" for cell in dark.split()]
    lesson = Teaching("connect-four").say("Win(cells(c1,c2,d1,d2))")
    lesson.say(f"Show({', '.join(pieces)})")
    assert lesson.reasoner.conclusions()[Win(lesson.mask("a1 a2 b1 b2"), "color")] == "shown"
    assert not lesson.knows("e1 f1 g1")


@pytest.mark.parametrize(("declines", "asks_again"), [(False, False), (True, True)])
def test_a_person_who_answers_is_not_asked_for_a_fourth_win_in_a_row(declines, asks_again):
    lesson = Teaching("gobblet")
    if declines:
        lesson.say("Win(row(4))").read_back("Unknown()")
    for row in (1, 2, 3):
        assert "new" in lesson.scopes
        lesson.say(f"Win(row({row}))")
    assert ("new" in lesson.scopes) == asks_again
