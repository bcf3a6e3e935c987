import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialogue.rulebook_generator import generate_rulebooks
from games.equipment import load_equipment
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import Meaning, parse
from nlu_nlg.mrl.grounding import stated_rulebook
from nlu_nlg.summary.claims import claims_for
from nlu_nlg.summary.wording import describe


@st.composite
def rulebooks(draw):
    """Some shapes, each in some of its placements, with values and losses."""
    equipment = load_equipment(draw(st.sampled_from(["quarto", "gobblet", "connect-four"])))
    grid, wins = equipment.grid, {}
    for _ in range(draw(st.integers(1, 4))):
        shape = sum(1 << c for c in draw(st.sets(st.integers(0, 15), min_size=2, max_size=4)))
        masks = [m for way in grid.orientations(shape) for m in grid.placements(way)]
        left_out = draw(st.sets(st.sampled_from(masks)))
        name = draw(st.sampled_from(list(equipment.properties)))
        value = draw(st.sampled_from([None, None, *equipment.properties[name]]))
        outcome = draw(st.sampled_from(["win", "win", "lose"]))
        kept = left_out if draw(st.booleans()) else set(masks) - left_out
        wins |= {(mask, name): Win(mask, name, value, outcome) for mask in kept}
    return Rulebook("any", equipment, frozenset(wins.values()))


def means(rulebook):
    claims = claims_for(rulebook)
    return (
        stated_rulebook(parse(str(Meaning(claims))), rulebook.equipment).wins if claims else set()
    )


@given(rulebooks())
def test_a_summary_means_exactly_its_rulebook(rulebook):
    assert means(rulebook) == rulebook.wins


@pytest.mark.parametrize("style", ["house", "wild"])
def test_different_rulebooks_never_read_the_same(style):
    said = {}
    for rulebook in generate_rulebooks(style, 60, seed=1):
        assert means(rulebook) == rulebook.wins
        words = describe(claims_for(rulebook), rulebook.equipment)
        assert said.setdefault((rulebook.equipment, words), rulebook.wins) == rulebook.wins


@pytest.mark.parametrize(
    ("mrl", "game", "words"),
    [
        (
            "Win(row, column, same(height)), NoWin(row(top))",
            "quarto",
            "You win with any row or column of four, all of one height, but not the top row.",
        ),
        (
            "Win(line, length(4)), Lose(line, length(3))",
            "connect-four",
            "You win with any row, column or diagonal of four, all in your colour. "
            "You lose by making any row, column or diagonal of three, all in your colour.",
        ),
        (
            "Win(block, only(tall))",
            "quarto",
            "You win with any 2x2 block, all tall (no other value).",
        ),
    ],
)
def test_regular_rules_take_a_sentence_or_two(mrl, game, words):
    rulebook = stated_rulebook(parse(mrl), load_equipment(game))
    assert describe(claims_for(rulebook), rulebook.equipment) == words
