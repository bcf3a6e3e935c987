import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from dialogue.agents import AGENTS
from dialogue.environment import DialogueEnv
from games.rulebook import standard_rulebook


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("agent", AGENTS)
def test_it_passes_gymnasiums_checks(agent):
    check_env(DialogueEnv(agent), skip_render_check=True)


def test_asking_for_wins_teaches_until_the_cut_off():
    env = DialogueEnv("paper", [standard_rulebook("gobblet")], 1.0, turns=10)
    env.reset(seed=0)
    steps = [env.step(env.actions.index("new")) for _ in range(9)]
    assert [step[2:4] for step in steps] == [(False, False)] * 8 + [(False, True)]
    assert steps[-1][-1]["exact"] == 1


def test_an_action_that_is_not_on_offer_wastes_the_turn():
    env = DialogueEnv("paper")
    observation, _ = env.reset(seed=0)
    review = env.actions.index("review")
    assert not observation["mask"][review]
    _, reward, terminated, _, info = env.step(review)
    assert (reward, terminated, info["turns"]) == (-2, False, 2)


def test_finishing_ends_the_episode():
    env = DialogueEnv()
    env.reset(seed=0)
    assert env.step(env.actions.index("finish"))[1:4] == (0, True, False)
    with pytest.raises(ResetNeeded):
        env.step(0)
