import json
from itertools import product

import pytest

from games.equipment import load_equipment
from games.errors import InputError
from nlu_nlg.corpus import Row
from nlu_nlg.generation import parts, training
from nlu_nlg.generation.evaluation import cases, report
from nlu_nlg.generation.loading import load_nlg, load_trained
from nlu_nlg.mrl import parse
from nlu_nlg.protocols import Scene
from nlu_nlg.seq2seq.config import Architecture

QUARTO = load_equipment("quarto")
SCENE = Scene(QUARTO, QUARTO.grid.column(3), shown=3)
TRANSLATIONS = [
    ("Same, Confirm(shape)", "Arr, be it the shape that wins?"),
    ("ContextSwitch(D_1), Confirm(removepiece((0,1)))", "Yer first win, less a2: be it good?"),
    ("Confirm(translate(col0))", "Be it good hard to port?"),
    ("Confirm(quantity)", "Do ye need the lot, even c3?"),
    ("ContextSwitch(D_1), Request(rotate())", "Swing example 1 by its first peg: where to?"),
    ("RequestOth()", "Can a rival scupper it?"),
]


@pytest.fixture(autouse=True, scope="module")
def small_models():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "ARCHITECTURE", Architecture(hidden=48, embedding=24, heads=1))
        yield


@pytest.fixture(scope="module")
def pirate(tmp_path_factory):
    rows, out = [Row(text, mrl) for mrl, text in TRANSLATIONS], tmp_path_factory.mktemp("pirate")
    training.train(rows, rows, training.Plan(out, epochs=1))
    return load_nlg(out)


@pytest.mark.parametrize(
    ("mrl", "text"),
    [
        ("Same, Confirm(color)", "Arr, be it the colour that wins?"),
        ("ContextSwitch(D_3), Confirm(removepiece((3,2)))", "Yer third win, less d3: be it good?"),
        ("Same, Confirm(translate(col0))", "Be it good hard to port?"),
        (
            "ContextSwitch(D_2), RequestOth()",
            "Let's look at the second win you showed me (column d). Can a rival scupper it?",
        ),
    ],
)
def test_plain_translations_carry_over_to_other_values_and_boards(pirate, mrl, text):
    assert pirate.say(parse(mrl), SCENE) == text


@pytest.mark.parametrize(
    "mrl",
    [
        "Confirm(translate(col1))",
        "Confirm(quantity)",
        "Finish",
        "ContextSwitch(D_2), Request(rotate())",
    ],
)
def test_what_the_corpus_did_not_safely_teach_gets_the_fixed_sentence(pirate, mrl):
    assert pirate.say(parse(mrl), SCENE) == load_nlg("plain").say(parse(mrl), SCENE)


def test_a_slot_corpus_trains_and_copies_unseen_names(tmp_path):
    sizes, homes = {"1": "tiny", "9": "huge"}, {"sea": "swims", "air": "flies"}
    rows = [
        Row(
            f"{name} is {sizes[size]} and {homes[home]}.",
            f"name[{name}], size[{size}], home[{home}]",
        )
        for name, size, home in product(["Ab", "Cid", "Dot", "Eve"], sizes, homes)
    ]
    notices = []
    training.train(rows, rows, training.Plan(tmp_path, epochs=3), notices.append)
    assert "the chat will not be able" in notices[0]
    writer = load_trained(tmp_path)
    assert writer.write("home[air], name[Old Zed], size[9]") == "Old Zed is huge and flies."
    scores = report(cases(writer, rows))
    assert (scores.bleu, scores.slot_error_rate) == (100, 0)
    with pytest.raises(InputError, match="the chat cannot use"):
        load_nlg(tmp_path)


def test_a_folder_is_never_trained_on_its_test_rows_or_the_teachers(tmp_path):
    for name in ("trainset", "dev", "testset_w_refs"):
        rows = [{"mrl": "Finish", "say": name, "speaker": who} for who in ("agent", "teacher")]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    train, dev = parts.training_rows(str(tmp_path))
    test = parts.held_out_rows(str(tmp_path), "test")
    assert [row.text for row in train + dev + test] == ["trainset", "dev", "testset_w_refs"]


def test_a_wrong_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="plain"):
        load_nlg("plian")
    with pytest.raises(InputError, match="holds no trained model"):
        load_nlg(tmp_path)
