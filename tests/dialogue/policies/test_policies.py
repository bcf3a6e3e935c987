import subprocess
import sys
from statistics import fmean

import numpy as np
import pytest

from dialogue.agents import AGENTS, POLICIES, load_agent
from dialogue.lesson import Lesson
from dialogue.manager import MAX_TURNS
from dialogue.policies import rewards
from dialogue.policies.episodes import Episode
from dialogue.policies.recipes import RECIPES
from dialogue.rulebook_generator import generate_rulebooks
from dialogue.scoring import accuracy
from dialogue.simulation import simulate
from games.equipment import Equipment
from games.errors import InputError
from games.rulebook import standard_rulebook

OWN = Equipment.from_dict({"name": "small board", "columns": 5, "rows": 3})


def played(agent, policy, truth, level, seed, turns=MAX_TURNS):
    recipe = RECIPES[agent]
    episode = Episode(recipe.reasoner, recipe.reward, truth, level, seed)
    chooser = load_agent(agent, policy, truth.equipment).policy
    episode.follow(chooser, np.random.default_rng(seed), turns)
    return episode


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("agent", AGENTS)
def test_every_policy_takes_what_is_on_offer_on_any_equipment(agent, policy):
    (truth,) = generate_rulebooks("house", 1, seed=950, equipment=OWN)
    episode = played(agent, policy, truth, 0.7, 0, turns=12)
    assert episode.steps
    assert all(step.option in step.choices.options for step in episode.steps)


@pytest.mark.parametrize("game", ["quarto", "connect-four", "gobblet"])
@pytest.mark.parametrize("level", [1, 0.5, 0.2])
def test_the_paper_agents_policies_beat_a_random_one(game, level):
    trained, random = (
        fmean(played("paper", name, standard_rulebook(game), level, n).total for n in range(15))
        for name in ("trained", "random")
    )
    assert trained > random


@pytest.mark.parametrize("game", ["quarto", "connect-four", "gobblet"])
def test_the_default_agent_learns_a_standard_game_and_stops(game):
    truth = standard_rulebook(game)
    lesson = simulate(truth, 1.0)
    assert lesson.rulebook().wins == truth.wins
    assert lesson.sure
    assert lesson.turns <= 10


def test_an_episode_is_the_dialogue_that_simulate_holds():
    truth = standard_rulebook("quarto")
    episode, lesson = (
        played("default", None, truth, 0.5, 3, 6),
        simulate(truth, 0.5, turns=6, seed=3),
    )
    assert episode.manager.observations == lesson.notebook.manager.observations


@pytest.mark.parametrize("game", ["quarto", "gobblet"])
def test_a_lesson_ends_with_a_read_back(game):
    lesson = Lesson(game, nlg="plain")
    lesson.receive("Win(row, column, length(4), same(color)), Only()")
    assert lesson.turn.mrl.startswith("ReadBack(")
    lesson.receive("Affirm()")
    assert lesson.finished


def test_a_teacher_who_never_knows_is_let_go():
    lesson = Lesson("quarto", nlg="plain")
    lesson.receive("Win(row(1), all(tall))")
    for _ in range(13):
        lesson.receive("Unknown()")
    assert lesson.finished


def test_the_rewards_add_up_to_knowledge_less_turns():
    truth = standard_rulebook("gobblet")
    episode = played("default", "greedy", truth, 0.5, 1, turns=rewards.PATIENCE)
    score = accuracy(episode.manager.rulebook(), truth)
    bonus = rewards.EXACTNESS + rewards.SURENESS * episode.manager.reasoner.sure()
    knowledge = score.f1 + bonus * score.exact
    assert episode.total == pytest.approx(knowledge - rewards.TURN_COST * episode.turns)


def test_a_users_policy_is_loaded_by_name(tmp_path, monkeypatch):
    (tmp_path / "hasty.py").write_text(
        "class Hasty:\n    def choose(self, choices, rng):\n        return choices.options[-1]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert simulate(standard_rulebook("gobblet"), 1.0, policy="hasty:Hasty").turns == 1


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["papr"], "Did you mean 'paper'"),
        (["default", "gready"], "Did you mean 'greedy'"),
        (["default", "."], "policy.safetensors"),
        (["default", "builtins:dict"], "no choose method"),
    ],
)
def test_a_wrong_name_is_explained(names, message):
    with pytest.raises(InputError, match=message):
        load_agent(*names)


def test_loading_an_agent_imports_nothing_slow():
    code = (
        "import sys; from dialogue.agents import *; [load_agent(name) for name in AGENTS];"
        "print(*{'torch', 'scipy', 'sklearn', 'numba'} & set(sys.modules), end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == ""
