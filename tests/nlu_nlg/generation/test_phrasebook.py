from itertools import combinations

import pytest

from games.equipment import load_equipment
from nlu_nlg.generation.phrasebook import SPLITS, Phrasebook, phrasings
from nlu_nlg.generation.tokens import delexicalise, join, tokenise
from nlu_nlg.mrl import parse
from nlu_nlg.protocols import Scene

QUARTO = load_equipment("quarto")
SCENE = Scene(QUARTO, QUARTO.grid.column(3), shown=1)


@pytest.mark.parametrize("speaker", ["agent", "teacher"])
def test_no_wording_is_in_two_splits_and_every_frame_is_in_all(speaker):
    by_split = [phrasings(speaker, split) for split in SPLITS]
    assert all(texts for frames in by_split for texts in frames.values())
    wordings = [
        {text.lower().strip(".!") for texts in frames.values() for text in texts.values()}
        for frames in by_split
    ]
    assert sum(map(len, wordings)) > 300
    assert [one & other for one, other in combinations(wordings, 2)] == [set()] * 3


def meanings(reply, question):
    book = Phrasebook("test")
    return {str(book.reply(parse(reply), SCENE, parse(question), n).meaning) for n in range(40)}


def test_a_board_is_typed_as_its_cells_and_what_its_pieces_share():
    shown = "Show(piece(a1,light,tall,round), piece(b1,dark,tall,round), piece(b2,dark,tall,round))"
    assert meanings(shown, "NewWinC()") == {"Win(cells(a1,b1,b2), all(round, tall))"}
    unlike = "Show(piece(a1, light, tall), piece(b1, dark, short))"
    assert meanings(unlike, "NewWinC()") == {unlike}


def test_angles_become_cells_about_the_pivot_that_was_asked_of():
    assert meanings("Inform([180])", "Request(rotate((3,3)))") == {
        "Win(span(a4,d4))",
        "Win(cells(a4,b4,c4,d4))",
    }
    assert meanings("Inform()", "Request(rotate())") == {"Negate()"}


def test_a_variant_repeats_and_others_differ():
    say, meaning = Phrasebook().say, parse("ContextSwitch(D_2), Confirm(removepiece((3,3)))")
    assert say(meaning, SCENE, 5) == Phrasebook().say(meaning, SCENE, 5)
    texts = {say(meaning, SCENE, variant) for variant in range(40)}
    assert len(texts) > 30
    assert any("top-right corner" in text for text in texts)


def test_values_are_found_as_people_write_them():
    slots = {"cells": ["a1, b1 and c1"], "cell": ["a1"], "property": ["colour"]}
    found = delexicalise("Do A1 b1,c1 win by {Color}, without a1?", slots)
    assert found.template == "Do {cells} win by ({property}), without {cell}?"
    assert join(tokenise(found.template)) == found.template
    assert delexicalise("column a", {"cells": ["column a"], "column": ["column a"]}).doubtful
