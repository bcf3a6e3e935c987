import os
import socket
import subprocess
import sys

import pytest
import torch

from games.equipment import Equipment
from games.errors import InputError
from nlu_nlg.mrl import parse
from nlu_nlg.seq2seq.config import Architecture
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.vocabulary import Vocabulary
from nlu_nlg.understanding.dialects import Heard
from nlu_nlg.understanding.loading import HubUnavailable, load_nlu

HIGHER, HOW = "Would it still win one row higher?", "How do you win?"


def loaded(name):
    try:
        return load_nlu(name)
    except HubUnavailable as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module", params=["embedded", "default"])
def nlu(request):
    return loaded(request.param)


@pytest.mark.parametrize(
    ("question", "say", "mrl"),
    [
        (HIGHER, "yse", "Affirm()"),
        (HIGHER, "nope sorry", "Negate()"),
        (HIGHER, "no idea", "Unknown()"),
        (HIGHER, "what's the weather", "Other()"),
        (HIGHER, "42", "Other()"),
        (HIGHER, "undo that", "Undo()"),
        (HIGHER, "yes, and diagonals too", "Affirm(), Win(diagonal)"),
        (HOW, "A1, B1, C1 and D1", "Win(cells(a1,b1,c1,d1))"),
        (HOW, "a1-d1", "Win(span(a1,d1))"),
        (HOW, "a1, b1, c1 and e9", "Win(cells(a1,b1,c1,e9))"),
        (HOW, "a1 b1 b1 d1", "Win(cells(a1,b1,b1,d1))"),
        (HOW, "the bottom row, all tall", "Win(row(1), all(tall))"),
        ("Where else does it win?", "any column but the last", "Win(column), NoWin(column(last))"),
        (
            HOW,
            "four across or down, same height, but not the top row",
            "Win(row, column, length(4), same(height)), NoWin(row(top))",
        ),
    ],
)
def test_everyday_replies(nlu, question, say, mrl):
    assert nlu.understand(say, question)[0].meaning == parse(mrl)


@pytest.mark.parametrize("say", ["yeah no", "it wouldn't not count", "asdfgh"])
def test_tricky_replies_are_read_right_or_asked_about(say):
    nlu = loaded("default")
    best = nlu.understand(say, HIGHER)[0]
    act = {"y": "Negate", "i": "Affirm", "a": "Other"}[say[0]]
    assert best.meaning.act == act or best.confidence < nlu.ask_below


@pytest.mark.parametrize(("where", "term"), [("a column", "column"), ("column a", "column(a)")])
def test_an_article_is_not_a_columns_letter(where, term):
    best = loaded("default").understand(f"four in {where}, same shape", HOW)[0]
    assert best.meaning == parse(f"Win({term}, length(4), same(shape))")


def test_the_default_copies_even_cells_that_make_no_sense():
    best = loaded("default").understand("e9 e9 q12 a1", HOW)[0]
    assert best.meaning == parse("Win(cells(e9,e9,q12,a1))")


def test_a_long_list_of_placements_is_copied_whole(nlu):
    rows = [[f"{x}{y}" for x in "abcdefg"[at : at + 4]] for y in range(1, 7) for at in range(4)]
    best = nlu.understand("; ".join(map(" ".join, rows)), "Where else does it win?")[0]
    assert [list(place.arguments) for place in best.meaning.acts[0].about.patterns] == rows


def test_new_equipment_needs_no_training(nlu):
    properties = {"metal": ["gold", "tin"], "animal": ["cat", "dog"]}
    pets = Equipment.from_dict({"name": "pets", "columns": 4, "rows": 4, "properties": properties})
    best = nlu.understand("three in a column with the same animal", HOW, pets)[0]
    assert str(best.meaning) == "Win(column, length(3), same(animal))"


@pytest.mark.parametrize("say", ["", "\x1b[2J[/oops] 🎲\ud800", "a1 " * 120, "well " * 390])
def test_any_text_gets_valid_readings(nlu, say):
    readings = nlu.understand(say, "")
    confidences = [reading.confidence for reading in readings]
    assert confidences == sorted(confidences, reverse=True)
    assert 0 < sum(confidences) <= 1 + 1e-9


def test_a_reply_reads_the_same_in_a_batch(nlu):
    replies = [Heard.of(say, HIGHER) for say in ("ya", "only in the two middle rows, I'm afraid")]
    for together, heard in zip(nlu.guess(replies), replies, strict=True):
        alone = nlu.guess([heard])[0][0]
        assert alone.mrl == together[0].mrl
        assert alone.confidence == pytest.approx(together[0].confidence, abs=1e-4)


def test_narrowing_the_positions_leaves_the_encoder_as_it_was():
    from transformers import AutoModel

    from nlu_nlg.seq2seq.hub import base_folder

    name = loaded("default").model.architecture.pretrained
    model = Seq2Seq(Architecture(pretrained=name), Vocabulary([])).eval()
    plain = AutoModel.from_pretrained(base_folder(name), dtype="float32")
    for words in (5, 140):
        ids = torch.tensor([model.read("no " * words, HIGHER).subwords])
        with torch.no_grad():
            assert torch.allclose(model.encoder.adapted(ids)[0], plain(ids)[0], atol=1e-3)


def test_a_wrong_name_gets_the_nearest_one():
    with pytest.raises(InputError, match="Did you mean 'embedded'"):
        load_nlu("embeded")


def test_a_hub_that_never_answers_is_given_up_within_seconds(tmp_path):
    code = "from nlu_nlg.seq2seq.hub import base_folder; base_folder('some/model')"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        endpoint = f"http://127.0.0.1:{silent.getsockname()[1]}"
        hub = {"HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": endpoint, "NO_PROXY": "127.0.0.1"}
        command = [sys.executable, "-c", code]
        run = subprocess.run(command, env=os.environ | hub, capture_output=True, timeout=20)
    assert b"HubUnavailable: Cannot get some/model" in run.stderr
