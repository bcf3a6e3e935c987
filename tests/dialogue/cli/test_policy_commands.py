import json
import signal

from typer.testing import CliRunner

from dialogue.cli.main import app
from dialogue.policies.training import Training


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_ctrl_c_saves_and_the_same_command_resumes(tmp_path, monkeypatch):
    command = ["train", "policy", "--agent", "paper", "--dialogues", 9, "--out", tmp_path, "--json"]
    advance, held = Training.advance, []

    def interrupted(training):
        held.append(len(training.history))
        if len(held) == 4:
            signal.raise_signal(signal.SIGINT)
        return advance(training)

    monkeypatch.setattr(Training, "advance", interrupted)
    stopped = run(*command)
    assert stopped.exit_code == 130
    assert "Stopped after 4 dialogues" in stopped.stderr
    assert json.loads(run(*command).stdout)["dialogues"] == 9
    assert held == list(range(9))
    assert run("simulate", "gobblet", "--agent", "paper", "--policy", tmp_path).exit_code == 0


def test_compare_prints_a_table_or_an_object_for_each_system():
    command = ["compare", "quarto", "--agent", "paper", "--repeats", 3]
    default, paper = map(json.loads, run(*command, "--json").stdout.splitlines())
    assert (default["agent"], paper["agent"]) == ("default", "paper")
    assert paper["differences"]["recall"]["high"] < 0
    assert "difference" in run(*command).stdout
