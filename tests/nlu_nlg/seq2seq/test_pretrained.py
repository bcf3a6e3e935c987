import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel, logging

from games.errors import InputError
from nlu_nlg.seq2seq.config import Architecture
from nlu_nlg.seq2seq.hub import base_folder, pinned, takes_segments
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.storage import load_model, save_model
from nlu_nlg.seq2seq.vocabulary import Vocabulary

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "yes", "no", "win"]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    """An untrained encoder with absolute positions and segment embeddings."""
    folder = tmp_path_factory.mktemp("bert")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 32}
    config = BertConfig(vocab_size=len(WORDS), num_hidden_layers=2, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def model_on(base, **options):
    return Seq2Seq(Architecture(str(base), hidden=16, **options), Vocabulary(["a"])).eval()


def encoded(model, text):
    with torch.no_grad():
        return model.encode([model.read(text, "win")]).states


def test_a_reply_longer_than_the_positions_keeps_a_state_for_every_word(bert):
    assert encoded(model_on(bert), "no " * 100).size(1) == 103


def test_the_encoder_is_told_where_the_reply_starts(bert):
    told, untold = (model_on(bert, segmented=segmented) for segmented in (True, False))
    assert takes_segments(str(bert))
    assert told.read("yes", "win").segments == [0, 0, 0, 1, 1]
    assert not torch.equal(encoded(told, "yes"), encoded(untold, "yes"))


def test_loading_leaves_the_callers_logging_alone(bert):
    before = logging.get_verbosity(), logging.is_progress_bar_enabled()
    model_on(bert)
    assert (logging.get_verbosity(), logging.is_progress_bar_enabled()) == before


def test_a_folder_that_lacks_a_file_is_refused_by_its_name(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(InputError, match=r"no model\.safetensors or tokenizer\.json"):
        base_folder(str(tmp_path))


def test_a_model_finds_its_local_encoder_from_any_folder(bert, tmp_path, monkeypatch):
    monkeypatch.chdir(bert.parent)
    save_model(model_on(bert.name), tmp_path, "nlu", {})
    monkeypatch.chdir(tmp_path)
    assert load_model(tmp_path, "nlu")[0].architecture.pretrained == str(bert)


def test_a_hub_name_is_pinned_to_the_commit_in_the_cache(bert, tmp_path, monkeypatch):
    commit, cached = "a" * 40, tmp_path / "models--some--model"
    (cached / "refs").mkdir(parents=True)
    (cached / "refs" / "main").write_text(commit)
    (cached / "snapshots").mkdir()
    (cached / "snapshots" / commit).symlink_to(bert)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert pinned("some/model") == pinned(f"some/model@{commit}") == f"some/model@{commit}"
