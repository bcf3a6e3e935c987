from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialogue.evidence import Question
from dialogue.manager import OPENING, Manager
from dialogue.paper.beliefs import lowered, raised
from dialogue.paper.reasoner import PaperReasoner
from dialogue.partners import PARTNERS
from dialogue.policies.baselines import Random
from dialogue.policies.rewards import StrategicReward
from dialogue.questions import board_asked, subject
from dialogue.rulebook_generator import generate_rulebook
from games.equipment import Equipment, load_equipment
from games.rulebook import Win, standard_rulebook
from nlu_nlg.mrl import Signal, parse

OWN = Equipment.from_dict(
    {"name": "beads", "columns": 5, "rows": 3, "properties": {"hue": ["red", "blue", "green"]}}
)
EQUIPMENT = [*map(load_equipment, ("quarto", "connect-four", "gobblet")), OWN]
# Four pieces that are all tall and all dark.
TWO_REASONS = (
    "Show(piece(a1,dark,tall,round,solid), piece(b1,dark,tall,round,hollow),"
    " piece(c1,dark,tall,square,solid), piece(d1,dark,tall,square,hollow))"
)


class Talk:
    def __init__(self, game, first, reasoner=PaperReasoner):
        self.manager = Manager(load_equipment(game), reasoner, 0)
        self.reasoner, self.grid = self.manager.reasoner, self.manager.equipment.grid
        self.hear(OPENING, first)

    def hear(self, question, reply, confidence=1.0):
        self.manager.observe(self.manager.read(question, parse(reply), confidence))

    def ask(self, act, reply, confidence=1.0):
        self.hear(Question(parse(act).acts[0], self.manager.demonstrations[-1]), reply, confidence)

    def wins(self):
        found = self.reasoner.conclusions().items()
        return {(self.grid.names(w.cells)[0], w.shared): source for w, source in found}

    def offered(self):
        return {str(option.question.act) for option in self.reasoner.choices().options}


def test_a_yes_raises_a_belief_and_even_a_weak_no_lowers_it():
    assert raised(0.5, 0.6) == pytest.approx(0.8)
    assert lowered(0.2, 0.1) == pytest.approx(0.18)


def test_weak_answers_add_up_before_they_reach_the_tree():
    talk = Talk("gobblet", "Win(row(1))")
    talk.ask("Confirm(translate(row1))", "Affirm()", 0.4)
    assert ("a2", "color") not in talk.wins()
    talk.ask("Request(translate())", "Inform([row1])", 0.4)
    assert talk.reasoner.beliefs[1].confirmed["translate", talk.grid.row(1)] == pytest.approx(0.64)
    assert talk.wins()["a2", "color"] == "told"
    talk.ask("Confirm(translate(row1))", "Negate()", 0.9)
    assert ("a2", "color") not in talk.wins()


def test_inferred_siblings_are_doubted_and_not_played_by():
    talk = Talk("gobblet", "Win(row(1))")
    assert talk.wins() == {("a1", "color"): "shown"}
    assert {win.cells for win, _ in talk.reasoner.doubts()} == set(map(talk.grid.row, (1, 2, 3)))


@pytest.mark.parametrize(
    ("act", "reply", "reason"),
    [
        ("Confirm(height)", "Affirm()", "height"),
        ("Confirm(height)", "Negate()", "color"),
        ("Confirm(changepiece((0,0), color))", "Affirm()", "height"),
    ],
)
def test_moves_wait_for_the_property_that_explains_them(act, reply, reason):
    talk = Talk("quarto", TWO_REASONS)
    talk.ask("Request(translate())", "Inform([row2])")
    assert len(talk.reasoner.tree) == 0
    assert set(talk.wins().values()) == {"inferred"}
    talk.ask(act, reply)
    assert talk.wins() == {("a1", reason): "shown", ("a3", reason): "told"}


def test_a_typed_demonstration_says_nothing_of_other_properties():
    talk = Talk("quarto", "Win(row(1), all(tall))")
    assert talk.wins() == {("a1", "height"): "shown"}
    assert "Confirm(color)" in talk.offered()
    talk.ask("Confirm(color)", "Affirm()")
    assert set(talk.wins()) == {("a1", "height"), ("a1", "color")}


def test_what_is_told_counts_at_once_and_can_be_taken_back():
    talk = Talk("quarto", "Win(row, column, diagonal, length(4), same(any)), Only()")
    assert talk.manager.rulebook().wins == standard_rulebook("quarto").wins
    assert talk.reasoner.sure()
    assert talk.offered() == {"Finish"}
    talk.hear(None, "NoWin(same(height))")
    assert len(talk.manager.rulebook().wins) == 30


def test_a_rule_without_a_property_takes_the_games():
    talk = Talk("quarto", "Win(row(1), all(tall))")
    talk.hear(None, "Win(column(b))")
    assert set(talk.wins()) == {("a1", "height"), ("b1", "height")}


def test_a_rule_can_be_followed_by_an_exception():
    talk = Talk("gobblet", "Win(row, length(4))")
    talk.hear(None, "NoWin(row(top))")
    assert {cell for cell, _ in talk.wins()} == {"a1", "a2", "a3"}


def test_every_act_of_table_1_is_offered():
    offered = Talk("quarto", TWO_REASONS).offered() | Talk("gobblet", "Win(row(1))").offered()
    for start in (
        "RequestNewWinCondition",
        "Confirm(changepiece",
        "Confirm(removepiece",
        "Confirm(color",
        "Confirm(quantity",
        "Confirm(rotate",
        "Request(translate",
        "Request(rotate",
        "RequestOth",
    ):
        assert any(act.startswith(start) for act in offered), start


def test_eq_6():
    talk = Talk("gobblet", "Win(row(1))")
    reward = StrategicReward(standard_rulebook("gobblet"))
    assert reward(talk.manager) == pytest.approx(0.2 - 2)
    talk.hear(None, "Win(column, length(4))")
    assert reward(talk.manager) == pytest.approx(2 * 0.2 + 4 - 2)
    assert reward(talk.manager) == -2


def test_a_later_dialogue_starts_from_the_tree_and_leaves_it_alone():
    first = Talk("gobblet", "Win(row, length(4))").reasoner
    talk = Talk("gobblet", "Win(column(a))", partial(PaperReasoner, tree=first.tree))
    assert (len(first.tree), len(talk.reasoner.tree)) == (4, 5)
    assert talk.reasoner.knowledge.gained == [4]
    assert Win(talk.grid.row(2), "color") in talk.reasoner.conclusions()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(EQUIPMENT), st.sampled_from(sorted(PARTNERS)), st.integers(0, 999))
def test_it_never_repeats_a_question_and_confirms_only_wins_that_stand(equipment, partner, seed):
    rng = np.random.default_rng(seed)
    truth = generate_rulebook(equipment, "wild" if seed % 2 else "house", rng)
    manager = Manager(equipment, PaperReasoner, seed)
    manager.converse(Random(-1), PARTNERS[partner](truth, 0.6, rng), rng, 25)
    asked = [
        board_asked(question, equipment) or (question.act, subject(question, equipment))
        for question in (one.question for one in manager.observations)
        if question.act is not Signal.NEW_WIN
    ]
    assert len(set(asked)) == len(asked)
    if partner in ("standard", "terse") and len(equipment.properties) == 1:
        assert manager.rulebook().wins <= truth.wins


@pytest.mark.parametrize("seed", range(5))
def test_looking_at_it_does_not_change_what_it_concludes(seed):
    truth, rng = standard_rulebook("quarto"), np.random.default_rng(seed)
    manager = Manager(truth.equipment, PaperReasoner, 0)
    manager.converse(Random(-1), PARTNERS["standard"](truth, 0.7, rng), rng, 25)
    replayed = PaperReasoner(truth.equipment)
    for observation in manager.observations:
        replayed.observe(observation)
    assert replayed.conclusions() == manager.reasoner.conclusions()
    assert replayed.choices() == manager.reasoner.choices()
