import datasets
import pytest

from dialogue.corpus.audit import Auditor, audit
from dialogue.corpus.building import UNSEEN, rows_of, simulate_all, write_corpus
from dialogue.corpus.simulation import simulate
from dialogue.evidence import Listed, Reviewed
from dialogue.interpretation import Situation, interpret
from nlu_nlg.corpus import load_corpus
from nlu_nlg.generation.loading import load_nlg
from nlu_nlg.generation.phrasebook import Phrasebook
from nlu_nlg.generation.scenes import scene_of
from nlu_nlg.mrl import parse


@pytest.fixture(scope="module")
def dialogues():
    return simulate_all(range(UNSEEN, UNSEEN + 60))


@pytest.fixture(scope="module")
def exchanges(dialogues):
    return [exchange for dialogue in dialogues for exchange in dialogue.exchanges]


def test_the_corpus_loads_through_datasets_with_its_splits(dialogues, tmp_path):
    counts = write_corpus((row for one in dialogues for row in rows_of(one)), tmp_path / "corpus")
    loaded = datasets.load_dataset(
        "json", data_dir=tmp_path / "corpus", cache_dir=tmp_path / "cache"
    )
    assert [len(loaded[name]) for name in ("train", "validation", "test")] == list(counts.values())
    assert set(loaded["test"]["equipment"]) == {"quarto", "connect-four", "gobblet"}
    assert set(loaded["test"]["agent"]) == {"default", "paper"}
    trained, tested = (
        {p for row in loaded[name]["phrasing"] for p in row.split()} for name in ("train", "test")
    )
    assert not trained & tested


def test_rows_hold_their_scene_and_the_question_before(dialogues, tmp_path):
    write_corpus(rows_of(dialogues[0]), tmp_path)
    rows = load_corpus(tmp_path)
    assert [row.question for row in rows[1:]] == [row.text for row in rows[:-1]]
    for row, exchange in zip(rows[::2], dialogues[0].exchanges, strict=True):
        assert (parse(row.mrl), scene_of(row)) == (exchange.turn, exchange.scene)


def test_a_seed_gives_the_same_dialogue_again():
    assert list(rows_of(simulate(3, seed=1))) == list(rows_of(simulate(3, seed=1)))
    assert list(rows_of(simulate(3, seed=1))) != list(rows_of(simulate(3, seed=2)))


def test_typed_lists_and_corrections_teach_what_the_partner_meant(exchanges):
    book, compared = Phrasebook("test"), 0
    for variant, one in enumerate(exchanges):
        situation = Situation(one.scene.equipment, one.question, this=one.scene.cells)
        typed = book.reply(one.reply, one.scene, one.turn, variant).meaning
        meant, heard = (
            [fact for fact in interpret(m, situation) if isinstance(fact, Listed | Reviewed)]
            for m in (one.reply, typed)
        )
        assert meant == heard
        compared += len(meant)
    assert compared > 50


def test_the_shipped_model_says_exactly_its_mrl_in_many_ways(dialogues):
    result = audit(load_nlg("default"), dialogues[:30])
    assert result.faults == []
    assert result.fixed_sentences < 0.01
    assert result.wordings > 100


def test_the_next_variant_rephrases(exchanges):
    say = load_nlg("default").say
    assert all(say(e.turn, e.scene, 7) != say(e.turn, e.scene, 8) for e in exchanges[:60])


def test_the_audit_catches_the_words_of_another_question(exchanges):
    say, auditor = load_nlg("plain").say, Auditor(exchanges)
    assert not any(auditor.faults([(one, say(one.turn, one.scene)) for one in exchanges]))
    # Sorting makes neighbours as alike as can be: the same game, and nearly the same act.
    asked = sorted(
        (one for one in exchanges if one.scene.cells or "board" in str(one.turn)),
        key=lambda one: (one.scene.equipment.name, str(one.question.act), str(one.turn)),
    )
    said = [say(one.turn, one.scene) for one in asked]
    swapped = [
        (one, text) for one, own, text in zip(asked, said, said[1:], strict=False) if own != text
    ]
    assert len(swapped) > 100
    assert all(auditor.faults(swapped))
