from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.equipment import Equipment
from games.errors import InputError
from nlu_nlg.mrl import parse
from nlu_nlg.mrl.parser import grammar
from nlu_nlg.seq2seq.source import WordReader
from nlu_nlg.seq2seq.vocabulary import END, Vocabulary
from nlu_nlg.understanding.dialects import Heard, SlotDialect, TuteeDialect
from nlu_nlg.understanding.linear import base_tokens
from nlu_nlg.understanding.synthetic.composing import composed

DIALECT = TuteeDialect()
ROWS = composed(600, Random(0))
VOCABULARY = Vocabulary(
    [*base_tokens(), *(t for r in ROWS for t in DIALECT.tokens(r.mrl, Heard.of(r.text, "")))]
)
GEMS = Equipment.from_dict(
    {
        "name": "gems",
        "columns": 4,
        "rows": 4,
        "properties": {"stone": ["ruby", "opal", "jade"], "size": ["big", "tiny"]},
    }
)


def guide_for(heard):
    return DIALECT.guide(VOCABULARY, WordReader(64)(heard.say))


def test_every_composed_meaning_is_allowed_and_comes_back_whole():
    for row in ROWS:
        heard = Heard.of(row.text, row.question)
        tokens, guide = DIALECT.tokens(row.mrl, heard), guide_for(heard)
        assert DIALECT.mrl(tokens, heard) == row.mrl
        for token in tokens:
            assert guide.allowed()[VOCABULARY[token]], (row, token)
            guide = guide.after(VOCABULARY[token])
        assert guide.allowed()[END]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(["yes", "a1", "z9 b2 b2 c10"]), st.randoms(use_true_random=True))
def test_whatever_the_guide_allows_is_a_reply_in_the_grammar(say, rng):
    heard = Heard.of(say, "")
    guide, tokens = guide_for(heard), []
    while not (guide.allowed()[END] and rng.random() < 0.15):
        allowed = [token for token in np.flatnonzero(guide.allowed()) if token != END]
        # By kind first, or the many terms would crowd out the rare moves.
        kind = rng.choice(sorted({guide.grammar.kinds[token].value for token in allowed}))
        tokens.append(rng.choice([t for t in allowed if guide.grammar.kinds[t].value == kind]))
        guide = guide.after(tokens[-1])
    mrl = DIALECT.mrl(VOCABULARY.decode(tokens), heard)
    assert grammar().parse(mrl.lower(), start="reply") == parse(mrl)


@pytest.mark.parametrize(
    ("say", "mrl", "moves"),
    [
        ("E9,e9", "Win(cells(e9,e9))", "<copy> <copy>"),
        ("a1b1 or a 2x2", "Win(cells(a1,b1))", "<copy> <copy>"),
        ("a1 b1, no, a1 a2", "Win(cells(a1,a2))", "<skip> <skip> <copy> <copy>"),
        ("c3 4", "Win(cells(c3,c4))", "<copy> letter:c number:4"),
        ("b2 then a1", "Win(cells(a1,b2))", "<skip> <copy> <rewind> <copy>"),
    ],
)
def test_cells_are_copied_as_typed(say, mrl, moves):
    assert DIALECT.tokens(mrl, Heard.of(say, "")) == ["Win(", "cells(", *moves.split()]


def test_a_users_own_properties_are_swapped_for_known_ones_and_back():
    heard = Heard.of("All JADE, or tiny opals, or the same size or stone", "", GEMS)
    assert heard.say == "all solid, or tall hollow, or the same height or fill"
    tokens = ["Win(", "same(height)", "same(fill)", "all(solid)"]
    assert DIALECT.mrl(tokens, heard) == "Win(same(size, stone), all(jade))"


def test_readings_with_one_rulebook_are_pooled():
    heard = Heard.of("", "", Equipment.from_dict("gobblet"))
    line, listed, fewer = (
        DIALECT.gist(f"Win({patterns}, length(4), same(color))", heard)
        for patterns in ("line", "row, column, diagonal", "row, column")
    )
    assert line == listed != fewer


def test_a_slot_mrl_comes_back_whole():
    dialect, heard = SlotDialect(), Heard.of("", "")
    for mrl in ("name[The Mill], area[city centre]", "request(food[])", "bye()"):
        assert dialect.mrl(dialect.tokens(mrl, heard), heard) == mrl


def test_a_reply_past_the_limit_is_refused():
    with pytest.raises(InputError, match="at most 2,000 characters"):
        Heard.of("y" * 1_000_000, "")
