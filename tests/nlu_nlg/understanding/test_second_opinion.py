import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu_nlg.seq2seq.source import WordReader
from nlu_nlg.understanding import loading
from nlu_nlg.understanding.second_opinion import SecondOpinion

ACTS = ["Affirm", "Negate", "Other"]
read = WordReader(64)
texts = st.text("abc ?", max_size=12)
replies = st.lists(st.tuples(st.builds(read, texts, texts), st.sampled_from(ACTS)), max_size=6)


def guess(opinion, say, question=""):
    return ACTS[opinion.scores(read(say, question), ACTS).argmax()]


def test_it_knows_a_word_by_its_letters_and_apart_from_the_question():
    seen = [(read("certainly", "never?"), "Affirm"), (read("never", "certainly?"), "Negate")]
    opinion = SecondOpinion().having_seen(seen)
    assert guess(opinion, "certanly") == "Affirm"
    assert guess(opinion, "never", "really?") == "Negate"


@given(texts, texts)
def test_with_nothing_counted_it_favours_no_act(say, question):
    assert np.exp(SecondOpinion().scores(read(say, question), ACTS)) == pytest.approx(1 / 3)


@given(replies, replies)
def test_counting_in_two_goes_is_counting_once(early, late):
    first = SecondOpinion().having_seen(early)
    assert first.having_seen(late).counts == SecondOpinion().having_seen(early + late).counts
    assert first.counts == SecondOpinion().having_seen(early).counts


def test_disagreement_lowers_the_confidence_and_is_saved_with_the_model(tmp_path):
    nlu, reply = loading.restore(loading.model_folder("embedded")), ("yes", "Does it win?")
    alone = nlu.understand(*reply)[0]
    nlu.second_opinion = SecondOpinion(weight=1).having_seen([(read("yes"), "Negate")] * 50)
    nlu.second_opinion = nlu.second_opinion.having_seen([(read("aha"), "Affirm")] * 500)
    loading.save(nlu, tmp_path)
    pooled = loading.restore(tmp_path).understand(*reply)[0]
    assert pooled.confidence == pytest.approx(nlu.understand(*reply)[0].confidence)
    assert pooled.confidence < alone.confidence
