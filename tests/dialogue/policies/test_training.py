from statistics import fmean

import numpy as np
import pytest

from dialogue.agents import load_agent
from dialogue.policies.courses import Course
from dialogue.policies.episodes import Episode
from dialogue.policies.storage import POLICY_FILE, read_arrays, write_arrays
from dialogue.policies.training import CHECKPOINT_FILE, Training
from games.equipment import load_equipment
from games.errors import InputError
from games.rulebook import standard_rulebook

GOBBLET = Course("paper", load_equipment("gobblet"), 0.2)


@pytest.fixture
def folder(tmp_path):
    Training(GOBBLET).run(3).save(tmp_path)
    return tmp_path


def test_training_raises_the_return():
    truth = standard_rulebook("connect-four")
    training = Training(Course("paper", truth.equipment, 0.4))

    def mean_return():
        recipe, policy, totals = training.recipe, training.learner.policy(), []
        for seed in range(15):
            episode = Episode(recipe.reasoner, recipe.reward, truth, 0.4, seed)
            episode.follow(policy, np.random.default_rng(seed), 40)
            totals.append(episode.total)
        return fmean(totals)

    before = mean_return()
    training.run(120)
    assert mean_return() > 2 * before > 0


@pytest.mark.parametrize(("course", "total"), [(GOBBLET, 110), (Course("default", seed=950), 6)])
def test_resuming_gives_exactly_the_same_policy(course, total, tmp_path):
    Training(course).run(total // 2).save(tmp_path / "parts")
    Training.open(course, tmp_path / "parts").run(total).save(tmp_path / "parts")
    Training(course).run(total).save(tmp_path / "whole")
    parts, whole = ((tmp_path / name / POLICY_FILE).read_bytes() for name in ("parts", "whole"))
    assert parts == whole


def test_a_checkpoint_of_another_course_is_left_alone(folder):
    with pytest.raises(InputError, match="differs in its informativeness"):
        Training.open(Course("paper", GOBBLET.equipment, 0.5), folder)
    (folder / CHECKPOINT_FILE).unlink()
    with pytest.raises(InputError, match="no checkpoint"):
        Training.open(GOBBLET, folder)


def test_a_checkpoint_of_another_learner_says_how_to_go_on(folder):
    arrays, header = read_arrays(folder / CHECKPOINT_FILE)
    write_arrays(folder / CHECKPOINT_FILE, arrays, header | {"settings": []})
    with pytest.raises(InputError, match="the Tutee that began it"):
        Training.open(GOBBLET, folder)


def test_a_policy_is_only_for_its_agent(folder):
    assert load_agent("paper", str(folder)).policy.levels[0].weights.any()
    with pytest.raises(InputError, match="not trained for the default agent"):
        load_agent("default", str(folder))


def test_a_later_version_is_refused_naming_both(folder):
    arrays, header = read_arrays(folder / POLICY_FILE)
    write_arrays(folder / POLICY_FILE, arrays, header | {"version": 7})
    with pytest.raises(InputError, match=r"version 7.*version 1"):
        load_agent("paper", str(folder))


def test_a_file_that_was_cut_short_is_named(folder):
    path = folder / POLICY_FILE
    path.write_bytes(path.read_bytes()[:-50])
    with pytest.raises(InputError, match=r"policy\.safetensors is damaged"):
        load_agent("paper", str(folder))


def test_the_default_course_mixes_equipment_levels_and_partners():
    truths, levels, partners = zip(*map(Course().setup, range(200)), strict=True)
    assert {truth.name for truth in truths} == {"invented"}
    assert len({truth.equipment.name for truth in truths}) == 3
    assert (len(set(levels)), len(set(partners))) == (6, 5)
