import pytest

from dialogue.experiments.comparison import Comparison, Parts, arms_of
from games.errors import InputError
from games.rulebook import standard_rulebook

GOBBLET = [standard_rulebook("gobblet")]


def test_the_part_with_several_names_is_swapped_and_the_rest_kept():
    part, arms = arms_of({"agent": ["paper"], "policy": ["greedy", "random"], "nlu": []})
    assert part == "policy"
    assert arms == [Parts("paper", "greedy"), Parts("paper", "random")]


def test_a_lone_name_is_compared_with_the_default():
    assert arms_of({"partner": ["terse"]}) == ("partner", [Parts(), Parts(partner="terse")])


@pytest.mark.parametrize("given", [{}, {"agent": ["a", "b"], "policy": ["c", "d"]}])
def test_exactly_one_part_is_swapped(given):
    with pytest.raises(InputError, match="exactly one"):
        arms_of(given)


def test_seeds_are_paired_so_a_system_does_not_differ_from_itself():
    same = Comparison("agent", [Parts("paper")] * 2, GOBBLET, 0.5, turns=4, repeats=6)
    first, second = same.report(list(same.pairs()))
    assert first["means"]["f1"]["low"] < first["means"]["f1"]["high"]
    assert first["means"]["turns"]["mean"] == 4
    assert set(second["differences"]["f1"].values()) == {0}
    assert second["models"]["policy"]
    assert second["versions"]["tutee"]


def test_an_nlu_cannot_be_compared_without_english():
    with pytest.raises(InputError, match="English channel"):
        Comparison("nlu", [Parts(), Parts(nlu="embedded")], GOBBLET)
