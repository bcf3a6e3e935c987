import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialogue.collecting import views
from dialogue.collecting.agreement import agreement
from dialogue.collecting.results import inert
from dialogue.collecting.sheets import as_row, safe_stem
from dialogue.collecting.translating import dialogue_numbers, utterances
from dialogue.terminal import Terminal
from games.errors import InputError
from nlu_nlg.generation.parts import training_rows
from nlu_nlg.mrl import parse
from nlu_nlg.understanding.training import replies_in

ANN = Path("translations/id-ann.jsonl")


def rows(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


@pytest.fixture
def translate(tutee):
    def run(by, *typed, options=()):
        return tutee("corpus", "translate", "--by", by, "--dialogues", 1, *options, typed=typed)

    return run


def test_translating_saves_resumes_and_goes_back(translate):
    shown = translate("ann", "hi, show me a win", "", "x" * 2001, "/bakc", "this one")
    assert "Meaning:  Hello!" in shown
    assert "limit of 2,000" in shown
    assert "Did you mean 'back'?" in shown
    assert "a  b  c  d" in shown
    assert "--- 3 of" in translate("ann", "/back", "that one", "third", "/go 1", "", "/quit")
    first, second, third = rows(ANN)
    assert [row["say"] for row in rows(ANN)] == ["hi, show me a win", "that one", "third"]
    assert [old["say"] for old in second["earlier"]] == ["this one"]
    assert (second["question"], third["question"]) == (first["say"], "that one")
    assert {(row["by"], row["author"]) for row in rows(ANN)} == {("ann", "ann")}
    assert "earlier" not in first


def test_translations_load_straight_into_training(translate):
    translate("ann", "one", "two", "three", "four")
    assert [row.text for row in training_rows("translations")[0]] == ["one", "three"]
    replies, _ = replies_in("translations")
    assert [(row.question, row.text) for row in replies] == [("one", "two"), ("three", "four")]
    assert replies[0].equipment.name == "quarto"


def test_one_side_of_one_game_can_be_shared_out(translate):
    options = ("--speaker", "teacher", "--game", "Gobblet", "--first", 3)
    translate("ann", "one", "two", options=options)
    assert {(row["speaker"], row["equipment"]) for row in rows(ANN)} == {("teacher", "gobblet")}
    assert rows(ANN)[0]["question"].startswith("Hello!")
    assert dialogue_numbers(1, 2, "quarto") + dialogue_numbers(3, 2, "quarto") == [0, 1, 6, 7]


def test_every_simulated_utterance_can_be_shown_without_its_mrl(capsys):
    for item in utterances(range(12), seed=5):
        row = as_row(item)
        views.show_context(row, Terminal())
        assert " a " in capsys.readouterr().out
        assert "()" not in views.gloss(parse(row.mrl), row)


def test_merging_keeps_everybody_and_the_latest_words(tutee, translate):
    translate("ann", "old", "second")
    Path("copy.jsonl").write_bytes(ANN.read_bytes())
    translate("ann", "/go 1", "new")
    translate("bo", "mine")
    tutee("corpus", "merge", "translations", "copy.jsonl", "--out", "all.jsonl")
    merged = rows("all.jsonl")
    assert [(row["by"], row["say"]) for row in merged] == [
        ("ann", "new"),
        ("ann", "second"),
        ("bo", "mine"),
    ]
    assert [old["say"] for old in merged[0]["earlier"]] == ["old"]
    tutee("corpus", "merge", "copy.jsonl", "--out", "all.jsonl")
    assert rows("all.jsonl") == merged


def test_counts_ratings_and_agreement(tutee, translate):
    translate("ann", "Show me a win", "It's a1 to a4", "show ME more")
    with pytest.raises(InputError, match="nobody rates their own"):
        tutee("corpus", "rate", "translations", "--by", "Ann")
    shown = tutee("corpus", "rate", "translations", "--by", "bo", typed=["6", "5", "4", "1", "1"])
    assert "ann" not in shown.split()
    tutee("corpus", "rate", "translations", "--by", "bo", typed=["/back", "3", "", "/quit"])
    tutee("corpus", "rate", "translations", "--by", "cy", typed=["5", "5", "3", "2", "4"])
    tables = tutee.tables("corpus", "stats", "translations", "ratings", ANN)
    counts = {row.pop("part"): list(row.values()) for row in tables["counts"]}
    assert counts == {
        "all": [1, 2, 3, 11, 9],
        "agent (NLG)": [1, 2, 2, 7, 5],
        "teacher (NLU)": [1, 1, 1, 4, 4],
    }
    assert [row["dialogues"] for row in tables["partners"]] == [1]
    means = {"ratings": 4, "correctness": 4, "naturalness": 3}
    assert tables["ratings"][0] == {"group": "all", "who": ""} | means
    assert tables["agreement"][0] == {"on": "correctness", "items": 2, "same": 1, "alpha": 1}
    assert tables["agreement"][1]["same"] == 0


def test_only_well_rated_translations_are_kept_on_request(tutee, translate):
    translate("ann", "good", "bad", "unrated")
    tutee("corpus", "rate", "translations", "--by", "bo", typed=["5", "4", "2", "5"])
    tutee("corpus", "merge", "translations", "--ratings", "ratings", "--out", "kept.jsonl")
    assert [row["say"] for row in rows("kept.jsonl")] == ["good", "unrated"]


def test_a_file_that_is_not_ours_is_left_alone(tutee, translate):
    translate("ann", "one")
    whole = ANN.read_text()
    for text, message in {
        '{"say": "yes", "mrl": "Affirm()"}': "line 1: not a translation",
        whole + whole[:40]: "line 2: not valid JSON",
        whole.replace('"version": 1', '"version": 3'): "version 3, .* version 1",
        whole.replace('"translation"', '"label"'): "only translations, not labels",
        whole.replace("Start()", "Strat()"): "line 1: .* is not MRL",
    }.items():
        ANN.write_text(text)
        with pytest.raises(InputError, match=message):
            translate("ann", "two")
        assert ANN.read_text() == text


def test_a_sheet_saved_on_windows_goes_on(translate):
    translate("ann", "one")
    ANN.write_bytes(b"\xef\xbb\xbf" + ANN.read_bytes().replace(b"\n", b"\r\n\r\n"))
    translate("ann", "two")
    assert [row["say"] for row in rows(ANN)] == ["one", "two"]


def test_alpha_matches_krippendorffs_worked_example():
    coders = ["123321412   ", "1233224125 3", " 3332342251 ", "12332441251 "]
    units = [[int(x) for x in unit if x != " "] for unit in zip(*coders, strict=True)]
    assert agreement(units, ordinal=False).alpha == pytest.approx(0.743, abs=5e-4)
    assert agreement(units, ordinal=True).alpha == pytest.approx(0.815, abs=5e-4)
    assert agreement([[5, 5], [5, 5], [1]], ordinal=True) == (2, 1, None)


@given(st.text(" \t\r\n=+-@＝a1"))
def test_no_cell_begins_a_formula(text):
    assert not inert(text).lstrip().startswith(tuple("=+-@＝"))
    assert not inert(text).startswith(("\t", "\r"))


@given(st.text("aA./\\- é", min_size=1), st.text("aA./\\- é", min_size=1))
def test_different_ids_get_different_plain_file_names(one, other):
    assert (safe_stem(one) == safe_stem(other)) == (one.lower() == other.lower())
    assert set(safe_stem(one)) <= set("abcdefi0123456789.-")
