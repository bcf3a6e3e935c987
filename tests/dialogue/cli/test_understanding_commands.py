import json

import pytest
import typer
from typer.testing import CliRunner

from dialogue.cli.understanding import evaluate_nlu, train_nlu, understand
from games.errors import InputError
from nlu_nlg.understanding import curriculum, training
from nlu_nlg.understanding.loading import load_nlu

HIGHER = "Would it still win one row higher?"
app = typer.Typer()
for command in (understand, train_nlu, evaluate_nlu):
    app.command()(command)


def run(*arguments, stdin=""):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], input=stdin)


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_understand_gives_a_line_for_each_line():
    stdin = "\ufeff" + lines({"Question": HIGHER, "SAY": "yep"}) + "\r\n{oops\n"
    stdin += lines({"question": HIGHER, "say": "nope", "equipment": "Quarto"})
    result = run("understand", "--nlu", "embedded", "--json", stdin=stdin)
    read = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["act"] for line in read] == ["Affirm", "Other", None, "Negate"]
    assert read[0]["mrl"] == "Affirm()"
    assert 0.9 < read[0]["confidence"] <= 1
    assert "Line 3: expected JSON" in str(result.exception)


def test_going_on_learns_a_correction_and_forgets_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(curriculum, "DESCRIBED", 100)
    monkeypatch.setattr(curriculum, "JUDGED", 100)
    monkeypatch.setattr(training, "_REHEARSED_DEV", 60)
    monkeypatch.setattr(
        curriculum, "written", lambda split, every=curriculum.written: every(split)[::20]
    )
    corpus, out = tmp_path / "labels.jsonl", tmp_path / "model"
    corpus.write_text(lines({"question": HIGHER, "say": "purple monday", "mrl": "Negate()"}))
    assert load_nlu("embedded").understand("purple monday", HIGHER)[0].meaning.act != "Negate"
    result = run("train-nlu", "--corpus", corpus, "--start-from", "embedded", "--out", out)
    assert result.exit_code == 0
    read = [
        load_nlu(str(out)).understand(say, HIGHER)[0] for say in ("purple monday", "yes", "bye")
    ]
    assert [reading.meaning.act for reading in read] == ["Negate", "Affirm", "Finish"]


def test_a_slot_corpus_trains_and_is_measured_but_is_not_for_the_chat(tmp_path):
    corpus, out, plot = tmp_path / "food.csv", tmp_path / "model", tmp_path / "attention.png"
    rows = [
        f'"food[{food}], area[{area}]",{food} food {word} the {area}\n'
        for food in ("Thai", "French", "Greek")
        for area in ("river", "city centre")
        for word in ("by", "near", "in", "at", "around")
    ]
    corpus.write_text("mr,ref\n" + "".join(rows))
    result = run("train-nlu", "--corpus", corpus, "--encoder", "rnn", "--out", out, "--epochs", 7)
    assert "chat will not be able to use" in result.stderr
    result = run("evaluate-nlu", "--nlu", out, "--corpus", corpus, "--json", "--attention", plot)
    measures = {one["name"]: one["value"] for one in json.loads(result.stdout)["measures"]}
    assert measures["exact MRL"] > 0.9
    assert plot.read_bytes().startswith(b"\x89PNG")
    with pytest.raises(InputError, match="chat cannot use"):
        load_nlu(str(out))


def test_evaluation_counts_a_wrong_label_and_shows_its_text_as_typed(tmp_path):
    corpus = tmp_path / "test.jsonl"
    labels = {"yes": "Affirm()", "no": "Negate()", "yes [/oops]": "Undo()", "nope": "Negate()"}
    corpus.write_text(lines(*({"question": HIGHER, "say": s, "mrl": m} for s, m in labels.items())))
    result = run("evaluate-nlu", "--nlu", "embedded", "--corpus", corpus, "--baseline", corpus)
    assert "75.0%" in result.stdout
    assert "[/oops]" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train-nlu", "--corpus", "nowhere.jsonl", "--out", "model"], "no corpus at"),
        (["train-nlu", "--start-from", "default", "--encoder", "rnn", "--out", "m"], "--encoder"),
        (["evaluate-nlu", "--nlu", "nowhere"], "no NLU called"),
    ],
)
def test_bad_options_are_named(arguments, message):
    error = run(*arguments).exception
    assert isinstance(error, InputError)
    assert message in str(error)
