import pytest

from dialogue.scoring import Accuracy, accuracy, mean_accuracy
from games.rulebook import Rulebook, Win, standard_rulebook

TRUTH = standard_rulebook("gobblet")


def learned(wins):
    return Rulebook("learned", TRUTH.equipment, frozenset(wins))


def test_the_true_rulebook_is_exact():
    assert accuracy(TRUTH, TRUTH) == Accuracy(1, 1, 1, 1)


def test_missing_and_wrong_wins_both_count():
    wins = [*TRUTH.sorted_wins()[:4], Win(0b110011, "color")]
    assert accuracy(learned(wins), TRUTH) == pytest.approx((0.8, 0.4, 8 / 15, 0))


def test_learning_nothing_is_precise_and_worthless():
    assert accuracy(learned([]), TRUTH) == Accuracy(1, 0, 0, 0)


def test_the_mean_is_over_rulebooks():
    assert mean_accuracy([Accuracy(1, 1, 1, 1), Accuracy(1, 0, 0, 0)]) == (1, 0.5, 0.5, 0.5)
    with pytest.raises(ValueError, match="no scores"):
        mean_accuracy([])
