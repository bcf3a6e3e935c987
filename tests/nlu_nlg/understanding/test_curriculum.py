import json
from random import Random

import numpy as np
import pytest
from scipy.special import softmax

from games.errors import InputError
from nlu_nlg.corpus import Row
from nlu_nlg.understanding.calibration import choose_threshold, fit_pooling
from nlu_nlg.understanding.curriculum import Curriculum, written
from nlu_nlg.understanding.outside import Outside
from nlu_nlg.understanding.respelling import Respeller
from nlu_nlg.understanding.statements import stated_wins
from nlu_nlg.understanding.synthetic import variations
from nlu_nlg.understanding.synthetic.composing import composed
from nlu_nlg.understanding.synthetic.typos import with_typos


def outcomes(change, text, mrl, question="how do you win?"):
    rows = (change(Row(text, mrl, question), Random(seed)) for seed in range(40))
    return {row and (row.question, row.text, row.mrl) for row in rows}


def test_the_corpus_is_as_large_as_promised_and_no_batch_is_in_two_splits():
    splits = [written(split) for split in ("train", "dev", "test")]
    batches = [{row.author for row in rows} for rows in splits]
    assert sum(map(len, batches)) == len(set().union(*batches))
    folders = ["/rules/" in row.where.replace("\\", "/") for rows in splits for row in rows]
    assert sum(folders) >= 2_000
    assert len(folders) - sum(folders) >= 10_000


def test_composing_is_seeded_and_leaves_no_fragment_unexpanded():
    rows = composed(800, Random(3))
    assert rows == composed(800, Random(3))
    assert not [row for row in rows if set(row.text + row.question) & set("<[|")]


def test_words_and_labels_change_together():
    asked = "how do you win?"
    lengths = outcomes(variations.other_lengths, "four across", "Win(row, length(4))")
    assert (asked, "five across", "Win(row, length(5))") in lengths
    turned = outcomes(variations.other_directions, "rows, not columns", "Win(row), NoWin(column)")
    assert (asked, "diagonals, not rows", "Win(diagonal), NoWin(row)") in turned
    swapped = outcomes(variations.other_properties, "they're all tall", "Affirm()", "is it height?")
    assert ("is it shape?", "they're all round", "Affirm()") in swapped


def test_a_change_gives_up_on_words_that_it_cannot_follow():
    assert outcomes(variations.other_directions, "across or down", "Win(row, column)") == {None}
    assert outcomes(variations.other_properties, "all big", "Win(all(tall))") == {None}
    corners = ("four across or the four corners", "Win(row, corners, length(4))")
    assert outcomes(variations.other_lengths, *corners) == {None}


def test_typos_spare_cells_and_numbers():
    typed = {with_typos("a1 to d4, 4 diagonally", Random(seed)) for seed in range(20)}
    assert len(typed) > 10
    assert all(text.startswith("a1 to d4, 4 ") for text in typed)


def test_outside_intents_keep_their_meaning(tmp_path):
    with pytest.raises(InputError, match="none of the folders"):
        Outside(tmp_path)
    (tmp_path / "clinc150").mkdir()
    pairs = [["sure", "yes"], ["cancel it", "cancel"], ["is it sunny", "weather"]]
    (tmp_path / "clinc150" / "data_full.json").write_text(json.dumps({"train": pairs}))
    assert [row.mrl for row in Outside(tmp_path).clinc("train")] == ["Affirm()", "Other()"]
    assert Outside(tmp_path).circa("train") == []


@pytest.mark.parametrize("weight", [0, 0.5])
def test_pooling_undoes_overconfidence_and_finds_what_a_second_opinion_is_worth(weight):
    rng = np.random.default_rng(0)
    first, second = np.log(rng.dirichlet([0.5] * 3, size=(2, 4000)))
    chances = softmax(first + weight * second, axis=1)
    truth = (chances.cumsum(1) < rng.random((4000, 1))).sum(1)
    fitted = fit_pooling(np.stack([2 * first, second]), truth)
    assert fitted == pytest.approx((2, weight), rel=0.1, abs=0.05)


def test_the_threshold_stops_errors_unless_that_means_asking_too_often():
    confidence = np.array([0.79] * 3 + [0.9] * 20 + [0.999] * 77)
    assert 0.79 < choose_threshold(confidence, confidence > 0.8) <= 0.8
    assert 0.89 < choose_threshold(confidence, confidence > 0.95) <= 0.9


def test_typos_are_mended_but_other_words_are_left_alone():
    counts = {"not": 900, "exit": 9, "row": 300, "from": 90, "form": 20}
    respell = Respeller(counts, is_english={"now"}.__contains__)
    assert respell("nto exot, rpw a1") == "not exit, row a1"
    assert respell("form now zebra asdfgh") == "form now zebra asdfgh"


def test_a_small_epoch_keeps_the_mix_and_moves_on_to_other_rows():
    curriculum = Curriculum()
    vars(curriculum)["rows"] = written("dev")
    first, second = (curriculum.epoch(number, size=200) for number in range(2))
    assert len(first) == pytest.approx(200, abs=2)
    lines = [{row.where for row in rows if row.where} for rows in (first, second)]
    assert 0 < len(lines[0]) < len(first)
    assert not lines[0] & lines[1]


def test_only_general_rules_with_a_property_state_a_rulebook():
    assert len(stated_wins(Row("", "Win(row, length(4), same(height))"))) == 4
    assert not stated_wins(Row("", "Win(row(1), all(tall))"))
    assert not stated_wins(Row("", "Affirm(), Win(row, length(4), same(height))"))
