"""The reasoner in dialogue with the simulated partners."""

import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialogue.belief.reasoner import OPTION_FEATURES, STATE_FEATURES, BeliefReasoner
from dialogue.belief.shapes import fits_inside, shape_of
from dialogue.evidence import Board, Judged, Observation
from dialogue.manager import OPENING, Manager
from dialogue.partners import PARTNERS
from dialogue.questions import board_asked
from dialogue.rulebook_generator import generate_rulebook, generate_rulebooks
from dialogue.scoring import accuracy, mean_accuracy
from games.equipment import Equipment
from games.errors import InputError
from games.rulebook import Win, standard_rulebook
from nlu_nlg.mrl import Signal, parse
from nlu_nlg.mrl.acts import Confirm, ReadBack, Request
from nlu_nlg.mrl.topics import Layout, Orientation


class Sensible:
    """Asks what teaches most, and keeps its read-backs until they may well be right."""

    def choose(self, choices, rng):
        ready = choices.state[STATE_FEATURES.index("chance_exact")] > 0.5
        options = [one for one in choices.options if ready or one.scope != "review"]
        return max(options, key=lambda one: sum(one.features) * (1.2 if one.scope == "new" else 1))


class Restless:
    """Asks anything, and stops only when it must."""

    def choose(self, choices, rng):
        assert len(choices.state) == len(STATE_FEATURES)
        assert all(0 <= value <= 1 + 1e-6 for value in choices.state)
        assert len({(one.scope, one.kind) for one in choices.options}) == len(choices.options)
        for option in choices.options:
            assert len(option.features) == len(OPTION_FEATURES)
            assert all(0 <= value <= 1 for value in option.features)
        *questions, finish = choices.options
        assert finish.question.act is Signal.FINISH
        return questions[rng.integers(len(questions))] if questions else finish


def taught(rulebook, x, seed=0, partner="standard", policy=Sensible, turns=10, acts="all"):
    manager = Manager(rulebook.equipment, partial(BeliefReasoner, acts=acts), seed)
    rng = np.random.default_rng(seed)
    manager.converse(policy(), PARTNERS[partner](rulebook, x, rng), rng, turns)
    return manager


@pytest.mark.parametrize("game", ["quarto", "connect-four", "gobblet", "tic-tac-toe"])
def test_a_standard_game_is_learned_exactly(game):
    rulebook = standard_rulebook(game)
    manager = taught(rulebook, 1.0)
    assert manager.rulebook().wins == rulebook.wins
    assert manager.reasoner.sure()
    assert not manager.reasoner.doubts()
    assert {"shown", "inferred"} <= set(manager.reasoner.conclusions().values())


@pytest.mark.parametrize("partner", PARTNERS)
def test_house_rules_are_learned_from_every_partner(partner):
    rulebooks = generate_rulebooks("house", 16, seed=11)
    scores = (
        accuracy(taught(book, 1.0, seed, partner).rulebook(), book)
        for seed, book in enumerate(rulebooks)
    )
    assert mean_accuracy(scores).f1 > 0.94


def test_the_chance_of_being_exact_is_calibrated():
    claimed, found = [], []
    for seed, book in enumerate(generate_rulebooks("house", 120, seed=12)):
        manager = taught(book, 0.5, seed, turns=6)
        claimed.append(manager.reasoner.choices().state[STATE_FEATURES.index("chance_exact")])
        found.append(accuracy(manager.rulebook(), book).exact)
    claimed, found = np.array(claimed), np.array(found)
    for half in (claimed < np.median(claimed), claimed >= np.median(claimed)):
        assert found[half].mean() == pytest.approx(claimed[half].mean(), abs=0.15)


def test_informativeness_is_inferred():
    rulebook = generate_rulebooks("wild", 2, seed=13)[1]
    low, high = (taught(rulebook, x, policy=Restless).reasoner.choices().state[0] for x in (0.1, 1))
    assert low < 0.35 and high > 0.9


def test_one_wrong_answer_does_not_undo_a_demonstration():
    manager = taught(standard_rulebook("gobblet"), 1.0, turns=1)
    shown = manager.demonstrations[0]
    manager.observe(Observation(None, (Judged(Board(shown.cells, shown.shared), False),)))
    assert shown.cells in {win.cells for win in manager.conclusions()}


@pytest.mark.parametrize("seed", range(4))
def test_the_papers_acts_are_read_strictly(seed):
    rulebook = generate_rulebooks("house", 4, seed=14)[seed]
    manager = taught(rulebook, 0.5, seed, policy=Restless, turns=20, acts="paper")
    acts = [one.question.act for one in manager.observations]
    assert any(isinstance(act, Confirm) for act in acts)
    assert not any(isinstance(act, ReadBack) for act in acts)
    assert not any(isinstance(getattr(act, "topic", None), Layout | Orientation) for act in acts)
    assert not any(isinstance(act, Request) and act.part for act in acts)


@st.composite
def equipments(draw):
    columns, rows = draw(st.sampled_from([(3, 3), (4, 4), (8, 8), (9, 1), (2, 7), (16, 4)]))
    values = draw(st.sampled_from([(2,), (3,), (2, 2), (4, 2, 2), (2, 2, 2, 2)]))
    properties = {
        f"p{name}": [f"v{name}{value}" for value in "wxyz"[:count]]
        for name, count in zip("abcd", values, strict=False)
    }
    spec = {"name": "mine", "columns": columns, "rows": rows, "properties": properties}
    return Equipment.from_dict(spec | {"distinct": len(values) == 4})


@settings(max_examples=40, derandomize=True, deadline=None)
@given(equipments(), st.sampled_from(list(PARTNERS)), st.floats(0, 1), st.integers(0, 999))
def test_questions_are_new_and_about_a_demonstration(equipment, partner, x, seed):
    style = "wild" if seed % 2 else "house"
    rulebook = generate_rulebook(equipment, style, np.random.default_rng(seed))
    manager = taught(rulebook, x, seed, partner, Restless, turns=12)
    questions = [one.question for one in manager.observations if one.question != OPENING]
    boards = [(board_asked(question, equipment), question) for question in questions]
    assert len({board or question for board, question in boards}) == len(questions)
    assert sum(isinstance(question.act, ReadBack) for question in questions) <= 3
    for board, question in boards:
        if board:
            shape = shape_of(equipment.grid, board.cells)
            assert fits_inside(equipment.grid, shape, question.demonstration.cells)


@pytest.mark.parametrize("partner", ["standard", "distracting"])
def test_conclusions_depend_on_the_observations_alone(partner):
    for seed, rulebook in enumerate(generate_rulebooks("wild", 4, seed=15)):
        manager = taught(rulebook, 0.5, seed, partner)
        again = BeliefReasoner(rulebook.equipment, seed)
        for observation in manager.observations:
            again.observe(observation)
        assert again.conclusions() == manager.reasoner.conclusions()
        assert again.choices() == manager.reasoner.choices()


def test_another_process_reaches_the_same_conclusions():
    script = (
        f"import runpy; globals().update(runpy.run_path({__file__!r}));"
        "print([(m.conclusions(), m.reasoner.doubts()) for m in"
        " [taught(b, 0.5) for b in generate_rulebooks('wild', 3, 16)]])"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second and b"inferred" in first


def test_unknown_acts_are_refused():
    with pytest.raises(InputError, match="all or paper"):
        BeliefReasoner(standard_rulebook("gobblet").equipment, 0, "some")


def test_the_win_is_found_on_a_board_from_a_game():
    equipment = standard_rulebook("connect-four").equipment
    pieces = [f"piece({cell}, light)" for cell in ("a1", "b2", "c3", "d4", "c1", "e1", "d2", "g1")]
    pieces += [f"piece({cell}, dark)" for cell in ("b1", "c2", "d1", "d3", "f1", "e2", "a2")]
    manager = Manager(equipment, BeliefReasoner, 0)
    manager.observe(manager.read(OPENING, parse(f"Show({', '.join(pieces)})")))
    known = manager.reasoner.conclusions()
    assert known[Win(equipment.grid.mask(["a1", "b2", "c3", "d4"]), "color")] == "shown"
    assert {win.cells.bit_count() for win in known} == {4}
