import json
import random

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from games.errors import InputError
from nlu_nlg.seq2seq.batches import Example, by_length
from nlu_nlg.seq2seq.config import Architecture, Schedule
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.search import Unguided, beam_search
from nlu_nlg.seq2seq.storage import MODEL_FILE, load_model, save_model
from nlu_nlg.seq2seq.training import Trainer, likelihood
from nlu_nlg.seq2seq.vocabulary import END, Vocabulary

WORDS = ["red", "green", "blue", "gold"]
TINY = Architecture(hidden=32, embedding=16, buckets=128, heads=2, dropout=0.1, hints=0.1)


def new_model():
    return Seq2Seq(TINY, Vocabulary(WORDS))


def reversals(model, count=200):
    rng = random.Random(0)
    lists = [rng.choices(WORDS, k=rng.randint(1, 3)) for _ in range(count)]
    return [Example(model.read(" ".join(w)), model.vocabulary.encode(w[::-1])) for w in lists]


def train(model, folder, epochs=2, score=None, examples=None, **options):
    data = reversals(model)
    schedule = Schedule(epochs=epochs, batch_tokens=100, learning_rate=1e-2, average=0.5, **options)
    trainer = Trainer(model, schedule, folder, "reversals")
    return trainer.run(examples or (lambda epoch: data), score or (lambda m: likelihood(m, data)))


def best(model, text, **options):
    found = beam_search(model, model.encode([model.read(text)]), **options)[0]
    return model.vocabulary.decode(found[0].tokens)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    model = new_model()
    train(model, tmp_path_factory.mktemp("run"), epochs=18)
    return model


def test_it_learns_to_reverse_and_survives_saving(trained, tmp_path):
    save_model(trained, tmp_path, "reversing", {"note": 1})
    loaded, details = load_model(tmp_path, "reversing")
    assert best(loaded, "red gold blue") == ["blue", "gold", "red"]
    assert details == {"note": 1}
    with pytest.raises(InputError, match="for reversing, not for nlu"):
        load_model(tmp_path, "nlu")


def test_search_scores_are_the_models_own_alone_or_in_a_batch(trained):
    sources = [trained.read(text) for text in ("red", "blue green gold", "gold red")]
    for source, found in zip(sources, beam_search(trained, trained.encode(sources)), strict=True):
        for hypothesis in found:
            example = Example(source, [*hypothesis.tokens, END])
            expected = -trained.loss([example]).item()
            assert hypothesis.log_probability == pytest.approx(expected, abs=1e-3)


def test_a_guide_constrains_the_search(trained):
    class NoGold(Unguided):
        def allowed(self):
            return np.array([token != "gold" for token in trained.vocabulary.tokens])

    assert "gold" not in best(trained, "gold gold", guides=[NoGold()])


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch, capsys):
    whole, broken, resumed = new_model(), new_model(), new_model()
    train(whole, tmp_path / "whole")
    calls = iter(range(25, -1, -1))

    true_loss = Seq2Seq.loss

    def loss(model, *arguments):
        if model.training and not next(calls, 1):
            raise KeyboardInterrupt
        return true_loss(model, *arguments)

    monkeypatch.setattr(Seq2Seq, "loss", loss)
    with pytest.raises(KeyboardInterrupt):
        train(broken, tmp_path / "broken")
    assert "checkpoint.safetensors" in capsys.readouterr().err
    assert train(resumed, tmp_path / "broken").finished
    assert all(torch.equal(w, resumed.weights()[name]) for name, w in whole.weights().items())
    with pytest.raises(InputError, match="other seed"):
        train(new_model(), tmp_path / "broken", seed=1)
    wordier = Seq2Seq(whole.architecture, Vocabulary([*whole.vocabulary.tokens, "new"]))
    with pytest.raises(InputError, match="other tokens"):
        train(wordier, tmp_path / "broken")


def test_early_stopping_keeps_the_best_weights(tmp_path):
    model, seen = new_model(), []

    def score(scored):
        seen.append(scored.decoder.output.bias.detach().clone())
        return [1, 2, 0, 1][len(seen) - 1]

    assert train(model, tmp_path, epochs=9, score=score, patience=2).epoch == 4
    assert torch.equal(model.decoder.output.bias, seen[1])


def test_later_versions_and_damaged_files_are_refused(tmp_path):
    save_file({}, tmp_path / MODEL_FILE, {"tutee": json.dumps({"version": 7})})
    with pytest.raises(InputError, match=r"version 7.*version 1"):
        load_model(tmp_path, "nlu")
    (tmp_path / MODEL_FILE).write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path, "nlu")


def test_batches_hold_every_index_once_within_the_budget():
    lengths = [3, 50, 7, 7, 12, 3, 9]
    batches = by_length(lengths, 20)
    assert sorted(i for batch in batches for i in batch) == list(range(7))
    assert all(len(b) == 1 or len(b) * max(lengths[i] for i in b) <= 20 for b in batches)
