import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialogue.rulebook_generator import generate_rulebook, generate_rulebooks
from games.equipment import Equipment
from games.errors import InputError
from games.rulebook import Rulebook


@pytest.mark.parametrize("style", ["house", "wild"])
def test_a_seed_gives_one_stream_of_varied_rulebooks(style):
    rulebooks = generate_rulebooks(style, 40, seed=3)
    assert rulebooks[:10] == generate_rulebooks(style, 10, seed=3)
    assert rulebooks != generate_rulebooks(style, 40, seed=4)
    assert len({book.wins for book in rulebooks}) > 30
    assert sum(book.equipment.name == "quarto" for book in rulebooks) == 20


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(1, 8), st.integers(3, 8), st.sampled_from(["house", "wild"]), st.integers(0, 99))
def test_any_board_gets_a_valid_rulebook(columns, rows, style, seed):
    equipment = Equipment.from_dict({"name": "mine", "columns": columns, "rows": rows})
    rulebook = generate_rulebook(equipment, style, np.random.default_rng(seed))
    assert rulebook.wins
    assert Rulebook.from_dict(rulebook.as_dict()) == rulebook


def test_an_unknown_style_is_refused():
    with pytest.raises(InputError, match="house or wild"):
        generate_rulebooks("tame", 1, seed=0)
