import numpy as np

from dialogue.belief.asking import LIST
from dialogue.evidence import Question
from dialogue.policies.contrasts import ContrastingLearner
from dialogue.policies.episodes import Step
from dialogue.policies.recipes import RECIPES
from dialogue.protocols import Choices, Option
from nlu_nlg.mrl import Signal

ASK = Question(Signal.NEW_WIN)
FINISH = Option(Question(Signal.FINISH), "finish", "Finish", (0.0, 0.0, 0.0))
OVER = Choices((0.5, 1.0, 1.0, 0.0, 0.1, 1.0), (FINISH,))


def offer(list_gain):
    demonstration = Option(ASK, "new", "NewWinC()", (0.5, 0.3, 0.2))
    listing = Option(ASK, "same", LIST, (list_gain, 0.3, 0.2))
    return Choices((0.5, 0.5, 0.3, 0.1, 0.05, 1.0), (demonstration, listing, FINISH))


def test_the_better_turn_is_found_though_the_states_value_is_hidden():
    """Lists earn less, but look best, and so are mostly asked, where any turn would earn much."""
    learner, rng = ContrastingLearner(RECIPES["default"]), np.random.default_rng(0)
    for _ in range(600):
        rich = rng.random() < 0.5
        choices = offer(0.58 if rich else 0.42)
        option = learner.choose(choices, rng)
        if option is not FINISH:
            reward = 0.1 + 0.1 * rich - 0.02 * (option.kind == LIST)
            learner.learn([Step(choices, option, reward)], OVER)
    policy = learner.policy()
    assert policy.prior_mean().choose(offer(0.58), rng).kind == LIST
    assert policy.choose(offer(0.58), rng).scope == "new"
