import json

import pytest
from typer.testing import CliRunner

from dialogue.cli.main import app
from games.errors import InputError


def run(*arguments, lines=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=lines)


def test_output_lines_match_input_lines():
    result = run("say", "--json", lines="\ufeffconfirm(COLOUR)\r\n\nConfirm(\nAffirm()\n")
    texts = [json.loads(line)["text"] for line in result.stdout.splitlines()]
    assert "colour" in texts[0]
    assert texts[1:] == ["", None, "Yes."]
    assert isinstance(result.exception, InputError)
    assert str(result.exception).startswith("Line 3")
    assert run("say", lines="Confirm(color)").stdout == texts[0] + "\n"


def test_a_csv_trains_a_model_that_can_be_measured_and_plotted(tmp_path):
    corpus, out, picture = tmp_path / "mine.csv", tmp_path / "model", tmp_path / "attention.png"
    names = ("color", "height", "shape", "fill")
    corpus.write_text("MRL,Text\n" + "".join(f"Confirm({n}),Is {n} it then?\n" for n in names))
    assert run("train", "nlg", "--corpus", corpus, "--out", out, "--epochs", 1).exit_code == 0
    assert run("say", "--nlg", out, lines="Confirm(size)").stdout == "Is size it then?\n"
    result = run(
        "evaluate", "nlg", "--nlg", out, "--corpus", corpus, "--json", "--attention", picture
    )
    assert json.loads(result.stdout)["slot_error_rate"] == 0
    assert picture.stat().st_size > 1000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "nlg", "--out", "x", "--corpus", "missing.csv"], "no corpus at missing.csv"),
        (["evaluate", "nlg", "--nlg", "missing"], "no NLG folder"),
        (["corpus", "build", "--out", "."], "train.jsonl exists"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.jsonl").write_text("mine")
    error = run(*arguments).exception
    assert isinstance(error, InputError)
    assert cause in str(error)
    assert (tmp_path / "train.jsonl").read_text() == "mine"
